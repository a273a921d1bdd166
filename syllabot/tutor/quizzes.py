"""Putting questions to a learner, and grading each tap once."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.pacing import passes
from syllabot.storage.learners import Learner, locked
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.rounds import Attempt, Question, Round, questions_with_attempts
from syllabot.storage.sittings import Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses import finish_chapter
from syllabot.tutor.timetable import replan


@dataclass(frozen=True)
class Standing:
    """How far a learner has come in a round."""

    round: Round
    questions: list[tuple[Question, Attempt | None]]

    @property
    def answered(self) -> list[tuple[Question, Attempt]]:
        return [(question, attempt) for question, attempt in self.questions if attempt]

    @property
    def next_question(self) -> Question | None:
        return next((question for question, attempt in self.questions if attempt is None), None)

    @property
    def right(self) -> int:
        return sum(attempt.correct for _, attempt in self.answered)


async def start_round(
    session: AsyncSession, learner_id: int, quizzes: Sequence[QuizRow], sitting_id: int | None = None
) -> int:
    started = Round(learner_id=learner_id, sitting_id=sitting_id)
    for quiz in quizzes:
        count = len(quiz.body.options)
        session.add(Question(round=started, quiz=quiz, order=tuple(random.sample(range(count), count))))
    await session.flush()
    return started.id


async def standing_in(session: AsyncSession, round_id: int, learner_id: int) -> Standing | None:
    questions = await questions_with_attempts(session, round_id, learner_id)
    if not questions or questions[0][0].round.learner_id != learner_id:
        return None
    return Standing(questions[0][0].round, questions)


async def answer(
    tutor: Tutor, learner_id: int, round_id: int, position: int, shown: int | None
) -> Standing | None:
    """Grade the option at `shown`, or "I don't know". A repeated tap changes nothing; another's gives None."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        standing = await standing_in(session, round_id, learner_id)
        if standing is None or position >= len(standing.questions):
            return None
        question, _ = standing.questions[position]
        if question is not standing.next_question or (shown or 0) >= len(question.order):
            return standing
        standing.questions[position] = (
            question,
            await record_attempt(tutor, session, learner, question, shown),
        )
        if standing.next_question is None:
            await _conclude(tutor, session, learner, standing)
    return standing


async def record_attempt(
    tutor: Tutor, session: AsyncSession, learner: Learner, question: Question, shown: int | None
) -> Attempt:
    choice, now = None if shown is None else question.order[shown], tutor.now()
    attempt = Attempt(
        learner_id=learner.id,
        question_id=question.id,
        quiz_id=question.quiz_id,
        choice=choice,
        correct=choice == question.quiz.body.answer,
        answered_at=now,
        local_date=learner.today(now),
    )
    session.add(attempt)
    return attempt


async def _conclude(tutor: Tutor, session: AsyncSession, learner: Learner, standing: Standing) -> None:
    sitting = await session.get(Sitting, standing.round.sitting_id) if standing.round.sitting_id else None
    lesson = await session.get(LessonRow, sitting.lesson_id) if sitting and sitting.lesson_id else None
    if sitting is None or lesson is None or sitting.enrolment.chapter != lesson.chapter:
        return
    results = [
        attempt.correct for question, attempt in standing.answered if question.quiz.lesson_id == lesson.id
    ]
    if passes(sum(results), len(results)):
        finish_chapter(sitting.enrolment)
        await replan(session, learner, tutor.now())
