"""The level of a learner's next lesson on a topic.

Results steer a running `aim` between the levels. A rating overrules it for the next lesson, and the results
carry on from there.
"""

from enum import IntEnum, StrEnum

from syllabot.domain.courses import Level

TARGET_SUCCESS = 0.85
EXTRA_QUESTIONS_AT_THE_TOP = 2
_STEP = 0.6  # five right answers are worth nearly half a level


class Rating(IntEnum):
    """What a learner said of a lesson. Its value is the change of level that it asks for."""

    TOO_HARD = -1
    JUST_RIGHT = 0
    TOO_EASY = 1


class Change(StrEnum):
    """How a lesson differs from the one before, which it tells the learner."""

    EASIER = "easier"
    HARDER = "harder"
    SIMPLER = "simpler"  # the same chapter again, after too many misses
    FEEDBACK = "feedback"
    STEP_DOWN = "step_down"
    STEP_UP = "step_up"


def aim_after(aim: float, correct: bool, asked: Level, *, searching: bool) -> float:
    """A weighted staircase: the steps up and down cancel out at `TARGET_SUCCESS`.

    It climbs twice as fast while `searching` for the first miss. Right answers at the level that was `asked`
    vouch for the next one, and for none beyond it.
    """
    if not correct:
        return _bounded(aim - _STEP * TARGET_SUCCESS)
    step = _STEP * (1 - TARGET_SUCCESS) * (2 if searching else 1)
    return _bounded(min(aim + step, max(aim, asked + 1)))


def aim_without_a_miss(aim: float) -> float:
    return _bounded(aim + _STEP * TARGET_SUCCESS)


def next_level(aim: float, last: Level | None, wanted: Change | None) -> Level:
    level = Level(round(aim))
    if last and wanted in (Change.EASIER, Change.SIMPLER):
        return min(level, last.shifted(-1))
    if last and wanted is Change.HARDER:
        return max(level, last.shifted(1))
    return level


def is_past_the_scale(last: Level | None, wanted: Change | None) -> bool:
    """Whether no level is left in the wanted direction, so that the lesson has to differ in another way."""
    if wanted is Change.HARDER:
        return last is Level.EXPERT
    return wanted in (Change.EASIER, Change.SIMPLER) and last is Level.FIRST_STEPS


def change_made(last: Level | None, wanted: Change | None, level: Level, *, personal: bool) -> Change | None:
    """What may truthfully be said of a lesson, which can have been made before the change was wanted."""
    rise = level - (last or level)
    if is_past_the_scale(last, wanted):
        granted = personal and rise == 0
    else:
        granted = (
            (wanted is Change.EASIER and rise < 0)
            or (wanted is Change.HARDER and rise > 0)
            or (wanted is Change.SIMPLER and rise < 0 and personal)
            or (wanted is Change.FEEDBACK and personal)
        )
    if granted:
        return wanted
    return None if rise == 0 else Change.STEP_UP if rise > 0 else Change.STEP_DOWN


def _bounded(aim: float) -> float:
    return min(max(aim, float(Level.FIRST_STEPS)), float(Level.EXPERT))
