"""Putting questions to a learner, and grading each tap once."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.courses import Level
from syllabot.domain.difficulty import Change, aim_after
from syllabot.domain.lessons import Exercise
from syllabot.domain.pacing import MISSES_FOR_A_SIMPLER_LESSON, passes
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem, questions_with_attempts
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses.chapters import move_on
from syllabot.tutor.exercises.attempts import take_in
from syllabot.tutor.schedule.timetable import remake


@dataclass(frozen=True)
class QuizState:
    """How far a learner has come in a round. A withdrawn quiz keeps its position, but is passed over."""

    quiz: Quiz
    questions: list[tuple[QuizItem, Attempt | None]]

    @property
    def answered(self) -> list[tuple[QuizItem, Attempt]]:
        return [(q, a) for q, a in self.questions if a and (a.correct or not q.exercise.withdrawn)]

    @property
    def open(self) -> list[QuizItem]:
        return [q for q, attempt in self.questions if attempt is None and not q.exercise.withdrawn]

    @property
    def next_question(self) -> QuizItem | None:
        return next(iter(self.open), None)

    @property
    def right(self) -> int:
        return sum(attempt.correct for _, attempt in self.answered)

    def position_of(self, question: QuizItem) -> int:
        return [asked for asked, _ in self.questions].index(question)


async def start_quiz(
    session: AsyncSession,
    learner_id: int,
    exercises: Sequence[ExerciseRow],
    order_id: int | None = None,
    *,
    one_option_fewer: bool = False,
) -> int:
    started = Quiz(learner_id=learner_id, order_id=order_id)
    session.add(started)
    session.add_all(
        QuizItem(quiz=started, exercise=exercise, order=shuffled_options(exercise.body, one_option_fewer))
        for exercise in exercises
    )
    await session.flush()
    return started.id


def shuffled_options(exercise: Exercise, one_fewer: bool = False) -> tuple[int, ...]:
    wrong = [option for option in range(len(exercise.options)) if option != exercise.answer]
    shown = [exercise.answer, *random.sample(wrong, len(wrong) - one_fewer)]
    return tuple(random.sample(shown, len(shown)))


async def quiz_state_of(session: AsyncSession, quiz_id: int, learner_id: int) -> QuizState | None:
    questions = await questions_with_attempts(session, quiz_id, learner_id)
    if not questions or questions[0][0].quiz.learner_id != learner_id:
        return None
    return QuizState(questions[0][0].quiz, questions)


class CoursePosition(NamedTuple):
    """Where a lesson's quiz stands in its learner's course."""

    enrolment: EnrolmentRow
    on_chapter: bool  # the learner has not moved on since


async def answer(
    tutor: Tutor, learner_id: int, quiz_id: int, position: int, shown: int | None
) -> QuizState | None:
    """Grade the option at `shown`, or "I don't know". A repeated tap changes nothing; another's gives None."""

    async def grade(session: AsyncSession) -> QuizState | None:
        learner = await locked(session, learner_id)
        quiz_state = await quiz_state_of(session, quiz_id, learner_id)
        if quiz_state is None or position >= len(quiz_state.questions):
            return None
        question, _ = quiz_state.questions[position]
        gradable = question is quiz_state.next_question and (shown or 0) < len(question.order)
        if not gradable and not question.exercise.withdrawn:
            return quiz_state
        place = None if question.review else await place_of(session, quiz_state.quiz)
        if gradable:
            attempt = await record_attempt(tutor, session, learner, question, shown)
            quiz_state.questions[position] = (question, attempt)
            if place:
                await _adapt(session, learner, place, attempt)
        if place:
            await conclude(session, quiz_state, place, tutor.now())
        return quiz_state

    return await tutor.db.write_briefly(grade)


async def record_attempt(
    tutor: Tutor, session: AsyncSession, learner: LearnerRow, question: QuizItem, shown: int | None
) -> Attempt:
    """`learner` is locked, and may be a member of the study group whose question this is."""
    choice, now = None if shown is None else question.order[shown], tutor.now()
    attempt = Attempt(
        learner_id=learner.id,
        question_id=question.id,
        exercise_id=question.exercise_id,
        choice=choice,
        correct=choice == question.exercise.body.answer,
        answered_at=now,
        local_date=learner.today(now),
        zone=learner.zone,
        days_off=learner.days_off,
    )
    await take_in(session, learner, attempt, question.exercise)
    session.add(attempt)
    return attempt


async def conclude(
    session: AsyncSession, quiz_state: QuizState, place: CoursePosition, now: datetime
) -> None:
    """Move on if the lesson's own questions are answered well enough. Its reviews need not be."""
    results = [attempt.correct for question, attempt in quiz_state.answered if not question.review]
    complete = all(question.review for question in quiz_state.open)
    if place.on_chapter and complete and passes(sum(results), len(results)):
        await move_on(session, quiz_state.quiz.learner, place.enrolment, now)


_PLACE = (
    select(EnrolmentRow, LessonRow.chapter_id)
    .join(LessonOrder, LessonOrder.enrolment_id == EnrolmentRow.id)
    .join(LessonRow, LessonRow.id == LessonOrder.lesson_id)
    .where(LessonOrder.id == bindparam("order_id"))
)


async def place_of(session: AsyncSession, asked: Quiz) -> CoursePosition | None:
    found = await session.execute(_PLACE, {"order_id": asked.order_id}) if asked.order_id else ()
    return next(
        (CoursePosition(enrolment, enrolment.is_on(chapter_id)) for enrolment, chapter_id in found), None
    )


async def _adapt(session: AsyncSession, learner: LearnerRow, place: CoursePosition, attempt: Attempt) -> None:
    enrolment, level = place.enrolment, place.enrolment.last_level or Level.FIRST_STEPS
    enrolment.has_missed |= not attempt.correct
    enrolment.aim = aim_after(
        enrolment.aim or level, attempt.correct, level, searching=not enrolment.has_missed
    )
    if attempt.correct or not place.on_chapter:
        return
    enrolment.misses_on_chapter += 1
    already_changing = enrolment.change in (Change.EASIER, Change.HARDER, Change.SIMPLER)
    if enrolment.misses_on_chapter >= MISSES_FOR_A_SIMPLER_LESSON and not already_changing:
        enrolment.change = Change.SIMPLER
        await remake(session, learner, enrolment, attempt.answered_at)
