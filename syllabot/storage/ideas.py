"""Requests for ideas, the ideas that each learner has been offered, and the days on which they want more."""

from datetime import date, datetime

from sqlalchemy import ColumnElement, Index, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.ideas import Gap, Idea, Wish
from syllabot.domain.schedule import Trigger
from syllabot.storage.learners import Addressed
from syllabot.storage.table import Stored, Table, part_of


class IdeaOrder(Addressed, Table):
    __tablename__ = "idea_orders"
    __table_args__ = (Index(None, "finished", "platform"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners")
    trigger: Mapped[Trigger] = mapped_column("occasion")
    wish: Mapped[Wish] = mapped_column(Stored(Wish))
    run_id: Mapped[str]
    quota_date: Mapped[date | None]  # the day it was counted against, unless it was free
    finished: Mapped[bool] = mapped_column(default=False)
    failure: Mapped[str | None]
    gaps: Mapped[tuple[Gap, ...]] = mapped_column(Stored(tuple[Gap, ...]), default=())


class IdeaRow(Table):
    __tablename__ = "ideas"

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners")
    order_id: Mapped[int] = part_of("idea_orders")
    body: Mapped[Idea] = mapped_column(Stored(Idea))
    saved: Mapped[bool] = mapped_column(default=False)


class IdeaDays(Table):
    __tablename__ = "idea_days"

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    weekdays: Mapped[frozenset[int]] = mapped_column(Stored(frozenset[int]))  # Monday is 0
    last_sent_on: Mapped[date | None]
    next_on: Mapped[date | None]
    due_at: Mapped[datetime | None] = mapped_column(index=True)


async def ideas_of(session: AsyncSession, learner_id: int, *conditions: ColumnElement[bool]) -> list[IdeaRow]:
    """Oldest first."""
    theirs = select(IdeaRow).where(IdeaRow.learner_id == learner_id, *conditions)
    return list(await session.scalars(theirs.order_by(IdeaRow.id)))
