"""Recovering from a system clock that ran ahead and was set back.

Only due times are changed. History keeps its dates, since it may be the present reading that is wrong.
"""

from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.schedule import CLOCK_DRIFT, DAY
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.feeds import Feed
from syllabot.storage.ideas import IdeaDays
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import UNDER_WAY, LessonOrder, Trigger, orders_of
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.storage.sources import OwnSource, Subscription
from syllabot.tutor.schedule.timetable import replan


async def bring_back(session: AsyncSession, learner: LearnerRow, now: datetime) -> None:
    """Make due again all that was planned for this learner at a time that has not come yet."""
    today, ahead = learner.today(now), now + CLOCK_DRIFT
    learner.recapped_on = learner.recapped_on and min(learner.recapped_on, today)
    for asked in await orders_of(session, learner.id, UNDER_WAY, LessonOrder.trigger != Trigger.SCHEDULED):
        asked.local_date, asked.act_at, asked.send_at = today, now, now
    waiting = (Outgoing.learner_id == learner.id, Outgoing.state == Delivery.WAITING)
    followed = select(Subscription.feed_id).join(OwnSource).where(OwnSource.learner_id == learner.id)
    for change in (
        update(EnrolmentRow)
        .where(EnrolmentRow.learner_id == learner.id, EnrolmentRow.last_taught_on > today)
        .values(last_taught_on=today),
        update(Outgoing).where(*waiting, Outgoing.due_at > now + DAY).values(due_at=now, try_at=now),
        update(Outgoing).where(*waiting, Outgoing.try_at > ahead).values(try_at=Outgoing.due_at),
        update(Feed).where(Feed.id.in_(followed), Feed.due_at > ahead).values(due_at=now),
        # With no date, the next push is only worked out afresh.
        update(IdeaDays).where(IdeaDays.learner_id == learner.id).values(due_at=now, next_on=None),
        update(IdeaDays)
        .where(IdeaDays.learner_id == learner.id, IdeaDays.last_sent_on > today)
        .values(last_sent_on=today),
    ):
        await session.execute(change)
    await replan(session, learner, now)
