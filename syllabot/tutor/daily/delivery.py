"""What becomes of a lesson once it is in the outbox. It counts as taught only when it has arrived."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY
from syllabot.domain.course import Level
from syllabot.domain.difficulty import Change
from syllabot.domain.errors import SyllabotError
from syllabot.domain.people import Role
from syllabot.storage import outbox
from syllabot.storage.articles import shelve
from syllabot.storage.learners import Learner, locked_own
from syllabot.storage.lessons import LessonRow, articles_cited, mark_seen
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.sittings import UNDELIVERED, Sitting, sittings_of
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.chapters import finish_chapter
from syllabot.tutor.daily.timetable import remake

_RESEND_AFTER = timedelta(hours=3)


async def mark_delivered(session: AsyncSession, sitting_id: int, now: datetime) -> None:
    """Record that a sitting's message arrived, and count its lesson as taught. Repeating it changes nothing."""
    sitting = await locked_own(session, Sitting, sitting_id)
    if sitting is None or sitting.delivered_at:
        return
    sitting.delivered_at = now
    if sitting.lesson_id and (lesson := await session.get(LessonRow, sitting.lesson_id)):
        await _count_as_taught(session, sitting, lesson, now)


async def shown_to_learner(tutor: Tutor, sitting: Sitting) -> None:
    """A lesson that the learner opens or pages through has arrived, whatever became of its notice."""
    if sitting.delivered_at is None:
        async with tutor.db.write() as session:
            await mark_delivered(session, sitting.id, tutor.now())


async def mark_unconfirmed(session: AsyncSession, sitting_id: int, now: datetime) -> None:
    """Nobody knows whether this lesson arrived. It is sent again later that day, unless the learner opens it."""
    sitting = await locked_own(session, Sitting, sitting_id)
    if sitting is None or sitting.lesson_id is None:
        return
    learner, later = await session.get_one(Learner, sitting.learner_id), now + _RESEND_AFTER
    if learner.prepare_at and learner.today(later) == sitting.local_date and later < learner.prepare_at:
        learner.next_lesson_on, learner.prepare_at = sitting.local_date, later


async def mark_refused(session: AsyncSession, sitting_id: int, now: datetime) -> None:
    """The platform will never take this lesson, so the learner is told that there is none."""
    sitting = await locked_own(session, Sitting, sitting_id)
    if sitting is None or sitting.lesson_id is None or sitting.delivered_at:
        return
    if await _is_answered(session, sitting):
        await mark_delivered(session, sitting_id, now)
        return
    await session.execute(delete(Round).where(Round.sitting_id == sitting_id))
    await session.execute(update(LessonRow).where(LessonRow.id == sitting.lesson_id).values(made_from=None))
    sitting.lesson_id, sitting.failure = None, SyllabotError.cause
    await outbox.post(
        session,
        sitting.learner_id,
        sitting.address,
        "no_lesson",
        {"sitting_id": sitting_id},
        key=sitting.key_of("no_lesson"),
        due_at=now,
    )


async def take_back(
    session: AsyncSession, learner: Learner, now: datetime, which: ColumnElement[bool]
) -> None:
    """Withdraw lessons that never arrived. Each is kept, and found again when its course is next taught."""
    for sitting in await sittings_of(session, learner.id, UNDELIVERED, which):
        if await _is_answered(session, sitting):
            await mark_delivered(session, sitting.id, now)
        else:
            await session.execute(delete(Round).where(Round.sitting_id == sitting.id))
            await session.delete(sitting)


async def _is_answered(session: AsyncSession, sitting: Sitting) -> bool:
    """A send that was never confirmed did arrive, if somebody answers its quiz."""
    asked = select(Question.id).join(Round).where(Round.sitting_id == sitting.id)
    return bool(await session.scalar(select(exists().where(Attempt.question_id.in_(asked)))))


async def _count_as_taught(session: AsyncSession, sitting: Sitting, lesson: LessonRow, now: datetime) -> None:
    enrolment, level = sitting.enrolment, Level(lesson.level)
    if enrolment.change and sitting.change is enrolment.change:
        if enrolment.change is not Change.FEEDBACK:
            enrolment.aim, enrolment.misses_on_chapter = float(level), 0
        enrolment.change = None
    enrolment.last_level, enrolment.last_taught_on = level, sitting.local_date
    await mark_seen(session, sitting.learner_id, lesson.marks)
    await shelve(session, sitting.learner_id, await articles_cited(session, lesson.id))
    learner = await session.get_one(Learner, sitting.learner_id)
    await remake(session, learner, enrolment, now)  # what was prepared meanwhile may be this very lesson
    if not enrolment.is_on(lesson.chapter_title):
        return
    enrolment.lessons_on_chapter += 1
    # A group has no one score to wait for. A finished chapter that was opened again gets one lesson.
    if learner.role is Role.ROOM or lesson.chapter_title in enrolment.done:
        finish_chapter(enrolment)
    if learner.role is Role.ROOM and enrolment.finished:
        await _post_group_finale(session, sitting, now)


async def _post_group_finale(session: AsyncSession, sitting: Sitting, now: datetime) -> None:
    for notice, arguments, due_at in (
        ("course_finished", {"enrolment_id": sitting.enrolment_id}, now),
        ("room_closing", {"sitting_id": sitting.id}, sitting.send_at + DAY),
    ):
        await outbox.post(
            session,
            sitting.learner_id,
            sitting.address,
            notice,
            {**arguments},
            key=sitting.key_of(notice),
            due_at=due_at,
        )
