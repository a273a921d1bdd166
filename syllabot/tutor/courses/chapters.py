"""Moving through a course's chapters."""

from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.accounts import Role
from syllabot.domain.courses import Chapter
from syllabot.domain.difficulty import Change
from syllabot.domain.mastery import Standing, is_met
from syllabot.domain.pacing import next_chapter
from syllabot.storage import outbox
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import fingerprints_on_chapter
from syllabot.storage.lessons import count_unseen, mark_seen, mark_unseen
from syllabot.storage.skills import skills_of
from syllabot.tutor.schedule.timetable import renew_orders_on

_TIME_FOR_REVIEWS = timedelta(minutes=30)


def turn_to(enrolment: EnrolmentRow, chapter_id: int) -> None:
    enrolment.chapter_id, enrolment.finished, enrolment.stalled = chapter_id, False, False
    enrolment.lessons_on_chapter = 0
    forget_misses(enrolment)


async def is_all_taught(
    session: AsyncSession, enrolment: EnrolmentRow, chapter: Chapter | None = None
) -> bool:
    """False while a chapter, by default the current one, is a book's and has text that the learner has not had."""
    return not await count_unseen(session, enrolment.learner_id, (chapter or enrolment.chapter).material)


async def text_to_repeat(session: AsyncSession, enrolment: EnrolmentRow) -> frozenset[str]:
    """The fingerprints of the last lesson on a book's chapter, unless that was itself a second try."""
    had = await fingerprints_on_chapter(session, enrolment.id, enrolment.chapter.id)
    return had[-1] if had and all(map(had[-1].isdisjoint, had[-2:-1])) else frozenset()


async def start_again(session: AsyncSession, enrolment: EnrolmentRow) -> None:
    """Make the text of the current chapter new again, if it is a book's. It has no other to be taught from."""
    if material := enrolment.chapter.material:
        had = await fingerprints_on_chapter(session, enrolment.id, enrolment.chapter.id)
        await mark_unseen(session, enrolment.learner_id, frozenset(material).union(*had))


def set_standing(enrolment: EnrolmentRow, chapter_id: int, standing: Standing) -> None:
    def updated(chapters: frozenset[int], *standings: Standing) -> frozenset[int]:
        return chapters | {chapter_id} if standing in standings else chapters - {chapter_id}

    enrolment.done = updated(enrolment.done, Standing.DONE, Standing.SKIPPED, Standing.CHECKED)
    enrolment.skipped = updated(enrolment.skipped, Standing.SKIPPED)
    enrolment.checked = updated(enrolment.checked, Standing.CHECKED)
    enrolment.unmet = updated(enrolment.unmet, Standing.UNMET)


def finish_chapter(enrolment: EnrolmentRow, standing: Standing = Standing.DONE) -> None:
    """Leave the current chapter for the next that is ahead. One that was done already stays as it was."""
    assert enrolment.course
    if enrolment.chapter.id not in enrolment.done:
        set_standing(enrolment, enrolment.chapter.id, standing)
    following = next_chapter(enrolment.course.chapters, enrolment.position, enrolment.behind)
    turn_to(enrolment, (following or enrolment.chapter).id)
    enrolment.finished = following is None


async def run_out_of_lessons(session: AsyncSession, learner: LearnerRow, enrolment: EnrolmentRow) -> None:
    """Leave a chapter on which no further lesson will be made. It gets a tick only if it has earned one."""
    chapter = enrolment.chapter
    await mark_seen(
        session, learner.id, chapter.material
    )  # the last scraps, on which no lesson could be made
    has_earned = not enrolment.failed_quizzes and is_met(
        chapter, await skills_of(session, enrolment, [chapter.id])
    )
    finish_chapter(enrolment, Standing.DONE if has_earned or learner.role is Role.GROUP else Standing.UNMET)


async def move_on(
    session: AsyncSession,
    learner: LearnerRow,
    enrolment: EnrolmentRow,
    standing: Standing,
    now: datetime,
    *,
    mid_quiz: bool = False,
) -> None:
    """Leave the chapter between lessons, and with the last one, finish the course.

    In `mid_quiz` the course's recap is held until the quiz ends, or seems to have been left.
    """
    finish_chapter(enrolment, standing)
    await renew_orders_on(session, learner, enrolment, now)
    if enrolment.finished:
        await outbox.post(
            session,
            learner.id,
            learner.address,
            notices.CourseFinished(enrolment_id=enrolment.id),
            key=f"finished:{enrolment.id}:{len(enrolment.behind)}",
            due_at=now + _TIME_FOR_REVIEWS if mid_quiz else now,
            urgent=True,
        )


def forget_misses(enrolment: EnrolmentRow) -> None:
    enrolment.misses_on_chapter, enrolment.failed_quizzes = 0, frozenset()
    if enrolment.change is Change.SIMPLER:
        enrolment.change = None
