"""Each learner's next due time, kept in the database so that a restart loses no schedule."""

from datetime import date, datetime

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY, lead_time, moment, next_lesson_date
from syllabot.domain.pacing import first_study_day, has_fallen_silent
from syllabot.domain.people import Role
from syllabot.storage import outbox
from syllabot.storage.courses import Enrolment, enrolments_of
from syllabot.storage.learners import Learner
from syllabot.storage.sittings import (
    UNDER_WAY,
    Occasion,
    Sitting,
    SittingState,
    last_lesson_date,
    sittings_of,
)

_PREPARED_AHEAD = (UNDER_WAY, Sitting.occasion == Occasion.SCHEDULED)
# Built once, since a tap can run it.
_COURSES_PREPARED = select(Sitting.enrolment_id).where(
    Sitting.learner_id == bindparam("learner_id"), *_PREPARED_AHEAD
)


async def replan(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Start afresh after a change to what, when or where the learner studies.

    A lesson prepared ahead is withdrawn, and made again for the same day.
    """
    withdrawn = await sittings_of(session, learner.id, *_PREPARED_AHEAD)
    for sitting in withdrawn:
        await session.delete(sitting)
    if learner.paused or learner.dormant:
        _set_next(learner, None)
        return
    upcoming = next_lesson_date(
        now, learner.lesson_time, learner.zone, await last_lesson_date(session, learner.id)
    )
    owed = [sitting.local_date for sitting in withdrawn]
    if learner.next_lesson_on and learner.prepare_at and learner.prepare_at <= now:
        owed.append(learner.next_lesson_on)
    _set_next(learner, min([upcoming, *owed]))


async def remake(session: AsyncSession, learner: Learner, enrolment: Enrolment, now: datetime) -> None:
    """After a change to one course, which leaves a lesson prepared on another as good as it was."""
    if enrolment.id in await session.scalars(_COURSES_PREPARED, {"learner_id": learner.id}):
        await replan(session, learner, now)


async def rests(session: AsyncSession, learner: Learner, day: date, send_at: datetime) -> bool:
    """Ask before spending on someone unasked. One who has fallen silent is told so, once, at `send_at`."""
    last_seen_on = learner.today(learner.last_seen_at)
    if not learner.dormant and learner.role is not Role.ROOM and has_fallen_silent(last_seen_on, day):
        learner.dormant = True
        _set_next(learner, None)
        key = f"dormant:{learner.id}:{day}"
        await outbox.post(session, learner.id, learner.address, "dormant", {}, key=key, due_at=send_at)
    return learner.dormant


async def wake(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Any word from a learner who had fallen silent starts their lessons again."""
    if learner.dormant:
        learner.dormant = False
        await replan(session, learner, now)
        key = f"woken:{learner.id}:{learner.today(now)}"
        await outbox.post(session, learner.id, learner.address, "woken", {}, key=key, due_at=now)


async def order_next_day(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Order a due learner's lesson. However many days were missed, that is one lesson."""
    day = max(learner.next_lesson_on or date.min, learner.today(now))
    send_at = moment(day, learner.lesson_time, learner.zone)
    _set_next(learner, day + DAY)
    if day.weekday() in learner.days_off:
        return
    if left_over := await sittings_of(session, learner.id, *_PREPARED_AHEAD):
        for sitting in left_over:
            sitting.local_date, sitting.send_at = day, send_at
            if sitting.state is SittingState.READY:
                sitting.act_at = send_at
        return
    if day <= (await last_lesson_date(session, learner.id) or date.min):
        return
    followed = await enrolments_of(session, learner.id)
    in_turn = next_in_turn(followed)
    if not followed or (learner.role is Role.ROOM and in_turn is None):
        return
    if await rests(session, learner, day, send_at):
        return
    sitting = Sitting(
        learner_id=learner.id,
        enrolment_id=(in_turn or followed[0]).id,
        occasion=Occasion.SCHEDULED,
        reviews_only=in_turn is None,
        local_date=day,
        act_at=now,
        send_at=send_at,
    )
    sitting.address = learner.address
    session.add(sitting)


def next_in_turn(followed: list[Enrolment]) -> Enrolment | None:
    """The enrolment that has waited longest for a lesson."""
    waiting = (enrolment for enrolment in followed if enrolment.has_more)
    return min(waiting, key=lambda enrolment: enrolment.last_taught_on or date.min, default=None)


def _set_next(learner: Learner, day: date | None) -> None:
    learner.next_lesson_on = day = day and first_study_day(day, learner.days_off)
    learner.prepare_at = (
        moment(day, learner.lesson_time, learner.zone) - lead_time(learner.id) if day else None
    )
