"""The weekly recap and the evening reminder. Both are put into words when they are sent, or dropped then."""

from datetime import date, datetime, time

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.accounts import Learner
from syllabot.domain.schedule import DAY, moment
from syllabot.storage import outbox
from syllabot.storage.learners import LearnerRow

_EVENING_HOUR = 20
_HOURS_AFTER_A_LATE_LESSON = 2
_LAST_HOUR = 23


async def post_recap(session: AsyncSession, learner: LearnerRow, day: date, now: datetime) -> None:
    """Post the recap of last week, once, ahead of a week's first lesson."""
    monday = day - DAY * day.weekday()
    if (learner.recapped_on or learner.today(learner.joined_at)) < monday:
        learner.recapped_on = day
        recap = notices.WeeklyRecap(monday=monday - 7 * DAY)
        key = f"recap:{learner.id}:{monday}"
        await outbox.post(session, learner.id, learner.address, recap, key=key, due_at=now)


def reminder_time(learner: Learner) -> time | None:
    """The hour of the evening reminder. None when the lesson comes too late in the day for one to follow."""
    hour = max(_EVENING_HOUR, learner.lesson_time.hour + _HOURS_AFTER_A_LATE_LESSON)
    return time(hour) if hour <= _LAST_HOUR else None


async def post_reminder(session: AsyncSession, row: LearnerRow, now: datetime) -> None:
    learner = row.record()
    day, at = learner.today(now), reminder_time(learner)
    if at and (due_at := moment(day, at, learner.zone)) > now and needs_reminder(learner, day, now):
        reminder = notices.Reminder(day=day)
        key = f"reminder:{learner.id}:{day}"
        await outbox.post(session, learner.id, learner.address, reminder, key=key, due_at=due_at)


def needs_reminder(learner: Learner, day: date, now: datetime) -> bool:
    expected = not learner.paused and day == learner.today(now) and day.weekday() not in learner.days_off
    streak = learner.streak_at(now)
    return learner.wants_reminder and expected and streak.length > 0 and streak.last_day < day
