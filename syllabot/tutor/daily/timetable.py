"""Each learner's next due time, kept in the database so that a restart loses no schedule."""

from datetime import date, datetime

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY, lead_time, moment, next_lesson_date
from syllabot.domain.pacing import first_study_day
from syllabot.storage.courses import Enrolment
from syllabot.storage.learners import Learner
from syllabot.storage.sittings import (
    PREPARED_AHEAD,
    Sitting,
    SittingState,
    last_lesson_date,
    lost_lessons,
    sittings_of,
)

# Built once, since a tap can run it.
_COURSES_PREPARED = select(Sitting.enrolment_id).where(
    Sitting.learner_id == bindparam("learner_id"), *PREPARED_AHEAD
)


async def reschedule(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Work out when the next lesson is due. One that is prepared for that day moves to the new hour."""
    day = await _next_day_owed(session, learner, now)
    set_next_day(learner, day, now)
    for sitting in await sittings_of(session, learner.id, *PREPARED_AHEAD):
        if sitting.local_date == day:
            move_to(sitting, learner, day, now)
            set_next_day(learner, day + DAY, now)
        else:
            await session.delete(sitting)


async def replan(session: AsyncSession, learner: Learner, now: datetime) -> None:
    """Order a prepared lesson again, after a change to what the learner studies.

    If nothing that it was made from has changed, the same lesson is found and costs nothing.
    """
    set_next_day(learner, await _next_day_owed(session, learner, now), now)
    for sitting in await sittings_of(session, learner.id, *PREPARED_AHEAD):
        await session.delete(sitting)


async def remake(session: AsyncSession, learner: Learner, enrolment: Enrolment, now: datetime) -> None:
    """After a change to one course, which leaves a lesson prepared on another as good as it was."""
    if enrolment.id in await session.scalars(_COURSES_PREPARED, {"learner_id": learner.id}):
        await replan(session, learner, now)


def set_next_day(learner: Learner, day: date | None, now: datetime) -> None:
    """Set the first date for which no lesson has been ordered yet."""
    learner.next_lesson_on = day = day and first_study_day(day, learner.days_off)
    learner.prepare_at = (
        moment(day, learner.lesson_time, learner.zone) - lead_time(learner.id) if day else None
    )
    learner.planned_at = now


def move_to(sitting: Sitting, learner: Learner, day: date, now: datetime) -> None:
    sitting.local_date, sitting.address = day, learner.address
    sitting.send_at = moment(day, learner.lesson_time, learner.zone)
    if sitting.state is SittingState.READY:
        sitting.act_at = sitting.send_at
    elif not sitting.failure:
        sitting.act_at = min(sitting.act_at, now)


async def _next_day_owed(session: AsyncSession, learner: Learner, now: datetime) -> date | None:
    """A day that was owed a lesson stays owed until it has had one, even when its hour has passed."""
    if learner.paused or learner.dormant:
        return None
    today = learner.today(now)
    owed = [sitting.local_date for sitting in await sittings_of(session, learner.id, *PREPARED_AHEAD)]
    owed += [lost.local_date for lost in await lost_lessons(session, learner.id) if lost.local_date == today]
    owed += [learner.next_lesson_on] if learner.next_lesson_on else []
    day = max(today, min([next_lesson_date(now, learner.lesson_time, learner.zone, None), *owed]))
    last = await last_lesson_date(session, learner.id, now)
    return first_study_day(max(day, last + DAY) if last else day, learner.days_off)
