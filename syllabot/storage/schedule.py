"""Finding the learners who are due, and moving due times that a wrong clock set."""

from collections.abc import Collection
from datetime import date, datetime

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.channels import Delivery
from syllabot.domain.schedule import CLOCK_DRIFT, DAY
from syllabot.platforms import Platform
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.feeds import Feed
from syllabot.storage.learners import LearnerRow
from syllabot.storage.outbox import Outgoing
from syllabot.storage.sources import Subscription, UserSourceRow


async def learners_to_plan(
    session: AsyncSession, platforms: Collection[Platform], now: datetime
) -> list[int]:
    """Those whose next lesson is to be prepared, then those who were last planned for by a clock that ran ahead."""
    ours = select(LearnerRow.id).where(LearnerRow.platform.in_(platforms))
    due = await session.scalars(ours.where(LearnerRow.prepare_at <= now).order_by(LearnerRow.prepare_at))
    ahead = await session.scalars(ours.where(LearnerRow.planned_at > now + CLOCK_DRIFT))
    return list(dict.fromkeys([*due, *ahead]))


async def move_back_from_the_future(
    session: AsyncSession, learner_id: int, today: date, now: datetime
) -> None:
    """Move a learner's waiting notices and feeds, and the dates by which their courses take turns."""
    taught_later = (EnrolmentRow.learner_id == learner_id, EnrolmentRow.last_taught_on > today)
    await session.execute(update(EnrolmentRow).where(*taught_later).values(last_taught_on=today))
    waiting = update(Outgoing).where(Outgoing.learner_id == learner_id, Outgoing.state == Delivery.WAITING)
    await session.execute(waiting.where(Outgoing.due_at > now + DAY).values(due_at=now, try_at=now))
    await session.execute(waiting.where(Outgoing.try_at > now + CLOCK_DRIFT).values(try_at=Outgoing.due_at))
    followed = select(Subscription.feed_id).join(UserSourceRow).where(UserSourceRow.learner_id == learner_id)
    await session.execute(
        update(Feed).where(Feed.id.in_(followed), Feed.due_at > now + CLOCK_DRIFT).values(due_at=now)
    )
