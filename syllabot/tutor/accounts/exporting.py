"""Gathering a learner's data for /export."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select, union

from syllabot.domain.history import PastLesson
from syllabot.domain.lessons import Exercise
from syllabot.storage.courses import Topic
from syllabot.storage.export import Rows, export_rows
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.storage.reviews import is_sound_for
from syllabot.storage.table import LARGEST_ID, many
from syllabot.tutor.context import Tutor
from syllabot.tutor.progress.history import past_lessons


class Export(NamedTuple):
    exercises: Sequence[tuple[str | None, Exercise]]  # each under its topic, if it has one
    lessons: list[PastLesson]  # oldest first
    tables: dict[str, Rows]


async def export_of(tutor: Tutor, learner_id: int) -> Export:
    met = union(
        select(QuizItem.exercise_id).join(Quiz).where(Quiz.learner_id == learner_id),
        select(Attempt.exercise_id).where(Attempt.learner_id == learner_id),
    )
    exercises = (
        select(Topic.interest, ExerciseRow.body)
        .outerjoin_from(ExerciseRow, LessonRow, LessonRow.id == ExerciseRow.lesson_id)
        .outerjoin(Topic, Topic.id == LessonRow.topic_id)
        .where(ExerciseRow.id.in_(met), is_sound_for(learner_id))
        .order_by(ExerciseRow.id)
    )
    lessons = (await past_lessons(tutor, learner_id, 0, size=LARGEST_ID - 1)).items[::-1]
    async with tutor.db.read() as session:
        found = [(topic, exercise) for topic, exercise in await many(session, exercises)]
        return Export(found, lessons, await export_rows(session, learner_id))
