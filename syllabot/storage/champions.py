"""The self-improvement cycle: who holds each title, every contest, and what each day cost."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.champions import Contest, Result, Standing
from syllabot.domain.learnings import PassRate
from syllabot.domain.skills import Work
from syllabot.storage.table import Stored, Table, upsert


class WorkRow(Table):
    """A champion or a challenger. A former champion is archived here; a trigger forbids deleting any."""

    __tablename__ = "works"

    id: Mapped[int] = mapped_column(primary_key=True)
    skill: Mapped[str]
    language: Mapped[str]
    body: Mapped[Work] = mapped_column(Stored(Work))
    crowned_on: Mapped[date | None]


class StandingRow(Table):
    __tablename__ = "standings"

    skill: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[Standing] = mapped_column(Stored(Standing))


class ContestRow(Table):
    __tablename__ = "contests"
    __table_args__ = (Index(None, "skill", "language"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    skill: Mapped[str]
    language: Mapped[str]
    held_on: Mapped[date]
    run_id: Mapped[str]
    challenger_id: Mapped[int]
    holder_id: Mapped[int]
    result: Mapped[Result] = mapped_column(index=True)
    body: Mapped[Contest] = mapped_column(Stored(Contest))


class DraftedAxes(Table):
    __tablename__ = "drafted_axes"

    skill: Mapped[str] = mapped_column(primary_key=True)
    axes: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))


class Calibration(Table):
    __tablename__ = "calibrations"

    judge: Mapped[str] = mapped_column(primary_key=True)
    passed: Mapped[bool]
    taken_on: Mapped[date]


class Cycle(Table):
    """A day's contests in one language, or with no language that day's upkeep."""

    __tablename__ = "cycles"
    __table_args__ = (UniqueConstraint("day", "language"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date]
    language: Mapped[str]
    started_at: Mapped[datetime]
    finished: Mapped[bool] = mapped_column(default=False)
    usd: Mapped[float] = mapped_column(default=0.0)
    tokens: Mapped[int] = mapped_column(default=0)  # of models with no price
    pass_rates: Mapped[tuple[PassRate, ...]] = mapped_column(Stored(tuple[PassRate, ...]), default=())


async def locked_standing(session: AsyncSession, skill: str, language: str) -> StandingRow:
    blank = {"skill": skill, "language": language, "body": Standing()}
    await session.execute(upsert(session, StandingRow).values(blank).on_conflict_do_nothing())
    return await session.get_one(StandingRow, (skill, language), with_for_update=True)


async def installed_on(session: AsyncSession, today: date) -> date:
    return await session.scalar(select(func.min(Cycle.day))) or today
