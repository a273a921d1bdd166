"""A group's quiz, which every member answers for themselves."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from syllabot.domain.accounts import Address, Role, Sender
from syllabot.domain.schedule import DAY
from syllabot.storage.learners import LearnerRow, learner_behind, locked
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.quizzes import COUNTS, Attempt, Quiz, QuizItem, questions_with_attempts
from syllabot.storage.table import LARGEST_ID
from syllabot.tutor.accounts.access import register_guest
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import record_attempt

_PLACES_SHOWN = 10
_WEEKS_LESSONS = 16  # a change of topic adds one


class Vote(NamedTuple):
    question: QuizItem
    attempt: Attempt
    repeated: bool
    language: str  # the member's own


class ExerciseTally(NamedTuple):
    question: QuizItem
    right: int
    answered: int


class Score(NamedTuple):
    name: str
    right: int
    answered: int


class _Quiz(NamedTuple):
    order: LessonOrder
    quiz_id: int | None
    explained_at: datetime
    closes: bool  # it ends a course, and no lesson follows within a day to bring its explanations

    @property
    def monday(self) -> date:
        return self.order.local_date - timedelta(days=self.order.local_date.weekday())


async def vote(tutor: Tutor, sender: Sender, address: Address, question_id: int, shown: int) -> Vote | None:
    """Grade a member's tap once, toward their own progress. None if the question is not this group's."""
    async with tutor.db.write() as session:
        question = await session.get(QuizItem, question_id)
        # The group's lock makes a newcomer's two quick taps take turns, before they have a row of their own.
        group = await locked(session, question.quiz.learner_id) if question else None
        if (
            question is None
            or group is None
            or group.role is not Role.GROUP
            or shown >= len(question.option_order)
        ):
            return None
        if (group.platform, group.chat_id) != (address.platform, address.chat_id):
            return None
        if known := await learner_behind(session, sender.platform, sender.user_id):
            member = await locked(session, known.id)
        else:
            member = await register_guest(tutor, session, sender)
        member.name, member.last_seen_at = sender.name or member.name, tutor.now()
        theirs = select(Attempt).where(Attempt.question_id == question_id, Attempt.learner_id == member.id)
        earlier = await session.scalar(theirs)
        attempt = earlier or await record_attempt(tutor, session, member, question, shown)
    return Vote(question, attempt, earlier is not None, member.language)


async def questions_of(tutor: Tutor, group_id: int, quiz_id: int) -> list[QuizItem]:
    async with tutor.db.read() as session:
        return [question for question, _ in await questions_with_attempts(session, quiz_id, group_id)]


async def latest_lesson(tutor: Tutor, group_id: int) -> int | None:
    """Its order's id."""
    return next((quiz.order.id for quiz in await _quizzes(tutor, group_id, LARGEST_ID, count=1)), None)


async def previous_results(tutor: Tutor, group_id: int, order_id: int) -> list[ExerciseTally]:
    """How the group did on the quiz before this order's, unless the end of its course has told them."""
    earlier = (await _quizzes(tutor, group_id, order_id, count=2))[:-1]
    return [] if not earlier or earlier[0].closes else await _results(tutor, group_id, earlier[0])


async def last_weeks_scores(tutor: Tutor, group_id: int, order_id: int) -> list[Score]:
    """The leaderboard that is due with the first lesson of a week, and otherwise nothing."""
    quizzes = await _quizzes(tutor, group_id, order_id, _WEEKS_LESSONS)
    if len(quizzes) < 2 or quizzes[-1].monday == quizzes[-2].monday or quizzes[-2].closes:
        return []
    return await _weeks_scores(tutor, quizzes[:-1])


async def closing(tutor: Tutor, group_id: int, order_id: int) -> tuple[list[ExerciseTally], list[Score]]:
    """What is owed after a course's last lesson. Nothing, if another course has begun and brings it."""
    quizzes = await _quizzes(tutor, group_id, LARGEST_ID, _WEEKS_LESSONS)
    for count, quiz in enumerate(quizzes, 1):
        if quiz.order.id == order_id and quiz.closes:
            return await _results(tutor, group_id, quiz), await _weeks_scores(tutor, quizzes[:count])
    return [], []


async def _results(tutor: Tutor, group_id: int, quiz: _Quiz) -> list[ExerciseTally]:
    questions = await questions_of(tutor, group_id, quiz.quiz_id) if quiz.quiz_id else []
    questions = [question for question in questions if not question.exercise.withdrawn]
    async with tutor.db.read() as session:
        asked = Attempt.question_id.in_([question.id for question in questions])
        attempts = await session.execute(select(Attempt.question_id, Attempt.correct).where(asked))
    counts = Counter((question_id, correct) for question_id, correct in attempts)
    return [ExerciseTally(q, counts[q.id, True], counts[q.id, True] + counts[q.id, False]) for q in questions]


async def _weeks_scores(tutor: Tutor, quizzes: list[_Quiz]) -> list[Score]:
    """For the week of the last quiz. Answers given after the explanations earn nothing here."""
    explained_at = {q.quiz_id: q.explained_at for q in quizzes if q.monday == quizzes[-1].monday}
    async with tutor.db.read() as session:
        attempts = await session.execute(
            select(LearnerRow.id, LearnerRow.name, Attempt.correct, Attempt.answered_at, QuizItem.quiz_id)
            .join_from(QuizItem, Attempt)
            .join(LearnerRow, LearnerRow.id == Attempt.learner_id)
            .join(ExerciseRow, ExerciseRow.id == Attempt.exercise_id)
            .where(QuizItem.quiz_id.in_(explained_at), COUNTS)
        )
    scores: dict[int, Score] = {}
    for member_id, name, correct, answered_at, quiz_id in attempts:
        if answered_at < explained_at[quiz_id]:
            so_far = scores.get(member_id, Score(name, 0, 0))
            scores[member_id] = Score(name, so_far.right + correct, so_far.answered + 1)
    return sorted(scores.values(), key=lambda s: (-s.right, s.answered, s.name))[:_PLACES_SHOWN]


async def _quizzes(tutor: Tutor, group_id: int, up_to: int, count: int) -> list[_Quiz]:
    """Those of the group's latest lessons, oldest first."""
    async with tutor.db.read() as session:
        rows = await session.execute(
            select(LessonOrder, Quiz.id)
            .outerjoin(Quiz, Quiz.order_id == LessonOrder.id)
            .where(
                LessonOrder.learner_id == group_id,
                LessonOrder.id <= up_to,
                LessonOrder.state == OrderState.RELEASED,
            )
            .where(LessonOrder.lesson_id.is_not(None))
            .order_by(LessonOrder.id.desc())
            .limit(count)
        )
        quizzes: list[_Quiz] = []
        for order, quiz_id in rows:
            following = quizzes[-1].order if quizzes else None
            explained_at = order.send_at + DAY
            closes = order.enrolment.finished and (
                following is None
                or (following.enrolment_id != order.enrolment_id and following.send_at >= explained_at)
            )
            if following and not closes:
                explained_at = following.send_at
            quizzes.append(_Quiz(order, quiz_id, explained_at, closes))
    return quizzes[::-1]
