"""Runs whose steps are stored as they happen, and whose spending is held under the daily caps."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from sqlalchemy import exists, select, update

from syllabot.domain.budget import Spending, has_room
from syllabot.domain.calendar import DAY
from syllabot.domain.errors import OverBudget, SyllabotError
from syllabot.domain.runs import Cost, RunStatus, Step
from syllabot.run import Run
from syllabot.storage.runs import RunRow, StepRow, steps_of
from syllabot.storage.spending import EVERYONE, Unit, charge, spent
from syllabot.tutor.context import Tutor

current_run_id: ContextVar[str | None] = ContextVar("current_run_id", default=None)


@asynccontextmanager
async def recorded(
    tutor: Tutor,
    kind: str,
    subject: str,
    learner_id: int | None,
    *,
    run_id: str = "",
    scheduled: bool = False,
) -> AsyncIterator[Run]:
    """Open a run, or resume the one stored under `run_id`.

    It ends with the status of the error that leaves the block, the status that the block set, or `ok`.
    """
    run_id = run_id or Run().id
    async with tutor.db.write() as session:
        if row := await session.get(RunRow, run_id):
            row.status, row.error = RunStatus.RUNNING, None
            earlier = await steps_of(session, run_id)
        else:
            row = RunRow(id=run_id, kind=kind, subject=subject, learner_id=learner_id, started_at=tutor.now())
            session.add(row)
            earlier = []
    run = resumed(tutor, row, earlier, scheduled=scheduled)
    outer_run_id, started, error = current_run_id.get(), time.monotonic(), None
    current_run_id.set(run_id)
    try:
        yield run
    except BaseException as raised:
        run.status = raised.status if isinstance(raised, SyllabotError) else RunStatus.FAILED
        error = tutor.settings.redact(str(raised) or type(raised).__name__)
        raise
    finally:
        current_run_id.set(outer_run_id)
        if run.status is RunStatus.RUNNING:
            run.status = RunStatus.OK
        await asyncio.shield(_close(tutor, run, error, time.monotonic() - started))


def resumed(tutor: Tutor, row: RunRow, earlier: list[Step], *, scheduled: bool = False) -> Run:
    """Add steps to a stored run without changing how it ended."""
    return Run(StoredLedger(tutor, row.id, row.learner_id, scheduled), row.id, earlier)


async def _close(tutor: Tutor, run: Run, error: str | None, seconds: float) -> None:
    async with tutor.db.write() as session:
        closing = update(RunRow).values(status=run.status, error=error, seconds=RunRow.seconds + seconds)
        await session.execute(closing.where(RunRow.id == run.id))


class StoredLedger:
    def __init__(self, tutor: Tutor, run_id: str, learner_id: int | None, scheduled: bool) -> None:
        self._tutor, self._run_id, self._scheduled = tutor, run_id, scheduled
        # Fixed for the run, so that what is reserved before midnight is settled on the same day.
        self._day = tutor.now().date()
        settings = tutor.settings
        self._caps = {
            EVERYONE: {Unit.USD: settings.daily_budget_usd, Unit.TOKENS: settings.daily_budget_tokens}
        }
        if learner_id is not None:
            self._caps[learner_id] = {
                Unit.USD: settings.learner_budget_usd,
                Unit.TOKENS: settings.learner_budget_tokens,
            }

    async def reserve(self, cost: Cost) -> None:
        async with self._tutor.db.write() as session:
            for payer, unit, added in self._charges(cost, Cost()):
                after = await charge(session, payer, self._day, unit, added)
                before = Spending(after.total - added.total, after.scheduled - added.scheduled)
                yesterday = (
                    Spending() if self._scheduled else await spent(session, payer, self._day - DAY, unit)
                )
                if not has_room(
                    self._caps[payer][unit], before, yesterday, added.total, scheduled=self._scheduled
                ):
                    setting = f"SYLLABOT_{'DAILY' if payer == EVERYONE else 'LEARNER'}_BUDGET_{unit.name}"
                    raise OverBudget(
                        f"Today's cap has no room left. It resets at midnight UTC; {setting} sets it."
                    )

    async def record(self, step: Step, reserved: Cost) -> None:
        body = Step.model_validate_json(self._tutor.settings.redact(step.model_dump_json()))
        async with self._tutor.db.write() as session:
            for payer, unit, added in self._charges(step.cost, reserved):
                await charge(session, payer, self._day, unit, added)
            # A learner who asks to be forgotten takes their unfinished runs with them.
            if await session.scalar(select(exists().where(RunRow.id == self._run_id))):
                at, usd = self._tutor.now(), step.cost.usd
                session.add(
                    StepRow(run_id=self._run_id, name=step.step, ok=step.ok, usd=usd, at=at, body=body)
                )

    def _charges(self, cost: Cost, less: Cost) -> Iterator[tuple[int, Unit, Spending]]:
        amounts = {Unit.USD: cost.usd - less.usd, Unit.TOKENS: cost.unpriced_tokens - less.unpriced_tokens}
        for payer in self._caps:
            for unit, amount in amounts.items():
                if amount:
                    yield payer, unit, Spending(amount, amount if self._scheduled else 0.0)
