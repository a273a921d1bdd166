"""What has been spent or reserved on each UTC day."""

from datetime import date
from enum import StrEnum

from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.budget import Spending
from syllabot.storage.table import Table, upsert

EVERYONE = 0


class Unit(StrEnum):
    USD = "usd"
    TOKENS = "tokens"


class Spend(Table):
    __tablename__ = "spending"

    payer: Mapped[int] = mapped_column(primary_key=True)  # a learner's id, or EVERYONE
    day: Mapped[date] = mapped_column(primary_key=True)
    unit: Mapped[Unit] = mapped_column(primary_key=True)
    total: Mapped[float]
    scheduled: Mapped[float]


async def spent(session: AsyncSession, payer: int, day: date, unit: Unit) -> Spending:
    row = await session.get(Spend, (payer, day, unit))
    return Spending(row.total, row.scheduled) if row else Spending()


async def charge(session: AsyncSession, payer: int, day: date, unit: Unit, added: Spending) -> Spending:
    """Add to the day's figures and return them. The row stays locked until the transaction ends."""
    result = await session.execute(
        upsert(session, Spend)
        .values(payer=payer, day=day, unit=unit, total=added.total, scheduled=added.scheduled)
        .on_conflict_do_update(
            index_elements=[Spend.payer, Spend.day, Spend.unit],
            set_={"total": Spend.total + added.total, "scheduled": Spend.scheduled + added.scheduled},
        )
        .returning(Spend.total, Spend.scheduled)
    )
    return Spending(*result.one())
