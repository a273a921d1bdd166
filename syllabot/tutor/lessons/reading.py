"""A released lesson, as its learner reads it."""

from typing import NamedTuple

from sqlalchemy import exists, select

from syllabot.domain.accounts import Learner
from syllabot.domain.courses import Course
from syllabot.domain.schedule import CLOCK_DRIFT
from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import LessonRow
from syllabot.storage.quizzes import Quiz
from syllabot.tutor.context import Tutor


class LessonView(NamedTuple):
    order: LessonOrder
    lesson: LessonRow
    quiz_id: int | None
    streak: int
    saved: frozenset[int]  # the positions of its bookmarked cards

    @property
    def course(self) -> Course:
        assert self.order.enrolment.course
        return self.order.enrolment.course

    @property
    def chapter(self) -> int | None:
        """Its chapter's position in the course as it now stands, if it has one."""
        return None if self.lesson.recent else self.course.position_of(self.lesson.chapter_id)


async def lesson_view_of(tutor: Tutor, learner_id: int, order_id: int) -> LessonView | None:
    async with tutor.db.read() as session:
        found = await session.execute(
            select(LessonOrder, LessonRow, Quiz.id, LearnerRow)
            .join(LearnerRow, LearnerRow.id == LessonOrder.learner_id)
            .join(LessonRow, LessonRow.id == LessonOrder.lesson_id)
            .outerjoin(Quiz, Quiz.order_id == LessonOrder.id)
            .where(
                LessonOrder.id == order_id,
                LessonOrder.learner_id == learner_id,
                LessonOrder.state == OrderState.RELEASED,
            )
        )
        if (row := found.first()) is None:
            return None
        order, lesson, quiz_id, learner = row
        saved = await session.scalars(select(Bookmark.position).where(Bookmark.order_id == order_id))
        return LessonView(
            order, lesson, quiz_id, learner.record().streak_at(tutor.now()).length, frozenset(saved)
        )


async def todays_lesson(tutor: Tutor, learner: Learner) -> LessonView | None:
    async with tutor.db.read() as session:
        taught = select(LessonOrder).where(
            LessonOrder.learner_id == learner.id,
            LessonOrder.state == OrderState.RELEASED,
            LessonOrder.lesson_id.is_not(None),
            LessonOrder.act_at <= tutor.now() + CLOCK_DRIFT,
        )
        latest = await session.scalar(taught.order_by(LessonOrder.id.desc()).limit(1))
    if latest is None or latest.local_date < learner.today(tutor.now()):
        return None
    return await lesson_view_of(tutor, learner.id, latest.id)


async def missed_last_lesson(tutor: Tutor, learner_id: int) -> bool:
    """Whether the last one that was due could not be made."""
    released = select(LessonOrder.failure).filter_by(learner_id=learner_id, state=OrderState.RELEASED)
    async with tutor.db.read() as session:
        return await session.scalar(released.order_by(LessonOrder.id.desc()).limit(1)) is not None


async def is_first_lesson(tutor: Tutor, lesson_view: LessonView) -> bool:
    order = lesson_view.order
    taught = (LessonOrder.state == OrderState.RELEASED, LessonOrder.lesson_id.is_not(None))
    earlier = exists().where(
        LessonOrder.enrolment_id == order.enrolment_id, LessonOrder.id < order.id, *taught
    )
    async with tutor.db.read() as session:
        return not await session.scalar(select(earlier))
