"""A released lesson, as its learner reads it."""

from typing import NamedTuple

from sqlalchemy import func, select

from syllabot.domain.course import Course
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import LessonRow
from syllabot.storage.rounds import Round
from syllabot.storage.sittings import Sitting, SittingState
from syllabot.tutor.context import Tutor


class Reading(NamedTuple):
    sitting: Sitting
    lesson: LessonRow
    round_id: int | None

    @property
    def course(self) -> Course:
        assert self.sitting.enrolment.topic.course
        return self.sitting.enrolment.topic.course


async def reading_of(tutor: Tutor, learner_id: int, sitting_id: int) -> Reading | None:
    async with tutor.db.read() as session:
        found = await session.execute(
            select(Sitting, LessonRow, Round.id)
            .join(LessonRow, LessonRow.id == Sitting.lesson_id)
            .outerjoin(Round, Round.sitting_id == Sitting.id)
            .where(
                Sitting.id == sitting_id,
                Sitting.learner_id == learner_id,
                Sitting.state == SittingState.RELEASED,
            )
        )
        return Reading(*row) if (row := found.first()) else None


async def todays_reading(tutor: Tutor, learner: Learner) -> Reading | None:
    async with tutor.db.read() as session:
        latest = await session.scalar(
            select(func.max(Sitting.id)).where(
                Sitting.learner_id == learner.id,
                Sitting.local_date >= learner.today(tutor.now()),
                Sitting.state == SittingState.RELEASED,
                Sitting.lesson_id.is_not(None),
            )
        )
    return await reading_of(tutor, learner.id, latest) if latest else None
