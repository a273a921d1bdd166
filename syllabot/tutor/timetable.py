"""Each learner's next due time, kept in the database so that a restart loses no schedule."""

from datetime import date, datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY, lead_time, moment, next_lesson_date
from syllabot.storage.courses import enrolments_of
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


async def replan(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Start afresh after a change to what, when or where the learner studies.

    A lesson prepared ahead is withdrawn, and made again for the same day.
    """
    withdrawn = await sittings_of(session, learner.id, *_PREPARED_AHEAD)
    for sitting in withdrawn:
        await session.delete(sitting)
    if learner.paused:
        _set_next(learner, None)
        return
    upcoming = next_lesson_date(
        now, learner.lesson_time, learner.zone, await last_lesson_date(session, learner.id)
    )
    owed = [sitting.local_date for sitting in withdrawn]
    if learner.next_lesson_on and learner.prepare_at and learner.prepare_at <= now:
        owed.append(learner.next_lesson_on)
    _set_next(learner, min([upcoming, *owed]))


async def order_next_day(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Order a due learner's lesson. However many days were missed, that is one lesson."""
    day = max(learner.next_lesson_on or date.min, learner.today(now))
    send_at = moment(day, learner.lesson_time, learner.zone)
    _set_next(learner, day + DAY)
    if left_over := await sittings_of(session, learner.id, *_PREPARED_AHEAD):
        for sitting in left_over:
            sitting.local_date, sitting.send_at = day, send_at
            if sitting.state is SittingState.READY:
                sitting.act_at = send_at
        return
    if day <= (await last_lesson_date(session, learner.id) or date.min):
        return
    if enrolment_id := await next_in_turn(session, learner.id):
        sitting = Sitting(
            learner_id=learner.id,
            enrolment_id=enrolment_id,
            occasion=Occasion.SCHEDULED,
            local_date=day,
            act_at=now,
            send_at=send_at,
        )
        sitting.address = learner.address
        session.add(sitting)


async def next_in_turn(session: AsyncSession, learner_id: int) -> int | None:
    """The enrolment that has waited longest for a lesson."""
    unfinished = [
        enrolment for enrolment in await enrolments_of(session, learner_id) if not enrolment.finished
    ]
    return min(unfinished, key=lambda e: e.last_taught_on or date.min).id if unfinished else None


def _set_next(learner: Learner, day: date | None) -> None:
    learner.next_lesson_on = day
    learner.prepare_at = (
        moment(day, learner.lesson_time, learner.zone) - lead_time(learner.id) if day else None
    )
