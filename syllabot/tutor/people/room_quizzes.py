"""A room's quiz, which every member answers for themselves."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from syllabot.domain.calendar import DAY
from syllabot.domain.people import Address, Role, Sender
from syllabot.storage.learners import Learner, learner_behind, locked
from syllabot.storage.lessons import QuizRow
from syllabot.storage.rounds import COUNTS, Attempt, Question, Round, questions_with_attempts
from syllabot.storage.sittings import Sitting, SittingState
from syllabot.storage.table import LARGEST_ID
from syllabot.tutor.context import Tutor
from syllabot.tutor.people.access import register_guest
from syllabot.tutor.study.quizzes import record_attempt

_PLACES_SHOWN = 10
_WEEKS_LESSONS = 16  # a change of topic adds one


class Vote(NamedTuple):
    question: Question
    attempt: Attempt
    repeated: bool
    language: str  # the member's own


class Result(NamedTuple):
    question: Question
    right: int
    answered: int


class Score(NamedTuple):
    name: str
    right: int
    answered: int


class _Quiz(NamedTuple):
    sitting: Sitting
    round_id: int | None
    explained_at: datetime
    closes: bool  # it ends a course, and no lesson follows within a day to bring its explanations

    @property
    def monday(self) -> date:
        return self.sitting.local_date - timedelta(days=self.sitting.local_date.weekday())


async def vote(tutor: Tutor, sender: Sender, address: Address, question_id: int, shown: int) -> Vote | None:
    """Grade a member's tap once, toward their own progress. None if the question is not this group's."""
    async with tutor.db.write() as session:
        question = await session.get(Question, question_id)
        # The room's lock makes a newcomer's two quick taps take turns, before they have a row of their own.
        room = await locked(session, question.round.learner_id) if question else None
        if question is None or room is None or room.role is not Role.ROOM or shown >= len(question.order):
            return None
        if (room.platform, room.chat_id) != (address.platform, address.chat_id):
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


async def questions_of(tutor: Tutor, room_id: int, round_id: int) -> list[Question]:
    async with tutor.db.read() as session:
        return [question for question, _ in await questions_with_attempts(session, round_id, room_id)]


async def latest_lesson(tutor: Tutor, room_id: int) -> int | None:
    """Its sitting's id."""
    return next((quiz.sitting.id for quiz in await _quizzes(tutor, room_id, LARGEST_ID, count=1)), None)


async def previous_results(tutor: Tutor, room_id: int, sitting_id: int) -> list[Result]:
    """How the room did on the quiz before this sitting's, unless the end of its course has told them."""
    earlier = (await _quizzes(tutor, room_id, sitting_id, count=2))[:-1]
    return [] if not earlier or earlier[0].closes else await _results(tutor, room_id, earlier[0])


async def last_weeks_scores(tutor: Tutor, room_id: int, sitting_id: int) -> list[Score]:
    """The leaderboard that is due with the first lesson of a week, and otherwise nothing."""
    quizzes = await _quizzes(tutor, room_id, sitting_id, _WEEKS_LESSONS)
    if len(quizzes) < 2 or quizzes[-1].monday == quizzes[-2].monday or quizzes[-2].closes:
        return []
    return await _weeks_scores(tutor, quizzes[:-1])


async def closing(tutor: Tutor, room_id: int, sitting_id: int) -> tuple[list[Result], list[Score]]:
    """What is owed after a course's last lesson. Nothing, if another course has begun and brings it."""
    quizzes = await _quizzes(tutor, room_id, LARGEST_ID, _WEEKS_LESSONS)
    for count, quiz in enumerate(quizzes, 1):
        if quiz.sitting.id == sitting_id and quiz.closes:
            return await _results(tutor, room_id, quiz), await _weeks_scores(tutor, quizzes[:count])
    return [], []


async def _results(tutor: Tutor, room_id: int, quiz: _Quiz) -> list[Result]:
    questions = await questions_of(tutor, room_id, quiz.round_id) if quiz.round_id else []
    questions = [question for question in questions if not question.quiz.withdrawn]
    async with tutor.db.read() as session:
        asked = Attempt.question_id.in_([question.id for question in questions])
        attempts = await session.execute(select(Attempt.question_id, Attempt.correct).where(asked))
    counts = Counter((question_id, correct) for question_id, correct in attempts)
    return [Result(q, counts[q.id, True], counts[q.id, True] + counts[q.id, False]) for q in questions]


async def _weeks_scores(tutor: Tutor, quizzes: list[_Quiz]) -> list[Score]:
    """For the week of the last quiz. Answers given after the explanations earn nothing here."""
    explained_at = {q.round_id: q.explained_at for q in quizzes if q.monday == quizzes[-1].monday}
    async with tutor.db.read() as session:
        attempts = await session.execute(
            select(Learner.id, Learner.name, Attempt.correct, Attempt.answered_at, Question.round_id)
            .join_from(Question, Attempt)
            .join(Learner, Learner.id == Attempt.learner_id)
            .join(QuizRow, QuizRow.id == Attempt.quiz_id)
            .where(Question.round_id.in_(explained_at), COUNTS)
        )
    scores: dict[int, Score] = {}
    for member_id, name, correct, answered_at, round_id in attempts:
        if answered_at < explained_at[round_id]:
            so_far = scores.get(member_id, Score(name, 0, 0))
            scores[member_id] = Score(name, so_far.right + correct, so_far.answered + 1)
    return sorted(scores.values(), key=lambda s: (-s.right, s.answered, s.name))[:_PLACES_SHOWN]


async def _quizzes(tutor: Tutor, room_id: int, up_to: int, count: int) -> list[_Quiz]:
    """Those of the room's latest lessons, oldest first."""
    async with tutor.db.read() as session:
        rows = await session.execute(
            select(Sitting, Round.id)
            .outerjoin(Round, Round.sitting_id == Sitting.id)
            .where(Sitting.learner_id == room_id, Sitting.id <= up_to, Sitting.state == SittingState.RELEASED)
            .where(Sitting.lesson_id.is_not(None))
            .order_by(Sitting.id.desc())
            .limit(count)
        )
        quizzes: list[_Quiz] = []
        for sitting, round_id in rows:
            following = quizzes[-1].sitting if quizzes else None
            explained_at = sitting.send_at + DAY
            closes = sitting.enrolment.finished and (
                following is None
                or (following.enrolment_id != sitting.enrolment_id and following.send_at >= explained_at)
            )
            if following and not closes:
                explained_at = following.send_at
            quizzes.append(_Quiz(sitting, round_id, explained_at, closes))
    return quizzes[::-1]
