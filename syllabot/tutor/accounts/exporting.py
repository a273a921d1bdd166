"""Gathering a learner's data for /export."""

from collections.abc import Sequence
from typing import NamedTuple

from syllabot.domain.history import ExerciseMet, PastLesson
from syllabot.domain.limits import LARGEST_ID
from syllabot.storage.database import Database
from syllabot.storage.export import Rows, exercises_met, export_rows
from syllabot.tutor.progress.history import past_lessons


class Export(NamedTuple):
    exercises: Sequence[ExerciseMet]
    lessons: list[PastLesson]  # oldest first
    tables: dict[str, Rows]


async def export_of(db: Database, learner_id: int) -> Export:
    lessons = (await past_lessons(db, learner_id, 0, size=LARGEST_ID - 1)).items[::-1]
    async with db.read() as session:
        exercises = await exercises_met(session, learner_id, lessons)
        return Export(exercises, lessons, await export_rows(session, learner_id))
