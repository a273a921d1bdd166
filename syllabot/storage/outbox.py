"""Messages that the bot owes. A row names a notice; its words are rendered when it is sent."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.people import Address
from syllabot.storage.learners import Addressed
from syllabot.storage.table import Stored, Table, part_of, upsert

Arguments = dict[str, int | str]


class Delivery(StrEnum):
    WAITING = "waiting"
    SENT = "sent"


class Outgoing(Addressed, Table):
    __tablename__ = "outbox"
    __table_args__ = (Index(None, "state", "due_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    learner_id: Mapped[int] = part_of("learners")
    notice: Mapped[str]
    arguments: Mapped[Arguments] = mapped_column(Stored(Arguments))
    slot: Mapped[str | None] = mapped_column(index=True)
    urgent: Mapped[bool]
    state: Mapped[Delivery] = mapped_column(default=Delivery.WAITING)
    due_at: Mapped[datetime]
    message_id: Mapped[str | None]


async def post(
    session: AsyncSession,
    learner_id: int,
    address: Address,
    notice: str,
    arguments: Arguments,
    *,
    key: str,
    due_at: datetime,
    slot: str | None = None,
    urgent: bool = False,
) -> None:
    """Queue a notice, once per `key`. A chat's notices arrive in the order in which they were posted.

    Notices with the same `slot` edit one message. An `urgent` one has a person waiting for it.
    """
    await session.execute(
        upsert(session, Outgoing).on_conflict_do_nothing(),
        [
            {
                "key": key,
                "learner_id": learner_id,
                "notice": notice,
                "arguments": arguments,
                "slot": slot,
                "urgent": urgent,
                "due_at": due_at,
                **address.model_dump(),
            }
        ],
    )
