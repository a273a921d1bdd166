"""Handing a sitting to the outbox at its hour. Only now does its lesson count as taught."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY
from syllabot.domain.course import Level
from syllabot.domain.difficulty import Change, change_made, is_past_the_scale
from syllabot.domain.errors import Insufficient, PolicyBlocked, UnsupportedLanguage
from syllabot.domain.people import Role
from syllabot.storage import outbox
from syllabot.storage.articles import shelve
from syllabot.storage.learners import Learner, locked
from syllabot.storage.lessons import LessonRow, articles_cited, mark_seen, quizzes_of
from syllabot.storage.outbox import Arguments
from syllabot.storage.sittings import Occasion, Sitting, SittingState
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.chapters import finish_chapter
from syllabot.tutor.daily.nudges import post_recap, post_reminder
from syllabot.tutor.study.quizzes import start_round
from syllabot.tutor.study.reviews import add_reviews

Notice = tuple[str, Arguments]

_UNTEACHABLE = (PolicyBlocked.cause, Insufficient.cause, UnsupportedLanguage.cause)
_ROOM_NOTICES = ("room_answers", "room_leaderboard", "room_cards", "room_quiz")


async def release(tutor: Tutor, sitting_id: int) -> None:
    now = tutor.now()
    async with tutor.db.write() as session:
        learner_id = await session.scalar(select(Sitting.learner_id).where(Sitting.id == sitting_id))
        if learner_id is None:
            return
        learner = await locked(session, learner_id)
        sitting = await session.get(Sitting, sitting_id)
        if sitting is None or sitting.state is not SittingState.READY or sitting.act_at > now:
            return
        sitting.state = SittingState.RELEASED
        notices = await _open(session, learner, sitting)
        if sitting.occasion is Occasion.PRINTED:
            return
        asked = sitting.occasion is Occasion.ASKED
        nudged = learner.role is not Role.ROOM
        if nudged and not asked:
            await post_recap(session, learner, sitting.local_date, now)
        for position, (notice, arguments) in enumerate(notices):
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
        if nudged:
            await post_reminder(session, learner, now)


async def _open(session: AsyncSession, learner: Learner, sitting: Sitting) -> list[Notice]:
    if sitting.reviews_only:
        return await _reviews_alone(session, learner, sitting, "reviews")
    sitting.enrolment.last_taught_on = sitting.local_date
    lesson = await session.get(LessonRow, sitting.lesson_id) if sitting.lesson_id else None
    if lesson is None:
        return [_go_without(sitting), *await _reviews_alone(session, learner, sitting, "quiz")]
    await _count_as_taught(session, sitting, lesson)
    opening: list[Notice] = (
        [("made", {"sitting_id": sitting.id})] if sitting.occasion is Occasion.ASKED else []
    )
    lesson_for = _lesson_for_room if learner.role is Role.ROOM else _lesson_for_person
    return opening + await lesson_for(session, learner, sitting, lesson)


async def _count_as_taught(session: AsyncSession, sitting: Sitting, lesson: LessonRow) -> None:
    enrolment, level = sitting.enrolment, Level(lesson.level)
    last, wanted = enrolment.last_level, enrolment.change
    sitting.change = change_made(last, wanted, level, personal=lesson.owner_id is not None)
    if wanted and sitting.change is wanted:
        sitting.past_the_scale, enrolment.change = is_past_the_scale(last, wanted), None
        if wanted is not Change.FEEDBACK:
            enrolment.aim, enrolment.misses_on_chapter = float(level), 0
    enrolment.last_level = level
    if enrolment.is_on(lesson.chapter_title):
        enrolment.lessons_on_chapter += 1
    await mark_seen(session, sitting.learner_id, lesson.marks)
    await shelve(session, sitting.learner_id, await articles_cited(session, lesson.id))


async def _lesson_for_person(
    session: AsyncSession, learner: Learner, sitting: Sitting, lesson: LessonRow
) -> list[Notice]:
    enrolment, portion = sitting.enrolment, learner.size.portion
    # A finished chapter that was opened again gets one lesson, and stays finished whatever the score.
    if enrolment.is_on(lesson.chapter_title) and lesson.chapter_title in enrolment.done:
        finish_chapter(enrolment)
    round_id, quizzes = None, await quizzes_of(session, lesson.id)
    if quizzes:
        helped = sitting.past_the_scale and sitting.change is not Change.HARDER
        round_id = await start_round(session, learner.id, quizzes, sitting.id, one_option_fewer=helped)
    if sitting.occasion is not Occasion.PRINTED:
        share = portion.reviews - max(len(quizzes) - portion.questions, 0)
        round_id = await add_reviews(session, learner, sitting.local_date, share, round_id)
    cards: Notice = ("cards", {"sitting_id": sitting.id})
    return [cards, ("quiz", {"round_id": round_id})] if round_id else [cards]


async def _lesson_for_room(
    session: AsyncSession, room: Learner, sitting: Sitting, lesson: LessonRow
) -> list[Notice]:
    """A study group has no one score to wait for, so it moves on with each lesson."""
    notices: list[Notice] = [(notice, {"sitting_id": sitting.id}) for notice in _ROOM_NOTICES]
    if quizzes := await quizzes_of(session, lesson.id):
        await start_round(session, room.id, quizzes, sitting.id)
    if sitting.enrolment.is_on(lesson.chapter_title):
        finish_chapter(sitting.enrolment)
        if sitting.enrolment.finished:
            notices.append(("course_finished", {"enrolment_id": sitting.enrolment_id}))
            await outbox.post(
                session,
                room.id,
                sitting.address,
                "room_closing",
                {"sitting_id": sitting.id},
                key=f"{sitting.slot}:room_closing",
                due_at=sitting.send_at + DAY,
            )
    return notices


async def _reviews_alone(
    session: AsyncSession, learner: Learner, sitting: Sitting, notice: str
) -> list[Notice]:
    """On a day without a lesson, reviews take the places of its questions too."""
    if learner.role is Role.ROOM or sitting.occasion is Occasion.PRINTED:
        return []
    portion = learner.size.portion
    round_id = await add_reviews(session, learner, sitting.local_date, portion.questions + portion.reviews)
    return [(notice, {"round_id": round_id})] if round_id else []


def _go_without(sitting: Sitting) -> Notice:
    enrolment = sitting.enrolment
    if sitting.failure is None:
        return "course_finished", {"enrolment_id": enrolment.id}
    if enrolment.course is None and sitting.failure in _UNTEACHABLE:
        enrolment.active = False
    elif sitting.failure == Insufficient.cause:
        # A chapter on which nothing ever passes the verifier must not hold the course for good.
        enrolment.lessons_on_chapter += 1
    return "no_lesson", {"sitting_id": sitting.id}
