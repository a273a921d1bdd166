"""Cards that learners have saved."""

from sqlalchemy import (
    UniqueConstraint,
    delete,
    select,
)
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, part_of, upsert


class Bookmark(Table):
    """A saved card. It belongs to the learner whose order it was."""

    __tablename__ = "bookmarks"
    __table_args__ = (UniqueConstraint("sitting_id", "position"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = part_of("sittings", column="sitting_id", index=False)
    position: Mapped[int]


async def saved_positions(session: AsyncSession, order_id: int) -> frozenset[int]:
    return frozenset(await session.scalars(select(Bookmark.position).where(Bookmark.order_id == order_id)))


async def set_bookmark(session: AsyncSession, order_id: int, position: int, *, wanted: bool) -> None:
    card = {"order_id": order_id, "position": position}
    saving = upsert(session, Bookmark).values(card).on_conflict_do_nothing()
    await session.execute(saving if wanted else delete(Bookmark).filter_by(**card))
