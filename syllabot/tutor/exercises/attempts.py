"""A learner's reviews, XP and streak. The same rules take in each attempt as it is made and when it is replayed."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import date, datetime

from more_itertools import chunked
from sqlalchemy import Row, Select, delete, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.experience import XP_FOR_NEW, xp_for_answer, xp_for_streak
from syllabot.domain.reviews import Memory, remembered
from syllabot.domain.streaks import Streak
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.quizzes import Attempt
from syllabot.storage.reviews import Review
from syllabot.storage.table import many

_ROOT = func.coalesce(ExerciseRow.origin_id, ExerciseRow.id).label("root_id")
_REPLAYED = (
    Attempt.id,
    Attempt.xp,
    Attempt.correct,
    Attempt.answered_at,
    Attempt.local_date,
    ExerciseRow.withdrawn,
)
_Logged = Row[int, int, int, bool, datetime, date, bool]
_EXERCISES_AT_ONCE = 500


async def take_in(
    session: AsyncSession, learner: LearnerRow, attempt: Attempt, exercise: ExerciseRow
) -> None:
    review = await session.get(Review, (learner.id, exercise.root_id))
    streak = learner.streak.extended(attempt.answered_at, attempt.zone, attempt.days_off)
    after, xp = _graded(review.memory if review else None, attempt, exercise.withdrawn)
    if after:
        review = review or Review(learner_id=learner.id, exercise_id=exercise.root_id)
        review.memory = after
        session.add(review)
    attempt.xp = xp + xp_for_streak(learner.streak, streak)
    learner.xp, learner.streak = learner.xp + attempt.xp, streak


def exercises_tried_by(learner_id: int) -> Select[int]:
    """Each by its `ExerciseRow.root_id`."""
    return select(_ROOT).join_from(Attempt, ExerciseRow).where(Attempt.learner_id == learner_id)


async def rebuild(session: AsyncSession, learner: LearnerRow, root_ids: Collection[int]) -> None:
    """Work the streak out again, and the reviews and XP of these quizzes, after attempts were moved or withdrawn."""
    learner.streak, bonuses = await _streak_of(session, learner.id)
    tried = exercises_tried_by(learner.id)
    # A milestone's XP is part of an attempt's, and may now belong to another.
    at_milestones = await session.scalars(tried.where(Attempt.id.in_(bonuses) | (Attempt.xp > XP_FOR_NEW)))
    for roots in chunked({*root_ids, *at_milestones}, _EXERCISES_AT_ONCE):
        versions = select(ExerciseRow.id).where(ExerciseRow.id.in_(roots) | ExerciseRow.origin_id.in_(roots))
        log = tried.add_columns(*_REPLAYED).where(Attempt.exercise_id.in_(versions)).order_by(Attempt.id)
        memories, changed = await asyncio.to_thread(_replay, await many(session, log), bonuses)
        await session.execute(
            delete(Review).where(Review.learner_id == learner.id, Review.exercise_id.in_(roots))
        )
        if rows := [
            {"learner_id": learner.id, "exercise_id": root, **m._asdict()} for root, m in memories.items()
        ]:
            await session.execute(insert(Review), rows)
        if changed:
            await session.execute(update(Attempt), [{"id": id_, "xp": xp} for id_, xp in changed.items()])
    learner.xp = (
        await session.scalar(select(func.sum(Attempt.xp)).where(Attempt.learner_id == learner.id)) or 0
    )


async def _streak_of(session: AsyncSession, learner_id: int) -> tuple[Streak, dict[int, int]]:
    """With the XP of each attempt that reached a milestone. Only a day's first and last attempts bear on it."""
    neighbours = (
        neighbour(Attempt.local_date).over(order_by=Attempt.id) for neighbour in (func.lag, func.lead)
    )
    at_an_edge = or_(*(day.is_distinct_from(Attempt.local_date) for day in neighbours)).label("at_an_edge")
    marked = select(Attempt.id, at_an_edge).where(Attempt.learner_id == learner_id).subquery()
    edges = select(Attempt.id, Attempt.answered_at, Attempt.zone, Attempt.days_off).where(
        Attempt.id.in_(select(marked.c.id).where(marked.c.at_an_edge))
    )
    streak, bonuses = Streak(), {}
    for attempt_id, at, zone, days_off in await many(session, edges.order_by(Attempt.id)):
        before, streak = streak, streak.extended(at, zone, days_off)
        if bonus := xp_for_streak(before, streak):
            bonuses[attempt_id] = bonus
    return streak, bonuses


def _replay(log: Sequence[_Logged], bonuses: dict[int, int]) -> tuple[dict[int, Memory], dict[int, int]]:
    """Each quiz's memory, and the XP of each attempt whose stored XP is no longer right."""
    memories: dict[int, Memory] = {}
    changed = {}
    for attempt in log:
        after, xp = _graded(memories.get(attempt.root_id), attempt, attempt.withdrawn)
        if after:
            memories[attempt.root_id] = after
        if (xp := xp + bonuses.get(attempt.id, 0)) != attempt.xp:
            changed[attempt.id] = xp
    return memories, changed


def _graded(before: Memory | None, attempt: Attempt | _Logged, withdrawn: bool) -> tuple[Memory | None, int]:
    """A miss on a withdrawn quiz counts as a day's study, and for nothing else."""
    if withdrawn and not attempt.correct:
        return None, 0
    outcome = (attempt.correct, attempt.answered_at, attempt.local_date)
    return remembered(before, *outcome), xp_for_answer(before, *outcome)
