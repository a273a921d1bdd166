"""The self-improvement cycle: who holds each title, every contest, and what each day cost."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint, delete, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.champions import ChampionState, Contest, ContestResult
from syllabot.domain.learnings import PassRate
from syllabot.domain.skills import Work
from syllabot.storage.runs import RunRow
from syllabot.storage.table import Stored, Table, part_of, upsert

UPKEEP = ""  # in place of a cycle's language


class WorkRow(Table):
    """A champion, former champion or challenger. A trigger lets it go only with its topic, on /forget."""

    __tablename__ = "works"

    id: Mapped[int] = mapped_column(primary_key=True)
    skill: Mapped[str]
    language: Mapped[str]
    topic_id: Mapped[int] = part_of("topics")
    body: Mapped[Work] = mapped_column(Stored(Work))
    crowned_on: Mapped[date | None]


class StandingRow(Table):
    __tablename__ = "standings"

    skill: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[ChampionState] = mapped_column(Stored(ChampionState))


class ContestRow(Table):
    __tablename__ = "contests"
    __table_args__ = (Index(None, "skill", "language"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    skill: Mapped[str]
    language: Mapped[str]
    held_on: Mapped[date]
    run_id: Mapped[str]
    challenger_id: Mapped[int] = part_of("works")
    holder_id: Mapped[int] = part_of("works")
    result: Mapped[ContestResult] = mapped_column(index=True)
    body: Mapped[Contest] = mapped_column(Stored(Contest))


class RunTopic(Table):
    """A topic that a contest's run wrote about. The run has no learner to be erased with."""

    __tablename__ = "run_topics"

    topic_id: Mapped[int] = part_of("topics", primary_key=True)
    run_id: Mapped[str] = part_of("runs", primary_key=True)
    __table_args__ = (Index(None, "run_id"),)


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
    blank = {"skill": skill, "language": language, "body": ChampionState()}
    await session.execute(upsert(session, StandingRow).values(blank).on_conflict_do_nothing())
    return await session.get_one(StandingRow, (skill, language), with_for_update=True)


async def erase_contests(session: AsyncSession, topic_ids: Sequence[int]) -> None:
    """Before topics are erased: their works and contests will follow them, but runs and titles would not."""
    runs = select(RunTopic.run_id).where(RunTopic.topic_id.in_(topic_ids))
    await session.execute(delete(RunRow).where(RunRow.id.in_(runs)))
    doomed = set(await session.scalars(select(WorkRow.id).where(WorkRow.topic_id.in_(topic_ids))))
    for row in await session.scalars(select(StandingRow).with_for_update()) if doomed else ():
        if row.body.champion in doomed:
            row.body = row.body.vacated()


async def installed_on(session: AsyncSession, today: date) -> date:
    return await session.scalar(select(func.min(Cycle.day))) or today
