"""A released lesson, as its learner reads it."""

from typing import NamedTuple

from sqlalchemy import exists, select

from syllabot.domain.calendar import CLOCK_DRIFT
from syllabot.domain.course import Course
from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import LessonRow
from syllabot.storage.rounds import Round
from syllabot.storage.sittings import Sitting, SittingState
from syllabot.tutor.context import Tutor


class Reading(NamedTuple):
    sitting: Sitting
    lesson: LessonRow
    round_id: int | None
    streak: int
    saved: frozenset[int]  # the positions of its bookmarked cards

    @property
    def course(self) -> Course:
        assert self.sitting.enrolment.course
        return self.sitting.enrolment.course

    @property
    def chapter(self) -> int | None:
        """Its chapter's position in the course as it now stands, if it has one."""
        titles = [chapter.title for chapter in self.course.chapters]
        title = self.lesson.chapter_title
        return titles.index(title) if title in titles and not self.lesson.recent else None


async def reading_of(tutor: Tutor, learner_id: int, sitting_id: int) -> Reading | None:
    async with tutor.db.read() as session:
        found = await session.execute(
            select(Sitting, LessonRow, Round.id, Learner)
            .join(Learner, Learner.id == Sitting.learner_id)
            .join(LessonRow, LessonRow.id == Sitting.lesson_id)
            .outerjoin(Round, Round.sitting_id == Sitting.id)
            .where(
                Sitting.id == sitting_id,
                Sitting.learner_id == learner_id,
                Sitting.state == SittingState.RELEASED,
            )
        )
        if (row := found.first()) is None:
            return None
        sitting, lesson, round_id, learner = row
        saved = await session.scalars(select(Bookmark.position).where(Bookmark.sitting_id == sitting_id))
        return Reading(sitting, lesson, round_id, learner.streak_at(tutor.now()).length, frozenset(saved))


async def todays_reading(tutor: Tutor, learner: Learner) -> Reading | None:
    async with tutor.db.read() as session:
        taught = select(Sitting).where(
            Sitting.learner_id == learner.id,
            Sitting.state == SittingState.RELEASED,
            Sitting.lesson_id.is_not(None),
            Sitting.act_at <= tutor.now() + CLOCK_DRIFT,
        )
        latest = await session.scalar(taught.order_by(Sitting.id.desc()).limit(1))
    if latest is None or latest.local_date < learner.today(tutor.now()):
        return None
    return await reading_of(tutor, learner.id, latest.id)


async def missed_last_lesson(tutor: Tutor, learner_id: int) -> bool:
    """Whether the last one that was due could not be made."""
    released = select(Sitting.failure).filter_by(learner_id=learner_id, state=SittingState.RELEASED)
    async with tutor.db.read() as session:
        return await session.scalar(released.order_by(Sitting.id.desc()).limit(1)) is not None


async def is_first_lesson(tutor: Tutor, reading: Reading) -> bool:
    sitting = reading.sitting
    taught = (Sitting.state == SittingState.RELEASED, Sitting.lesson_id.is_not(None))
    earlier = exists().where(Sitting.enrolment_id == sitting.enrolment_id, Sitting.id < sitting.id, *taught)
    async with tutor.db.read() as session:
        return not await session.scalar(select(earlier))
