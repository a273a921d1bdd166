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
    # The part of each that is reserved for calls in flight, and may yet come back.
    RESERVED_USD = "reserved_usd"
    RESERVED_TOKENS = "reserved_tokens"
    QUESTIONS = "questions"  # searched ones, kept here only for an erased account


RESERVED = {Unit.USD: Unit.RESERVED_USD, Unit.TOKENS: Unit.RESERVED_TOKENS}


class Spend(Table):
    __tablename__ = "spending"

    # A learner's id, EVERYONE, or below zero an erased account.
    payer: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    unit: Mapped[Unit] = mapped_column(primary_key=True)
    total: Mapped[float]
    scheduled: Mapped[float]


async def spent(session: AsyncSession, payer: int, day: date, unit: Unit) -> Spending:
    row = await session.get(Spend, (payer, day, unit))
    return Spending(row.total, row.scheduled) if row else Spending()
