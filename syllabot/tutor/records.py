"""A learner's reviews, XP and streak. One rule takes in each attempt, as it is made and when it is replayed."""

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.experience import xp_for_answer, xp_for_streak
from syllabot.domain.memory import Memory, remembered
from syllabot.domain.streaks import Streak
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import QuizRow
from syllabot.storage.reviews import Review
from syllabot.storage.rounds import Attempt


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
    log = await session.execute(
        select(Attempt, QuizRow.origin_id, QuizRow.withdrawn)
        .join(QuizRow, QuizRow.id == Attempt.quiz_id)
        .where(Attempt.learner_id == learner.id)
        .order_by(Attempt.id)
    )
    learner.xp, learner.streak = 0, Streak()
    memories: dict[int, Memory] = {}
    for attempt, origin_id, withdrawn in log:
        root_id = origin_id or attempt.quiz_id
        if after := _advance(learner, memories.get(root_id), attempt, withdrawn):
            memories[root_id] = after
    await session.execute(delete(Review).where(Review.learner_id == learner.id))
    session.add_all(
        Review(learner_id=learner.id, quiz_id=root_id, memory=memory) for root_id, memory in memories.items()
    )


def _advance(learner: Learner, before: Memory | None, attempt: Attempt, withdrawn: bool) -> Memory | None:
    """A miss on a withdrawn quiz still counts as a day's study, and for nothing else."""
    streak = learner.streak.extended(attempt.answered_at, attempt.zone, attempt.days_off)
    learner.xp += xp_for_streak(learner.streak, streak)
    learner.streak = streak
    if withdrawn and not attempt.correct:
        return None
    outcome = (attempt.correct, attempt.answered_at, attempt.local_date)
    learner.xp += xp_for_answer(before, *outcome)
    return remembered(before, *outcome)
