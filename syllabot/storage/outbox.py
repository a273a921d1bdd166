"""The outbox: messages waiting to be sent. A row names a notice, whose words are rendered when it is sent."""

from datetime import datetime

from sqlalchemy import Index, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.accounts import Address
from syllabot.domain.channels import Delivery
from syllabot.domain.notices import Notice
from syllabot.storage.database import POSTED
from syllabot.storage.learners import Addressed
from syllabot.storage.table import Stored, Table, part_of, upsert

Arguments = dict[str, int | str]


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
    delivers: Mapped[int | None] = mapped_column(index=True)  # the lesson order that this notice delivers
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


async def bring_forward(session: AsyncSession, learner_id: int, kind: str, now: datetime) -> None:
    """Make a learner's notices of one kind due now, if they were posted for later."""
    held = (Outgoing.learner_id == learner_id, Outgoing.notice == kind, Outgoing.due_at > now)
    if await session.scalar(
        update(Outgoing).where(*held).values(due_at=now, try_at=now).returning(Outgoing.id)
    ):
        session.info[POSTED] = True


async def was_posted(session: AsyncSession, key: str) -> bool:
    return bool(await session.scalar(select(exists().where(Outgoing.key == key))))
