"""A room's quiz, which every member answers for themselves."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select

from syllabot.domain.people import Address, Role, Sender
from syllabot.storage.learners import Learner, learner_behind, locked
from syllabot.storage.rounds import Attempt, Question, Round, questions_with_attempts
from syllabot.storage.sittings import Sitting, SittingState
from syllabot.tutor.access import register_guest
from syllabot.tutor.context import Tutor
from syllabot.tutor.quizzes import record_attempt

_PLACES_SHOWN = 10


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


async def previous_results(tutor: Tutor, room_id: int, sitting_id: int) -> list[Result]:
    """How the room did on the quiz before this sitting's."""
    lessons = await _lessons(tutor, room_id, sitting_id, count=2)
    if len(lessons) < 2 or (round_id := lessons[0][1]) is None:
        return []
    questions = await questions_of(tutor, room_id, round_id)
    async with tutor.db.read() as session:
        asked = Attempt.question_id.in_([question.id for question in questions])
        attempts = await session.execute(select(Attempt.question_id, Attempt.correct).where(asked))
    counts = Counter((question_id, correct) for question_id, correct in attempts)
    return [Result(q, counts[q.id, True], counts[q.id, True] + counts[q.id, False]) for q in questions]


async def last_weeks_scores(tutor: Tutor, room_id: int, sitting_id: int) -> list[Score]:
    """The leaderboard that is due with the first lesson of a week, and otherwise nothing.

    Answers given after the explanations were posted earn nothing here.
    """
    lessons = await _lessons(tutor, room_id, sitting_id, count=16)
    mondays = [sitting.local_date - timedelta(days=sitting.local_date.weekday()) for sitting, _ in lessons]
    if len(lessons) < 2 or mondays[-1] == mondays[-2]:
        return []
    explained_at = {
        round_id: following.send_at
        for (_, round_id), (following, _), monday in zip(lessons, lessons[1:], mondays, strict=False)
        if monday == mondays[-2]
    }
    async with tutor.db.read() as session:
        attempts = await session.execute(
            select(Learner.id, Learner.name, Attempt.correct, Attempt.answered_at, Question.round_id)
            .join_from(Question, Attempt)
            .join(Learner, Learner.id == Attempt.learner_id)
            .where(Question.round_id.in_(explained_at))
        )
    scores: dict[int, Score] = {}
    for member_id, name, correct, answered_at, round_id in attempts:
        if answered_at < explained_at[round_id]:
            so_far = scores.get(member_id, Score(name, 0, 0))
            scores[member_id] = Score(name, so_far.right + correct, so_far.answered + 1)
    return sorted(scores.values(), key=lambda score: (-score.right, score.answered, score.name))[
        :_PLACES_SHOWN
    ]


async def _lessons(tutor: Tutor, room_id: int, up_to: int, count: int) -> list[tuple[Sitting, int | None]]:
    """The room's latest lessons with their rounds, oldest first."""
    async with tutor.db.read() as session:
        rows = await session.execute(
            select(Sitting, Round.id)
            .outerjoin(Round, Round.sitting_id == Sitting.id)
            .where(Sitting.learner_id == room_id, Sitting.id <= up_to, Sitting.state == SittingState.RELEASED)
            .where(Sitting.lesson_id.is_not(None))
            .order_by(Sitting.id.desc())
            .limit(count)
        )
        return [(sitting, round_id) for sitting, round_id in reversed(rows.all())]
