"""Runs and their steps: the stored trace of all work that calls a model or a source."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Index, func, select, text, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column, validates

from syllabot.domain.runs import DataSource, RunStatus, Step
from syllabot.storage.table import Stored, Table, part_of

_INTERRUPTED_READ = 100  # a week of tries


class RunRow(Table):
    __tablename__ = "runs"
    __table_args__ = (Index(None, "status", "started_at", "kind"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject: Mapped[str]
    learner_id: Mapped[int | None] = part_of("learners")
    status: Mapped[RunStatus] = mapped_column(default=RunStatus.RUNNING)
    error: Mapped[str | None]
    started_at: Mapped[datetime] = mapped_column(index=True)
    seconds: Mapped[float] = mapped_column(default=0.0)
    exported: Mapped[bool] = mapped_column(default=False)  # to OpenTelemetry


class StepRow(Table):
    __tablename__ = "steps"
    __table_args__ = (
        Index(None, "name", "at"),
        Index(None, "at", sqlite_where=text("needs_operator = 1"), postgresql_where=text("needs_operator")),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = part_of("runs")
    # Copied out of `body` so that reports can add them up in SQL.
    name: Mapped[str]
    ok: Mapped[bool]
    usd: Mapped[float]
    at: Mapped[datetime]
    needs_operator: Mapped[bool] = mapped_column(default=False)
    body: Mapped[Step] = mapped_column(Stored(Step))

    @validates("body")
    def _note_need(self, _column: str, step: Step) -> Step:
        self.needs_operator = step.detail.get("needs_operator") is True
        return step


async def close_run(
    session: AsyncSession, run_id: str, status: RunStatus, error: str | None, seconds: float
) -> None:
    """Store how a run ended. `seconds` is added to the time that it took before it was resumed."""
    closing = update(RunRow).values(status=status, error=error, seconds=RunRow.seconds + seconds)
    await session.execute(closing.where(RunRow.id == run_id))


async def steps_of(session: AsyncSession, run_id: str) -> list[Step]:
    return list(
        await session.scalars(select(StepRow.body).where(StepRow.run_id == run_id).order_by(StepRow.id))
    )


async def steps_of_interrupted(
    session: AsyncSession, kind: str, learner_id: int, subject: str, but: str
) -> list[Step]:
    """The steps of the latest runs on a subject, back to the last that no outage, cap or restart cut short.

    One that failed on the replies themselves is left out, since they would fail it again.
    """
    same = (RunRow.learner_id == learner_id, RunRow.kind == kind, RunRow.subject == subject, RunRow.id != but)
    found: list[Step] = []
    for row in await latest_runs(session, _INTERRUPTED_READ, *same):
        if row.status.succeeded:
            break
        steps = await steps_of(session, row.id)
        outage = any(not step.ok and step.data_source is not DataSource.LOCAL for step in steps)
        if not (outage or row.status in (RunStatus.OVER_BUDGET, RunStatus.CANCELLED, RunStatus.RUNNING)):
            break
        if row.status is RunStatus.INSUFFICIENT and any(step.step == "lesson/card-checked" for step in steps):
            break
        found += steps
    return found


async def latest_runs(
    session: AsyncSession, count: int, *conditions: ColumnElement[bool], skip: int = 0
) -> list[RunRow]:
    newest = select(RunRow).where(*conditions).order_by(RunRow.started_at.desc(), RunRow.id)
    return list(await session.scalars(newest.offset(skip).limit(count)))


class RunTotals(NamedTuple):
    steps: int = 0
    usd: float = 0.0


async def totals_of(session: AsyncSession, run_ids: Collection[str]) -> dict[str, RunTotals]:
    sums = select(StepRow.run_id, func.count(), func.sum(StepRow.usd)).where(StepRow.run_id.in_(run_ids))
    found = {
        run_id: RunTotals(steps, usd)
        for run_id, steps, usd in await session.execute(sums.group_by(StepRow.run_id))
    }
    return {run_id: found.get(run_id, RunTotals()) for run_id in run_ids}


async def outcomes_since(session: AsyncSession, since: datetime) -> list[tuple[str, RunStatus, int]]:
    """How many runs of each kind ended in each way."""
    recent = (RunRow.status.in_(RunStatus), RunRow.started_at >= since)  # so that the index alone is read
    counted = select(RunRow.kind, RunRow.status, func.count()).where(*recent)
    return [
        (kind, status, count)
        for kind, status, count in await session.execute(counted.group_by(RunRow.kind, RunRow.status))
    ]
