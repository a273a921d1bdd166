"""Messages that the bot owes. A row names a notice; its words are rendered when it is sent."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from functools import cache

from sqlalchemy import Index, Select, bindparam, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.accounts import Address, Platform
from syllabot.domain.notices import Notice
from syllabot.storage.database import POSTED
from syllabot.storage.learners import Addressed
from syllabot.storage.table import Stored, Table, part_of, upsert

Arguments = dict[str, int | str]


class Delivery(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"
    SENT = "sent"
    SKIPPED = "skipped"  # outdated by a later notice, or nothing was left to say
    UNKNOWN = "unknown"  # sent twice, and confirmed neither time
    FAILED = "failed"


class Outgoing(Addressed, Table):
    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "state", "platform", "urgent", "try_at", "id"),
        Index(None, "platform", "chat_id", "state"),
        Index(None, "state", "finished_at", "platform"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    learner_id: Mapped[int] = part_of("learners")
    notice: Mapped[str]  # its `Notice.kind`
    arguments: Mapped[Arguments] = mapped_column(Stored(Arguments))
    slot: Mapped[str | None] = mapped_column(index=True)
    replaces: Mapped[str | None]
    delivers: Mapped[int | None] = mapped_column(index=True)  # the order that has arrived when this has
    urgent: Mapped[bool]
    state: Mapped[Delivery] = mapped_column(default=Delivery.WAITING)
    due_at: Mapped[datetime]
    try_at: Mapped[datetime]  # later than `due_at` after a failure, or when the platform asks for a wait
    tries: Mapped[int] = mapped_column(default=0)
    unconfirmed: Mapped[int] = mapped_column(default=0)  # sends that may or may not have arrived
    failure: Mapped[str | None]  # the latest, kept even if a later try succeeds
    finished_at: Mapped[datetime | None]
    message_id: Mapped[str | None]  # several, with spaces between, if the notice was split


async def post(
    session: AsyncSession,
    learner_id: int,
    address: Address,
    notice: Notice,
    *,
    key: str,
    due_at: datetime,
    slot: str | None = None,
    replaces: str | None = None,
    urgent: bool = False,
    delivers: int | None = None,
) -> None:
    """Queue a notice, once per `key`. A chat's notices arrive in the order in which they were posted.

    Notices with the same `slot` edit one message, and one that `replaces` a message id edits that.
    An `urgent` one has a person waiting for it.
    """
    session.info[POSTED] = True
    await session.execute(
        upsert(session, Outgoing).on_conflict_do_nothing(),
        [
            {
                "key": key,
                "learner_id": learner_id,
                "notice": notice.kind,
                "arguments": notice.model_dump(mode="json"),
                "slot": slot,
                "replaces": replaces,
                "urgent": urgent,
                "delivers": delivers,
                "due_at": due_at,
                "try_at": due_at,
                **address.model_dump(),
            }
        ],
    )


async def was_posted(session: AsyncSession, key: str) -> bool:
    return bool(await session.scalar(select(exists().where(Outgoing.key == key))))


@cache
def _line() -> Select[Outgoing]:
    """Built once, since the sender asks after every message."""
    earlier = Outgoing.__table__.alias().c
    held_up = exists().where(
        earlier.platform == Outgoing.platform,
        earlier.chat_id == Outgoing.chat_id,
        earlier.state.in_((Delivery.WAITING, Delivery.SENDING)),
        earlier.id < Outgoing.id,
        earlier.due_at <= bindparam("now"),
    )
    ready = select(Outgoing).where(
        Outgoing.state == Delivery.WAITING,
        Outgoing.platform == bindparam("platform"),
        Outgoing.urgent == bindparam("urgent"),
        Outgoing.try_at <= bindparam("now"),
        Outgoing.chat_id.not_in(bindparam("but", expanding=True)),
        ~held_up,
    )
    return ready.order_by(Outgoing.try_at, Outgoing.id).limit(bindparam("limit"))


async def next_in_line(
    session: AsyncSession, platform: Platform, now: datetime, *, urgent: bool, but: list[str], limit: int
) -> Sequence[Outgoing]:
    """The first notice that each chat is owed, if it may be tried now, for all chats `but` some."""
    values = {"platform": platform, "now": now, "urgent": urgent, "but": but, "limit": limit}
    return (await session.scalars(_line(), values)).all()


async def in_slot(session: AsyncSession, row: Outgoing) -> Sequence[Outgoing]:
    """The notices that share a message with `row`, itself included, oldest first."""
    if row.slot is None:
        return [row]
    shared = select(Outgoing).where(Outgoing.slot == row.slot, Outgoing.chat_id == row.chat_id)
    return (await session.scalars(shared.order_by(Outgoing.id))).all()


async def claim(session: AsyncSession, row: Outgoing) -> bool:
    """Take a notice as it was read. Of several processes that try, one succeeds."""
    unchanged = (Outgoing.id == row.id, Outgoing.state == Delivery.WAITING, Outgoing.tries == row.tries)
    taking = update(Outgoing).where(*unchanged).values(state=Delivery.SENDING, tries=row.tries + 1)
    return await session.scalar(taking.returning(Outgoing.id)) is not None


async def recover(session: AsyncSession, platform: Platform) -> None:
    """Put back what was in flight when the platform's last sender stopped."""
    in_flight = update(Outgoing).where(Outgoing.state == Delivery.SENDING, Outgoing.platform == platform)
    await session.execute(
        in_flight.values(state=Delivery.WAITING, unconfirmed=Outgoing.unconfirmed + 1, failure="interrupted")
    )
