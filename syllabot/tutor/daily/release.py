"""Handing a sitting to the outbox at its hour, with its lesson or with the reason why there is none."""

from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.course import Level
from syllabot.domain.difficulty import Change, change_made, is_past_the_scale
from syllabot.domain.errors import Insufficient, PolicyBlocked, UnsupportedLanguage
from syllabot.domain.lesson import NO_MATERIAL
from syllabot.domain.people import Role
from syllabot.storage import outbox
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import Learner, locked_own
from syllabot.storage.lessons import LessonRow, quizzes_of
from syllabot.storage.outbox import Arguments
from syllabot.storage.sittings import Occasion, Sitting, SittingState
from syllabot.tutor.context import Tutor
from syllabot.tutor.daily.delivery import mark_delivered
from syllabot.tutor.daily.nudges import post_recap, post_reminder
from syllabot.tutor.daily.timetable import reschedule, set_next_day
from syllabot.tutor.study.quizzes import start_round
from syllabot.tutor.study.reviews import add_reviews

Notice = tuple[str, Arguments]

_UNTEACHABLE = (PolicyBlocked.cause, UnsupportedLanguage.cause, *NO_MATERIAL)
_ROOM_NOTICES = ("room_answers", "room_leaderboard", "room_cards", "room_quiz")
# The day's own message, whose arrival is the sitting's.
_DELIVERING = ("cards", "room_cards", "no_lesson", "course_finished", "reviews")


async def release(tutor: Tutor, sitting_id: int) -> None:
    now = tutor.now()
    async with tutor.db.write() as session:
        sitting = await locked_own(session, Sitting, sitting_id)
        if sitting is None or sitting.state is not SittingState.READY or sitting.act_at > now:
            return
        learner = await session.get_one(Learner, sitting.learner_id)
        sitting.state, sitting.act_at = SittingState.RELEASED, now
        lesson = await session.get(LessonRow, sitting.lesson_id) if sitting.lesson_id else None
        if sitting.reviews_only:
            notices = await _reviews_alone(session, learner, sitting, "reviews")
        elif lesson:
            notices = await _open_lesson(session, learner, sitting, lesson)
        else:
            notices = await _go_without(session, learner, sitting, now)
        if sitting.occasion is Occasion.PRINTED or not notices:
            await mark_delivered(session, sitting_id, now)
        if sitting.occasion is not Occasion.PRINTED:
            await _post(session, learner, sitting, notices, now)
        if sitting.occasion is not Occasion.SCHEDULED:
            await reschedule(session, learner, now)


async def tell_of_delay(session: AsyncSession, sitting: Sitting, now: datetime) -> None:
    """Give the reason and the day's reviews, once, for a lesson that is late and will be tried again."""
    learner = await session.get_one(Learner, sitting.learner_id)
    reviews = await _reviews_alone(session, learner, sitting, "reviews")
    await _post(session, learner, sitting, [("no_lesson", {"sitting_id": sitting.id}), *reviews], now)


async def _post(
    session: AsyncSession, learner: Learner, sitting: Sitting, notices: list[Notice], now: datetime
) -> None:
    asked, nudged = sitting.occasion is Occasion.ASKED, learner.role is not Role.ROOM
    if nudged and not asked:
        await post_recap(session, learner, sitting.local_date, now)
    for position, (notice, arguments) in enumerate(notices):
        delivers = sitting.state is SittingState.RELEASED and notice in _DELIVERING
        await outbox.post(
            session,
            learner.id,
            sitting.address,
            notice,
            arguments,
            key=sitting.key_of(notice),
            slot=sitting.slot if asked and position == 0 else None,
            due_at=now,
            urgent=asked,
            delivers=sitting.id if delivers else None,
        )
    if nudged:
        await post_reminder(session, learner, now)


async def _open_lesson(
    session: AsyncSession, learner: Learner, sitting: Sitting, lesson: LessonRow
) -> list[Notice]:
    enrolment, about = sitting.enrolment, dict[str, int | str](sitting_id=sitting.id)
    enrolment.stalled = False
    last, wanted = enrolment.last_level, enrolment.change
    sitting.change = change_made(last, wanted, Level(lesson.level), personal=lesson.owner_id is not None)
    sitting.past_the_scale = sitting.change is wanted and is_past_the_scale(last, wanted)
    opening: list[Notice] = [("made", about)] if sitting.occasion is Occasion.ASKED else []
    in_group = learner.role is Role.ROOM
    round_id, quizzes = None, await quizzes_of(session, lesson.id)
    if quizzes:
        helped = sitting.past_the_scale and sitting.change is not Change.HARDER and not in_group
        round_id = await start_round(session, learner.id, quizzes, sitting.id, one_option_fewer=helped)
    if in_group:
        return [*opening, *((notice, about) for notice in _ROOM_NOTICES)]
    if sitting.occasion is not Occasion.PRINTED:
        portion = learner.size.portion
        share = portion.reviews - max(len(quizzes) - portion.questions, 0)
        round_id = await add_reviews(session, learner, sitting.local_date, share, round_id)
    quiz: list[Notice] = [("quiz", {"round_id": round_id})] if round_id else []
    return [*opening, ("cards", about), *quiz]


async def _go_without(
    session: AsyncSession, learner: Learner, sitting: Sitting, now: datetime
) -> list[Notice]:
    enrolment = sitting.enrolment
    if sitting.failure is None:
        finished: Notice = ("course_finished", {"enrolment_id": enrolment.id})
        return [finished, *await _reviews_alone(session, learner, sitting, "quiz")]
    reason: Notice = ("no_lesson", {"sitting_id": sitting.id})
    enrolment.last_taught_on = sitting.local_date  # it has had its turn
    if enrolment.course is None:
        enrolment.active &= sitting.failure not in _UNTEACHABLE
    elif sitting.failure in NO_MATERIAL and not enrolment.finished:
        enrolment.stalled = True
        if enrolment.lessons_on_chapter and sitting.failure == Insufficient.cause:
            # A chapter that has been taught does not wait for good for a second lesson to pass the verifier.
            enrolment.lessons_on_chapter += 1
        others = (e.has_more and not e.stalled for e in await enrolments_of(session, learner.id))
        if sitting.occasion is Occasion.SCHEDULED and any(others):
            set_next_day(learner, sitting.local_date, now)
            return [reason]
    return [reason, *await _reviews_alone(session, learner, sitting, "quiz")]


async def _reviews_alone(
    session: AsyncSession, learner: Learner, sitting: Sitting, notice: str
) -> list[Notice]:
    """On a day without a lesson, reviews take the places of its questions too."""
    if learner.role is Role.ROOM or sitting.occasion is Occasion.PRINTED:
        return []
    if await outbox.was_posted(session, sitting.key_of("reviews")):
        return []
    portion = learner.size.portion
    round_id = await add_reviews(session, learner, sitting.local_date, portion.questions + portion.reviews)
    return [(notice, {"round_id": round_id})] if round_id else []
