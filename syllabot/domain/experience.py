"""XP and learner levels. Only a first answer, a due review or a new milestone earns any."""

from datetime import date, datetime
from math import isqrt

from syllabot.domain.reviews import Aid, Memory
from syllabot.domain.streaks import MILESTONES, Streak

XP_FOR_NEW = 10
XP_FOR_REVIEW = 5
XP_PER_MILESTONE_DAY = 10
_XP_UNIT = 50


def xp_for_answer(before: Memory | None, correct: bool, at: datetime, day: date, aid: Aid = Aid.NONE) -> int:
    if not correct or aid is Aid.TOLD or (before and (day < before.due_on or before.is_fresh(at, day))):
        return 0
    full = XP_FOR_REVIEW if before else XP_FOR_NEW
    return full if aid is Aid.NONE else full // 2


def xp_for_streak(before: Streak, after: Streak) -> int:
    return XP_PER_MILESTONE_DAY * after.best if before.best < after.best and after.best in MILESTONES else 0


def holds_a_milestone(xp: int) -> bool:
    """Whether one answer's XP includes that of a streak."""
    return xp > XP_FOR_NEW


def xp_to_reach(level: int) -> int:
    """The XP at which a learner level begins: 0, 100, 300, 600 and so on."""
    return _XP_UNIT * level * (level - 1)


def learner_level(xp: int) -> int:
    return (1 + isqrt(1 + 4 * (xp // _XP_UNIT))) // 2
