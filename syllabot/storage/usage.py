"""Spending and steps, committed in batches so that busy runs leave the database's writer free for taps."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.budget import Spending, room_left
from syllabot.domain.schedule import DAY
from syllabot.storage.database import Database
from syllabot.storage.erased_usage import used_before_erasure
from syllabot.storage.runs import RunRow, StepRow
from syllabot.storage.spending import RESERVED, Spend, Unit
from syllabot.storage.stage_days import count_steps
from syllabot.storage.table import upsert

_EMPTY_TURN = 0.0002
_LONGEST_WAIT_FOR_A_LULL = 0.1


class Line(NamedTuple):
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
    line: Line
    in_flight: float  # reserved for calls that have not settled, on any worker
    spare: float  # what would be left over if all of that came back; below zero, waiting cannot help


@dataclass
class UsageEntry:
    """Taken whole, or not at all."""

    charges: list[Charge]
    scheduled: bool
    step: StepRow | None = None
    # Resolves once committed: to the lines that had no room, if any.
    refusals: asyncio.Future[list[Refusal]] = field(default_factory=asyncio.Future)


class UsageWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        # At most this much of each line's reservations was left by a crash, and is not worth waiting for.
        self.abandoned: dict[Line, float] = {}
        self._waiting: list[UsageEntry] = []
        self._writing: asyncio.Task[None] | None = None

    def enter(self, entry: UsageEntry) -> asyncio.Future[list[Refusal]]:
        self._waiting.append(entry)
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_waiting())
        return entry.refusals

    async def aclose(self) -> None:
        if self._writing:
            await self._writing

    async def _write_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                refusals = await self._database.write_briefly(partial(_enter_all, batch))
            except Exception as error:
                for entry in batch:
                    entry.refusals.set_exception(error)
            else:
                for entry, refused in zip(batch, refusals, strict=True):
                    entry.refusals.set_result(refused)
                    await _lull()  # woken all at once, the runs would stall every tap


async def _lull() -> None:
    """Wait, within limits, for a turn of the event loop in which nothing else happens."""
    begun = turned = time.monotonic()
    while turned - begun < _LONGEST_WAIT_FOR_A_LULL:
        await asyncio.sleep(0)
        before, turned = turned, time.monotonic()
        if turned - before < _EMPTY_TURN:
            return


async def _enter_all(batch: list[UsageEntry], session: AsyncSession) -> list[list[Refusal]]:
    rows = await _locked_rows(session, {charge.line for entry in batch for charge in entry.charges})
    refusals = [_apply(entry, rows) for entry in batch]
    await _add_steps(session, [entry.step for entry in batch if entry.step])
    return refusals


async def _locked_rows(session: AsyncSession, lines: set[Line]) -> dict[Line, Spend]:
    """The rows of `lines`, and those of the day before where there are any."""
    if not lines:
        return {}
    days = {day for line in lines for day in (line.day, line.day - DAY)}
    chosen = select(Spend).where(Spend.payer.in_({line.payer for line in lines}), Spend.day.in_(days))
    # Every worker locks in the same order.
    chosen = chosen.order_by(Spend.payer, Spend.day, Spend.unit).with_for_update()
    rows = {Line(row.payer, row.day, row.unit): row for row in await session.scalars(chosen)}
    if missing := sorted(lines - rows.keys()):
        used = await used_before_erasure(session, {(line.payer, line.day) for line in missing})
        opened = [line._asdict() | used.get(line, Spending())._asdict() for line in missing]
        await session.execute(upsert(session, Spend).on_conflict_do_nothing(), opened)
        return await _locked_rows(session, lines)
    return rows


def _apply(entry: UsageEntry, rows: dict[Line, Spend]) -> list[Refusal]:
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


async def _add_steps(session: AsyncSession, steps: list[StepRow]) -> None:
    if steps:
        # A learner who asks to be forgotten takes their unfinished runs with them.
        named = select(RunRow.id).where(RunRow.id.in_({step.run_id for step in steps}))
        alive = set(await session.scalars(named.with_for_update(read=True, key_share=True)))
        session.add_all(step for step in steps if step.run_id in alive)
        await count_steps(session, steps)
