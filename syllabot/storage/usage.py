"""Charging a call against the daily caps and storing its step, in one transaction."""

import asyncio
import time
from contextlib import nullcontext
from datetime import date
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.budget import Spending, room_left
from syllabot.domain.errors import Erased
from syllabot.domain.schedule import DAY
from syllabot.storage.database import Database
from syllabot.storage.erased_usage import used_before_erasure
from syllabot.storage.runs import RunRow, StepRow
from syllabot.storage.spending import RESERVED, Spend, Unit
from syllabot.storage.stage_days import count_step
from syllabot.storage.table import upsert

_IDLE_TURN, _LONGEST_WAIT_FOR_IDLE = 0.0002, 0.1  # seconds

# Built once, since every model call and search runs them.
_LOCKED_SPENDING = (
    select(Spend)
    .where(Spend.payer.in_(bindparam("payers")), Spend.day.in_(bindparam("days")))
    .order_by(Spend.payer, Spend.day, Spend.unit)  # every worker locks in the same order
    .with_for_update()
)
_LOCKED_RUN = select(RunRow.id).where(RunRow.id == bindparam("id")).with_for_update(read=True, key_share=True)


class Line(NamedTuple):
    """The key of one row of spending."""

    payer: int
    day: date
    unit: Unit

    @property
    def reserved(self) -> "Line":
        return self._replace(unit=RESERVED[self.unit])


class Charge(NamedTuple):
    line: Line
    amount: float
    cap: float | None = None  # unset for a correction, which is always taken


class Refusal(NamedTuple):
    """A charge that did not fit under its cap."""

    line: Line
    in_flight: float  # reserved for calls that have not settled, on any worker
    spare: float  # what would be left over if all of that came back; below zero, waiting cannot help


class UsageEntry(NamedTuple):
    """Charges that are taken all together or not at all, and the step that they pay for."""

    charges: list[Charge]
    scheduled: bool
    step: StepRow | None = None
    for_run: str | None = None  # raises `Erased` if this run is gone, as when any process erased its text


class UsageWriter:
    """Writes each entry in a task of its own, so that a cancelled run's spending is still stored."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # At most this much of each line's reservations was left by a crash, and is not worth waiting for.
        self.abandoned: dict[Line, float] = {}
        self._writing: set[asyncio.Task[list[Refusal]]] = set()
        # On PostgreSQL entries take turns at one row, and waiting there would use up the connections that taps need.
        self._turn = nullcontext() if database.is_sqlite else asyncio.Lock()
        self._waking = asyncio.Lock()

    def enter(self, entry: UsageEntry) -> asyncio.Task[list[Refusal]]:
        """The task ends once the entry is committed, with the lines that had no room, if any."""
        task = asyncio.create_task(self._write(entry))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)
        return task

    async def aclose(self) -> None:
        while self._writing:
            await asyncio.wait(self._writing)

    async def _write(self, entry: UsageEntry) -> list[Refusal]:
        async with self._turn:
            refusals = await self._database.write_briefly(partial(_enter, entry))
        async with self._waking:  # woken all at once, the runs of one commit would stall every tap
            await _until_idle()
        return refusals


async def _until_idle() -> None:
    """Wait, within limits, for a turn of the event loop in which nothing else happens."""
    give_up_at = time.monotonic() + _LONGEST_WAIT_FOR_IDLE
    while (before := time.monotonic()) < give_up_at:
        await asyncio.sleep(0)
        if (turn := time.monotonic() - before) < _IDLE_TURN:
            return
        # Spinning would keep the database's threads from the interpreter.
        await asyncio.sleep(turn)


async def _enter(entry: UsageEntry, session: AsyncSession) -> list[Refusal]:
    if entry.for_run and not await session.scalar(_LOCKED_RUN, {"id": entry.for_run}):
        raise Erased
    refusals = _apply(entry, await _locked_rows(session, {charge.line for charge in entry.charges}))
    if step := entry.step:
        # A learner who asks to be forgotten takes their unfinished runs with them.
        if await session.scalar(_LOCKED_RUN, {"id": step.run_id}):
            session.add(step)
        await count_step(session, step)
    return refusals


async def _locked_rows(session: AsyncSession, lines: set[Line]) -> dict[Line, Spend]:
    """Lock the rows of `lines`, made if need be, and those of the day before where there are any."""
    if not lines:
        return {}
    days = {day for line in lines for day in (line.day, line.day - DAY)}
    found = await session.scalars(
        _LOCKED_SPENDING, {"payers": list({line.payer for line in lines}), "days": list(days)}
    )
    rows = {Line(row.payer, row.day, row.unit): row for row in found}
    if missing := sorted(lines - rows.keys()):
        used = await used_before_erasure(session, {(line.payer, line.day) for line in missing})
        opened = [line._asdict() | used.get(line, Spending())._asdict() for line in missing]
        await session.execute(upsert(session, Spend).on_conflict_do_nothing(), opened)
        return await _locked_rows(session, lines)
    return rows


def _apply(entry: UsageEntry, rows: dict[Line, Spend]) -> list[Refusal]:
    """Add the charges to `rows`, unless one is over its cap."""

    def spending(line: Line) -> Spending:
        return Spending(rows[line].total, rows[line].scheduled) if line in rows else Spending()

    refusals = []
    for line, amount, cap in entry.charges:
        if cap is None:
            continue
        today, yesterday = spending(line), spending(line._replace(day=line.day - DAY))
        if amount > room_left(cap, today, yesterday, scheduled=entry.scheduled):
            reserved = spending(line.reserved)
            settled = Spending(today.total - reserved.total, today.scheduled - reserved.scheduled)
            spare = room_left(cap, settled, yesterday, scheduled=entry.scheduled) - amount
            refusals.append(Refusal(line, reserved.total, spare))
    for charge in () if refusals else entry.charges:
        rows[charge.line].total += charge.amount
        rows[charge.line].scheduled += charge.amount if entry.scheduled else 0.0
    return refusals
