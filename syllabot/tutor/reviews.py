"""Bringing questions back when they are due. None of this needs a model."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.reviews import Candidate, choose_reviews
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.storage.reviews import Review, due_by, in_rotation, is_sound_for, offered_on
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import QuizState, quiz_state_of, shuffled_options


class NothingToReview(NamedTuple):
    capped: bool
    next_due_on: date | None  # unset for a learner who has answered nothing yet


async def add_reviews(
    session: AsyncSession, learner: LearnerRow, day: date, share: int, quiz_id: int | None = None
) -> int | None:
    """Bring the day's reviews up to `share`, in that round or in a new one. Returns the round, if there is one."""
    offered = await offered_on(session, learner.id, day)
    due = _without(await due_by(session, learner.id, day), offered)
    return await _ask(session, learner, day, choose_reviews(due, share - len(offered), day), quiz_id)


async def review_now(tutor: Tutor, learner_id: int, *, early: bool = False) -> QuizState | NothingToReview:
    """Today's open reviews, or another round of due ones. `early` takes the next to fall due as well."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        day, portion = learner.today(tutor.now()), learner.size.portion
        offered = await offered_on(session, learner_id, day)
        quizzes = [await quiz_state_of(session, r, learner_id) for r in {q.quiz_id for q in offered}]
        unfinished = [quiz_state for quiz_state in quizzes if quiz_state and quiz_state.next_question]
        if left_open := [quiz_state for quiz_state in unfinished if quiz_state.quiz.order_id is None]:
            return left_open[0]
        places = min(portion.reviews, portion.review_cap - len(offered))
        waiting = _without(await due_by(session, learner_id, date.max if early else day), offered)
        chosen = waiting[: max(places, 0)] if early else choose_reviews(waiting, places, day)
        quiz_id = await _ask(session, learner, day, chosen, None)
        if quiz_state := await quiz_state_of(session, quiz_id, learner_id) if quiz_id else None:
            return quiz_state
        if unfinished:
            return unfinished[0]
        soonest = in_rotation(learner_id).with_only_columns(func.min(Review.due_on))
        return NothingToReview(places <= 0, await session.scalar(soonest))


def _without(candidates: list[Candidate], offered: list[QuizItem]) -> list[Candidate]:
    taken = {question.exercise.root_id for question in offered}
    return [candidate for candidate in candidates if candidate.exercise_id not in taken]


async def _ask(
    session: AsyncSession, learner: LearnerRow, day: date, chosen: list[Candidate], quiz_id: int | None
) -> int | None:
    if not chosen:
        return quiz_id
    asking = await session.get_one(Quiz, quiz_id) if quiz_id else Quiz(learner_id=learner.id)
    asking.reviews_on = day
    exercises = await _exercises_for(session, learner.id, [candidate.exercise_id for candidate in chosen])
    session.add_all(
        QuizItem(quiz=asking, exercise=exercise, order=shuffled_options(exercise.body), review=True)
        for exercise in exercises
    )
    await session.flush()
    return asking.id


async def _exercises_for(
    session: AsyncSession, learner_id: int, exercise_ids: list[int]
) -> list[ExerciseRow]:
    """One that the learner has ever missed gives way to a fresh version, if there is one they have not had."""
    theirs = select(Attempt.id).where(Attempt.learner_id == learner_id)
    missed = theirs.where(Attempt.exercise_id == ExerciseRow.origin_id, ~Attempt.correct).exists()
    answered = theirs.where(Attempt.exercise_id == ExerciseRow.id).exists()
    fresh = ExerciseRow.origin_id.in_(exercise_ids) & missed & ~answered & is_sound_for(learner_id)
    found = await session.scalars(
        select(ExerciseRow).where(ExerciseRow.id.in_(exercise_ids) | fresh).order_by(ExerciseRow.id)
    )
    newest = {exercise.root_id: exercise for exercise in found}
    return [newest[exercise_id] for exercise_id in exercise_ids]
