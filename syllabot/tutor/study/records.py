"""A learner's reviews, XP and streak. One rule takes in each attempt, as it is made and when it is replayed."""

import asyncio
from datetime import date, datetime

from sqlalchemy import Row, delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.experience import xp_for_answer, xp_for_streak
from syllabot.domain.memory import Memory, remembered
from syllabot.domain.streaks import Streak
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import QuizRow
from syllabot.storage.reviews import Review
from syllabot.storage.rounds import Attempt
from syllabot.storage.table import many

_REPLAYED = (Attempt.correct, Attempt.answered_at, Attempt.local_date, Attempt.zone, Attempt.days_off)
_Logged = Row[bool, datetime, date, str, frozenset[int], int, bool]
_WRITTEN_AT_ONCE = 500


async def take_in(session: AsyncSession, learner: Learner, attempt: Attempt, quiz: QuizRow) -> None:
    review = await session.get(Review, (learner.id, quiz.root_id))
    before, xp = review.memory if review else None, learner.xp
    if after := _advance(learner, before, attempt, quiz.withdrawn):
        review = review or Review(learner_id=learner.id, quiz_id=quiz.root_id)
        review.memory = after
        session.add(review)
    attempt.xp = learner.xp - xp


async def rebuild(session: AsyncSession, learner: Learner) -> None:
    """Work it all out again from the attempts, after some were moved or a quiz was withdrawn."""
    log = (
        select(*_REPLAYED, func.coalesce(QuizRow.origin_id, QuizRow.id).label("root_id"), QuizRow.withdrawn)
        .join(QuizRow, QuizRow.id == Attempt.quiz_id)
        .where(Attempt.learner_id == learner.id)
        .order_by(Attempt.id)
    )
    replayed, memories = await asyncio.to_thread(_replay, await many(session, log))
    learner.xp, learner.streak = replayed.xp, replayed.streak
    await session.execute(delete(Review).where(Review.learner_id == learner.id))
    rows = [{"learner_id": learner.id, "quiz_id": root, **m._asdict()} for root, m in memories.items()]
    for start in range(0, len(rows), _WRITTEN_AT_ONCE):
        await session.execute(insert(Review), rows[start : start + _WRITTEN_AT_ONCE])


def _replay(log: list[_Logged]) -> tuple[Learner, dict[int, Memory]]:
    """On a blank learner, since a stored one belongs to its session's thread."""
    blank = Learner(xp=0, streak=Streak())
    memories: dict[int, Memory] = {}
    for attempt in log:
        if after := _advance(blank, memories.get(attempt.root_id), attempt, attempt.withdrawn):
            memories[attempt.root_id] = after
    return blank, memories


def _advance(
    learner: Learner, before: Memory | None, attempt: Attempt | _Logged, withdrawn: bool
) -> Memory | None:
    """A miss on a withdrawn quiz still counts as a day's study, and for nothing else."""
    streak = learner.streak.extended(attempt.answered_at, attempt.zone, attempt.days_off)
    learner.xp += xp_for_streak(learner.streak, streak)
    learner.streak = streak
    if withdrawn and not attempt.correct:
        return None
    outcome = (attempt.correct, attempt.answered_at, attempt.local_date)
    learner.xp += xp_for_answer(before, *outcome)
    return remembered(before, *outcome)
