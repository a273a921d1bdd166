"""Bringing questions back when they are due. None of this needs a model."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.memory import Candidate, choose_reviews
from syllabot.storage.learners import Learner, locked
from syllabot.storage.lessons import QuizRow
from syllabot.storage.reviews import Review, due_by, in_rotation, is_sound_for, offered_on
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.quizzes import Standing, shuffled_options, standing_in


class NothingToReview(NamedTuple):
    capped: bool
    next_due_on: date | None  # unset for a learner who has answered nothing yet


async def add_reviews(
    session: AsyncSession, learner: Learner, day: date, share: int, round_id: int | None = None
) -> int | None:
    """Bring the day's reviews up to `share`, in that round or in a new one. Returns the round, if there is one."""
    offered = await offered_on(session, learner.id, day)
    due = _without(await due_by(session, learner.id, day), offered)
    return await _ask(session, learner, day, choose_reviews(due, share - len(offered), day), round_id)


async def review_now(tutor: Tutor, learner_id: int, *, early: bool = False) -> Standing | NothingToReview:
    """Today's open reviews, or another round of due ones. `early` takes the next to fall due as well."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        day, portion = learner.today(tutor.now()), learner.size.portion
        offered = await offered_on(session, learner_id, day)
        rounds = [await standing_in(session, r, learner_id) for r in {q.round_id for q in offered}]
        unfinished = [standing for standing in rounds if standing and standing.next_question]
        if left_open := [standing for standing in unfinished if standing.round.sitting_id is None]:
            return left_open[0]
        places = min(portion.reviews, portion.review_cap - len(offered))
        waiting = _without(await due_by(session, learner_id, date.max if early else day), offered)
        chosen = waiting[: max(places, 0)] if early else choose_reviews(waiting, places, day)
        round_id = await _ask(session, learner, day, chosen, None)
        if standing := await standing_in(session, round_id, learner_id) if round_id else None:
            return standing
        if unfinished:
            return unfinished[0]
        soonest = in_rotation(learner_id).with_only_columns(func.min(Review.due_on))
        return NothingToReview(places <= 0, await session.scalar(soonest))


def _without(candidates: list[Candidate], offered: list[Question]) -> list[Candidate]:
    taken = {question.quiz.root_id for question in offered}
    return [candidate for candidate in candidates if candidate.quiz_id not in taken]


async def _ask(
    session: AsyncSession, learner: Learner, day: date, chosen: list[Candidate], round_id: int | None
) -> int | None:
    if not chosen:
        return round_id
    asking = await session.get_one(Round, round_id) if round_id else Round(learner_id=learner.id)
    asking.reviews_on = day
    quizzes = await _quizzes_for(session, learner.id, [candidate.quiz_id for candidate in chosen])
    session.add_all(
        Question(round=asking, quiz=quiz, order=shuffled_options(quiz.body), review=True) for quiz in quizzes
    )
    await session.flush()
    return asking.id


async def _quizzes_for(session: AsyncSession, learner_id: int, quiz_ids: list[int]) -> list[QuizRow]:
    """One that the learner has ever missed gives way to a fresh version, if there is one they have not had."""
    theirs = select(Attempt.id).where(Attempt.learner_id == learner_id)
    missed = theirs.where(Attempt.quiz_id == QuizRow.origin_id, ~Attempt.correct).exists()
    answered = theirs.where(Attempt.quiz_id == QuizRow.id).exists()
    fresh = QuizRow.origin_id.in_(quiz_ids) & missed & ~answered & is_sound_for(learner_id)
    found = await session.scalars(
        select(QuizRow).where(QuizRow.id.in_(quiz_ids) | fresh).order_by(QuizRow.id)
    )
    newest = {quiz.root_id: quiz for quiz in found}
    return [newest[quiz_id] for quiz_id in quiz_ids]
