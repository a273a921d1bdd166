"""Stopping the lessons of a learner who no longer answers, and starting them again."""

from datetime import date, datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.accounts import Role
from syllabot.domain.pacing import SILENT_DAYS, has_fallen_silent
from syllabot.storage import outbox
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import days_reached_after, days_stalled_after
from syllabot.tutor.schedule.timetable import reschedule, set_next_day


async def is_resting(
    session: AsyncSession, learner: LearnerRow, day: date, send_at: datetime, now: datetime
) -> bool:
    """Whether nothing is to be spent on a learner. One who has just fallen silent is told so at `send_at`."""
    if learner.dormant or learner.paused:
        return True
    if not has_fallen_silent(last_seen_on := learner.today(learner.last_seen_at), day):
        return False
    notice: notices.Notice
    if learner.role is Role.GROUP:
        # A group may read in silence, so it rests only when it has had nothing to read.
        if await days_stalled_after(session, learner.id, last_seen_on) < SILENT_DAYS:
            return False
        learner.paused, learner.last_seen_at, notice = True, now, notices.GroupPaused()
    else:
        # Days on which we did not reach them are not their silence.
        reached = await days_reached_after(session, learner.id, last_seen_on)
        if reached < SILENT_DAYS - len(learner.days_off) and await enrolments_of(session, learner.id):
            return False
        learner.dormant, notice = True, notices.Dormant()
    set_next_day(learner, None, now)
    key = f"dormant:{learner.id}:{day}"
    await outbox.post(session, learner.id, learner.address, notice, key=key, due_at=send_at)
    return True


async def wake(session: AsyncSession, learner: LearnerRow, now: datetime) -> None:
    """Start the lessons again for a learner who had fallen silent."""
    if learner.dormant:
        learner.dormant = False
        await reschedule(session, learner, now)
        key = f"woken:{learner.id}:{learner.today(now)}"
        await outbox.post(session, learner.id, learner.address, notices.Woken(), key=key, due_at=now)
