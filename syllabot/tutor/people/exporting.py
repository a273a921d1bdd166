"""Gathering a learner's data for /export."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select, union

from syllabot.domain.lesson import Quiz
from syllabot.storage.belongings import Rows, belongings_of
from syllabot.storage.courses import Topic
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.reviews import is_sound_for
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.table import LARGEST_ID, many
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.history import PastLesson, past_lessons


class Export(NamedTuple):
    quizzes: Sequence[tuple[str | None, Quiz]]  # each under its topic, if it has one
    lessons: list[PastLesson]  # oldest first
    tables: dict[str, Rows]


async def export_of(tutor: Tutor, learner_id: int) -> Export:
    met = union(
        select(Question.quiz_id).join(Round).where(Round.learner_id == learner_id),
        select(Attempt.quiz_id).where(Attempt.learner_id == learner_id),
    )
    quizzes = (
        select(Topic.interest, QuizRow.body)
        .outerjoin_from(QuizRow, LessonRow, LessonRow.id == QuizRow.lesson_id)
        .outerjoin(Topic, Topic.id == LessonRow.topic_id)
        .where(QuizRow.id.in_(met), is_sound_for(learner_id))
        .order_by(QuizRow.id)
    )
    lessons = (await past_lessons(tutor, learner_id, 0, size=LARGEST_ID - 1)).items[::-1]
    async with tutor.db.read() as session:
        found = [(topic, quiz) for topic, quiz in await many(session, quizzes)]
        return Export(found, lessons, await belongings_of(session, learner_id))
