"""What has been spent or reserved on each UTC day."""

from datetime import date
from enum import StrEnum

from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.budget import Spending
from syllabot.storage.table import Table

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
