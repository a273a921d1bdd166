"""Handing a sitting to the outbox at its hour. Only now does its lesson count as taught."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.errors import Insufficient, PolicyBlocked, UnsupportedLanguage
from syllabot.storage import outbox
from syllabot.storage.articles import shelve
from syllabot.storage.learners import locked
from syllabot.storage.lessons import LessonRow, mark_seen, quizzes_of
from syllabot.storage.outbox import Arguments
from syllabot.storage.sittings import Occasion, Sitting, SittingState
from syllabot.tutor.context import Tutor
from syllabot.tutor.quizzes import start_round

Notice = tuple[str, Arguments]

_UNTEACHABLE = (PolicyBlocked.cause, Insufficient.cause, UnsupportedLanguage.cause)


async def release(tutor: Tutor, sitting_id: int) -> None:
    now = tutor.now()
    async with tutor.db.write() as session:
        learner_id = await session.scalar(select(Sitting.learner_id).where(Sitting.id == sitting_id))
        if learner_id is None:
            return
        await locked(session, learner_id)
        sitting = await session.get(Sitting, sitting_id)
        if sitting is None or sitting.state is not SittingState.READY or sitting.act_at > now:
            return
        sitting.state = SittingState.RELEASED
        sitting.enrolment.last_taught_on = sitting.local_date
        lesson = await session.get(LessonRow, sitting.lesson_id) if sitting.lesson_id else None
        notices = await _teach(session, sitting, lesson) if lesson else [_go_without(sitting)]
        asked = sitting.occasion is Occasion.ASKED
        for position, (notice, arguments) in enumerate(
            notices if sitting.occasion is not Occasion.PRINTED else ()
        ):
            await outbox.post(
                session,
                learner_id,
                sitting.address,
                notice,
                arguments,
                key=f"{sitting.slot}:{notice}",
                slot=sitting.slot if asked and position == 0 else None,
                due_at=now,
                urgent=asked,
            )
    tutor.posted.set()


async def _teach(session: AsyncSession, sitting: Sitting, lesson: LessonRow) -> list[Notice]:
    enrolment = sitting.enrolment
    if enrolment.chapter == lesson.chapter:
        enrolment.lessons_on_chapter += 1
    sitting.change, enrolment.change = enrolment.change, None
    await mark_seen(session, sitting.learner_id, lesson.marks)
    await shelve(session, sitting.learner_id, lesson.article_ids)
    notices: list[Notice] = [("cards", {"sitting_id": sitting.id})]
    if sitting.occasion is Occasion.ASKED:
        notices.insert(0, ("made", {"sitting_id": sitting.id}))
    if quizzes := await quizzes_of(session, lesson.id):
        notices.append(
            ("quiz", {"round_id": await start_round(session, sitting.learner_id, quizzes, sitting.id)})
        )
    return notices


def _go_without(sitting: Sitting) -> Notice:
    enrolment = sitting.enrolment
    if sitting.failure is None:
        return "course_finished", {"enrolment_id": enrolment.id}
    if enrolment.topic.course is None and sitting.failure in _UNTEACHABLE:
        enrolment.active = False
    elif sitting.failure == Insufficient.cause:
        # A chapter on which nothing ever passes the verifier must not hold the course for good.
        enrolment.lessons_on_chapter += 1
    return "no_lesson", {"sitting_id": sitting.id}
