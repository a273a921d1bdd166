"""Putting questions to a learner, and grading each tap once."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.course import Level
from syllabot.domain.difficulty import Change, aim_after
from syllabot.domain.lesson import Quiz
from syllabot.domain.pacing import MISSES_FOR_A_SIMPLER_LESSON, passes
from syllabot.storage.courses import Enrolment
from syllabot.storage.learners import Learner, locked
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.rounds import Attempt, Question, Round, questions_with_attempts
from syllabot.storage.sittings import Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.chapters import move_on
from syllabot.tutor.daily.timetable import remake
from syllabot.tutor.study.records import take_in


@dataclass(frozen=True)
class Standing:
    """How far a learner has come in a round. A withdrawn quiz keeps its position, but is passed over."""

    round: Round
    questions: list[tuple[Question, Attempt | None]]

    @property
    def answered(self) -> list[tuple[Question, Attempt]]:
        return [(q, a) for q, a in self.questions if a and (a.correct or not q.quiz.withdrawn)]

    @property
    def open(self) -> list[Question]:
        return [q for q, attempt in self.questions if attempt is None and not q.quiz.withdrawn]

    @property
    def next_question(self) -> Question | None:
        return next(iter(self.open), None)

    @property
    def right(self) -> int:
        return sum(attempt.correct for _, attempt in self.answered)

    def position_of(self, question: Question) -> int:
        return [asked for asked, _ in self.questions].index(question)


async def start_round(
    session: AsyncSession,
    learner_id: int,
    quizzes: Sequence[QuizRow],
    sitting_id: int | None = None,
    *,
    one_option_fewer: bool = False,
) -> int:
    started = Round(learner_id=learner_id, sitting_id=sitting_id)
    session.add(started)
    session.add_all(
        Question(round=started, quiz=quiz, order=shuffled_options(quiz.body, one_option_fewer))
        for quiz in quizzes
    )
    await session.flush()
    return started.id


def shuffled_options(quiz: Quiz, one_fewer: bool = False) -> tuple[int, ...]:
    wrong = [option for option in range(len(quiz.options)) if option != quiz.answer]
    shown = [quiz.answer, *random.sample(wrong, len(wrong) - one_fewer)]
    return tuple(random.sample(shown, len(shown)))


async def standing_in(session: AsyncSession, round_id: int, learner_id: int) -> Standing | None:
    questions = await questions_with_attempts(session, round_id, learner_id)
    if not questions or questions[0][0].round.learner_id != learner_id:
        return None
    return Standing(questions[0][0].round, questions)


class Place(NamedTuple):
    """Where a lesson's quiz stands in its learner's course."""

    enrolment: Enrolment
    on_chapter: bool  # the learner has not moved on since


async def answer(
    tutor: Tutor, learner_id: int, round_id: int, position: int, shown: int | None
) -> Standing | None:
    """Grade the option at `shown`, or "I don't know". A repeated tap changes nothing; another's gives None."""

    async def grade(session: AsyncSession) -> Standing | None:
        learner = await locked(session, learner_id)
        standing = await standing_in(session, round_id, learner_id)
        if standing is None or position >= len(standing.questions):
            return None
        question, _ = standing.questions[position]
        gradable = question is standing.next_question and (shown or 0) < len(question.order)
        if not gradable and not question.quiz.withdrawn:
            return standing
        place = None if question.review else await place_of(session, standing.round)
        if gradable:
            attempt = await record_attempt(tutor, session, learner, question, shown)
            standing.questions[position] = (question, attempt)
            if place:
                await _adapt(session, learner, place, attempt)
        if place:
            await conclude(session, standing, place, tutor.now())
        return standing

    return await tutor.db.write_briefly(grade)


async def record_attempt(
    tutor: Tutor, session: AsyncSession, learner: Learner, question: Question, shown: int | None
) -> Attempt:
    """`learner` is locked, and may be a member of the study group whose question this is."""
    choice, now = None if shown is None else question.order[shown], tutor.now()
    attempt = Attempt(
        learner_id=learner.id,
        question_id=question.id,
        quiz_id=question.quiz_id,
        choice=choice,
        correct=choice == question.quiz.body.answer,
        answered_at=now,
        local_date=learner.today(now),
        zone=learner.zone,
        days_off=learner.days_off,
    )
    await take_in(session, learner, attempt, question.quiz)
    session.add(attempt)
    return attempt


async def conclude(session: AsyncSession, standing: Standing, place: Place, now: datetime) -> None:
    """Move on if the lesson's own questions are answered well enough. Its reviews need not be."""
    results = [attempt.correct for question, attempt in standing.answered if not question.review]
    complete = all(question.review for question in standing.open)
    if place.on_chapter and complete and passes(sum(results), len(results)):
        await move_on(session, standing.round.learner, place.enrolment, now)


_PLACE = (
    select(Enrolment, LessonRow.chapter_title)
    .join(Sitting, Sitting.enrolment_id == Enrolment.id)
    .join(LessonRow, LessonRow.id == Sitting.lesson_id)
    .where(Sitting.id == bindparam("sitting_id"))
)


async def place_of(session: AsyncSession, asked: Round) -> Place | None:
    found = await session.execute(_PLACE, {"sitting_id": asked.sitting_id}) if asked.sitting_id else ()
    return next((Place(enrolment, enrolment.is_on(title)) for enrolment, title in found), None)


async def _adapt(session: AsyncSession, learner: Learner, place: Place, attempt: Attempt) -> None:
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
