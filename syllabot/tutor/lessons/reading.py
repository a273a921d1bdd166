"""Opening a released lesson, and saving its cards."""

from dataclasses import dataclass, replace

from syllabot.domain.accounts import Learner
from syllabot.domain.courses import Course, Enrolment
from syllabot.domain.difficulty import Change
from syllabot.domain.lessons import Card
from syllabot.storage.bookmarks import saved_positions, set_bookmark
from syllabot.storage.lesson_orders import LessonOrder, OrderState, has_lesson_before, latest_released
from syllabot.storage.quizzes import released_lesson
from syllabot.tutor.context import Tutor


@dataclass(frozen=True)
class LessonView:
    """A lesson as its learner reads it."""

    order_id: int
    lesson_id: int
    learner_id: int
    enrolment: Enrolment
    delivered: bool
    cards: tuple[Card, ...]
    chapter_title: str
    chapter: int | None  # its position in the course as that now stands
    recent: bool  # it is on what is new, and so on no chapter
    level: int
    change: Change | None
    past_the_scale: bool
    failed_sources: tuple[str, ...]
    quiz_id: int | None
    streak: int
    saved: frozenset[int]  # the positions of its bookmarked cards

    @property
    def course(self) -> Course:
        assert self.enrolment.course
        return self.enrolment.course


@dataclass(frozen=True)
class MissedLesson:
    enrolment: Enrolment
    cause: str
    retrying: bool


async def lesson_view_of(tutor: Tutor, learner_id: int, order_id: int) -> LessonView | None:
    """The lesson of an order. None unless the order is this learner's, and was released with one."""
    async with tutor.db.read() as session:
        if (found := await released_lesson(session, learner_id, order_id)) is None:
            return None
        saved = await saved_positions(session, order_id)
    order, lesson, quiz_id, learner = found
    course = order.enrolment.course
    return LessonView(
        order_id=order_id,
        lesson_id=lesson.id,
        learner_id=learner_id,
        enrolment=order.enrolment.record(),
        delivered=order.delivered_at is not None,
        cards=lesson.cards,
        chapter_title=lesson.chapter_title,
        chapter=course.position_of(lesson.chapter_id) if course and not lesson.recent else None,
        recent=lesson.recent,
        level=lesson.level,
        change=order.change,
        past_the_scale=order.past_the_scale,
        failed_sources=lesson.failed_sources,
        quiz_id=quiz_id,
        streak=learner.record().streak_at(tutor.now()).length,
        saved=saved,
    )


async def todays_lesson(tutor: Tutor, learner: Learner) -> LessonView | None:
    async with tutor.db.read() as session:
        latest = await latest_released(session, learner.id, tutor.now(), with_lesson=True)
    if latest is None or latest.local_date < learner.today(tutor.now()):
        return None
    return await lesson_view_of(tutor, learner.id, latest.id)


async def missed_lesson(tutor: Tutor, order_id: int) -> MissedLesson | None:
    """Why an order has no lesson. None if it has one by now, or is gone."""
    async with tutor.db.read() as session:
        order = await session.get(LessonOrder, order_id)
    if order is None or order.failure is None:
        return None
    return MissedLesson(order.enrolment.record(), order.failure, order.state is not OrderState.RELEASED)


async def missed_last_lesson(tutor: Tutor, learner_id: int) -> bool:
    """Whether the last one that was due could not be made."""
    async with tutor.db.read() as session:
        latest = await latest_released(session, learner_id, tutor.now(), with_lesson=False)
    return latest is not None and latest.failure is not None


async def is_first_lesson(tutor: Tutor, lesson: LessonView) -> bool:
    async with tutor.db.read() as session:
        return not await has_lesson_before(session, lesson.enrolment.id, lesson.order_id)


async def bookmark(tutor: Tutor, lesson: LessonView, position: int, wanted: bool) -> LessonView:
    """Save a card or unsave it. This is no toggle, so that a double tap does no harm."""
    async with tutor.db.write() as session:
        await set_bookmark(session, lesson.order_id, position, wanted=wanted)
    return replace(lesson, saved=lesson.saved | {position} if wanted else lesson.saved - {position})
