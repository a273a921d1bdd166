"""Moving through a course's chapters."""

from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.difficulty import Change
from syllabot.domain.pacing import next_chapter
from syllabot.storage import outbox
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow
from syllabot.tutor.schedule.timetable import remake


def turn_to(enrolment: EnrolmentRow, chapter_id: int) -> None:
    enrolment.chapter_id, enrolment.finished, enrolment.stalled = chapter_id, False, False
    enrolment.lessons_on_chapter = enrolment.misses_on_chapter = 0
    if enrolment.change is Change.SIMPLER:
        enrolment.change = None


def finish_chapter(enrolment: EnrolmentRow) -> None:
    """Mark the current chapter as done, and go to the next that is not."""
    assert enrolment.course
    enrolment.done |= {enrolment.chapter.id}
    following = next_chapter(enrolment.course.chapters, enrolment.position, enrolment.done)
    turn_to(enrolment, (following or enrolment.chapter).id)
    enrolment.finished = following is None


async def move_on(session: AsyncSession, learner: LearnerRow, enrolment: EnrolmentRow, now: datetime) -> None:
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
