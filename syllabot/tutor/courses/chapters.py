"""Moving through a course's chapters."""

from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.difficulty import Change
from syllabot.domain.pacing import next_chapter
from syllabot.storage import outbox
from syllabot.storage.courses import Enrolment
from syllabot.storage.learners import Learner
from syllabot.tutor.schedule.timetable import remake


def turn_to(enrolment: Enrolment, chapter: int) -> None:
    enrolment.chapter, enrolment.finished, enrolment.stalled = chapter, False, False
    enrolment.lessons_on_chapter = enrolment.misses_on_chapter = 0
    if enrolment.change is Change.SIMPLER:
        enrolment.change = None


def finish_chapter(enrolment: Enrolment) -> None:
    assert enrolment.course
    chapters = enrolment.course.chapters
    enrolment.done |= {chapters[enrolment.chapter].title}
    following = next_chapter(chapters, enrolment.chapter, enrolment.done)
    turn_to(enrolment, enrolment.chapter if following is None else following)
    enrolment.finished = following is None


async def move_on(session: AsyncSession, learner: Learner, enrolment: Enrolment, now: datetime) -> None:
    """Finish the chapter between lessons, and with the last one, the course."""
    finish_chapter(enrolment)
    await remake(session, learner, enrolment, now)
    if enrolment.finished:
        await outbox.post(
            session,
            learner.id,
            learner.address,
            notices.CourseFinished(enrolment_id=enrolment.id),
            key=f"finished:{enrolment.id}:{len(enrolment.done)}",
            due_at=now,
            urgent=True,
        )
