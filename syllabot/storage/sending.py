"""The sender's queries on the outbox: finding what is due, claiming it, and storing the result."""

from collections.abc import Collection
from datetime import datetime
from functools import cache

from sqlalchemy import Integer, Select, bindparam, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.channels import Delivery, QueuedNotice, SendResult
from syllabot.platforms import Platform
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.outbox import Outgoing
from syllabot.storage.table import record_of

_UNFINISHED = (Delivery.WAITING, Delivery.SENDING)


@cache
def _line() -> Select[Outgoing]:
    """Built once, since the sender asks after every message."""
    earlier = Outgoing.__table__.alias().c
    set_aside = bindparam("set_aside", type_=Integer, expanding=True)
    held_up = exists().where(
        earlier.platform == Outgoing.platform,
        earlier.chat_id == Outgoing.chat_id,
        earlier.state.in_(_UNFINISHED),
        earlier.id < Outgoing.id,
        earlier.id.not_in(set_aside),
        earlier.due_at <= bindparam("now"),
    )
    ready = select(Outgoing).where(
        Outgoing.state == Delivery.WAITING,
        Outgoing.platform == bindparam("platform"),
        Outgoing.urgent == bindparam("urgent"),
        Outgoing.try_at <= bindparam("now"),
        Outgoing.chat_id.not_in(bindparam("busy", expanding=True)),
        Outgoing.id.not_in(set_aside),
        ~held_up,
    )
    return ready.order_by(Outgoing.try_at, Outgoing.id).limit(bindparam("limit"))


async def next_in_line(
    session: AsyncSession,
    platform: Platform,
    now: datetime,
    *,
    urgent: bool,
    busy: Collection[str],
    set_aside: Collection[int],
    limit: int,
) -> list[QueuedNotice]:
    """Each chat's first notice, if it may be tried now. `busy` chats and notices `set_aside` are ignored."""
    values = {"platform": platform, "now": now, "urgent": urgent, "limit": limit}
    rows = await session.scalars(_line(), values | {"busy": list(busy), "set_aside": list(set_aside)})
    return [record_of(row, QueuedNotice) for row in rows]


async def in_slot(session: AsyncSession, slot: str, chat_id: str) -> list[QueuedNotice]:
    """The notices that edit one message, oldest first."""
    shared = select(Outgoing).where(Outgoing.slot == slot, Outgoing.chat_id == chat_id)
    return [record_of(row, QueuedNotice) for row in await session.scalars(shared.order_by(Outgoing.id))]


async def claim(session: AsyncSession, queued: QueuedNotice) -> bool:
    """Mark a notice as being sent, unless it has changed since it was read. Of several who try, one succeeds."""
    unchanged = (Outgoing.id == queued.id, Outgoing.state == Delivery.WAITING, Outgoing.tries == queued.tries)
    taking = update(Outgoing).where(*unchanged).values(state=Delivery.SENDING, tries=queued.tries + 1)
    return await session.scalar(taking.returning(Outgoing.id)) is not None


async def save_result(session: AsyncSession, queued: QueuedNotice, result: SendResult) -> None:
    """Store a try's result, unless somebody else has changed the notice meanwhile."""
    unchanged = update(Outgoing).where(
        Outgoing.id == queued.id,
        Outgoing.state == (Delivery.SENDING if result.claimed else Delivery.WAITING),
        Outgoing.tries == queued.tries + result.claimed,
    )
    await session.execute(
        unchanged.values(
            state=result.state,
            tries=queued.tries + 1,
            try_at=result.retry_at,
            unconfirmed=result.unconfirmed,
            failure=result.failure,
            finished_at=None if result.state in _UNFINISHED else result.at,
            message_id=result.message_id,
        )
    )


async def save_arrival(session: AsyncSession, order_id: int, now: datetime) -> None:
    """Set an order's time of delivery and nothing else, without reading the order."""
    undelivered = update(LessonOrder).where(LessonOrder.id == order_id, LessonOrder.delivered_at.is_(None))
    await session.execute(undelivered.values(delivered_at=now))


async def requeue_in_flight(session: AsyncSession, platform: Platform) -> None:
    """Put back what was being sent when the platform's last sender stopped."""
    in_flight = update(Outgoing).where(Outgoing.state == Delivery.SENDING, Outgoing.platform == platform)
    await session.execute(
        in_flight.values(state=Delivery.WAITING, unconfirmed=Outgoing.unconfirmed + 1, failure="interrupted")
    )
