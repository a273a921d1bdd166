"""Telegram's latest updates, kept so that each is answered once."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.channels import ReceivedUpdate
from syllabot.storage.table import Table, upsert


class Received(Table):
    """One of Telegram's latest updates. Its content is kept only until it has been answered."""

    __tablename__ = "inbox"

    key: Mapped[str] = mapped_column(primary_key=True)
    received_at: Mapped[datetime]
    unanswered: Mapped[str | None]
    replays: Mapped[int] = mapped_column(default=0)


async def count_replay(session: AsyncSession, most: int) -> None:
    """Count one more replay of each unanswered update, and give up those that have had `most`."""
    unanswered = update(Received).where(Received.unanswered.is_not(None))
    await session.execute(unanswered.where(Received.replays >= most).values(unanswered=None))
    await session.execute(unanswered.values(replays=Received.replays + 1))


async def all_updates(session: AsyncSession) -> list[ReceivedUpdate]:
    """Every stored update, oldest first."""
    stored = select(Received.key, Received.received_at, Received.unanswered)
    rows = await session.execute(stored.order_by(Received.received_at, Received.key))
    return [ReceivedUpdate(*row) for row in rows]


async def save_updates(session: AsyncSession, updates: Sequence[ReceivedUpdate]) -> None:
    insert = upsert(session, Received)
    await session.execute(
        insert.on_conflict_do_update(index_elements=["key"], set_={"unanswered": insert.excluded.unanswered}),
        [received._asdict() for received in updates],
        execution_options={"render_nulls": True},
    )


async def delete_updates(session: AsyncSession, keys: Sequence[str]) -> None:
    await session.execute(delete(Received).where(Received.key.in_(keys)))
