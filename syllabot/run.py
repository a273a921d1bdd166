"""The record of one lesson, answer or other job, kept while it happens."""

import asyncio
import time
import uuid
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Protocol

from pydantic import JsonValue

from syllabot.domain.runs import Cost, DataSource, RunStatus, Step

FREE = Cost()

current_run_id: ContextVar[str | None] = ContextVar("current_run_id", default=None)


class Ledger(Protocol):
    """Where a run's spending is capped and its steps are stored."""

    async def reserve(self, cost: Cost) -> None:
        """Set `cost` aside, or raise `OverBudget`. Raises `Erased` if the run must not go on."""

    async def record(self, step: Step, reserved: Cost) -> None:
        """Store `step`, and replace what was reserved for it by what it cost, even if cancelled."""


class Run:
    """One traced piece of work. Its steps are capped and stored by its `Ledger`, if it has one."""

    def __init__(
        self,
        ledger: Ledger | None = None,
        run_id: str = "",
        earlier: Iterable[Step] = (),
        *,
        scheduled: bool = False,
    ) -> None:
        """`earlier` holds the steps of the same run from before a restart."""
        self.id = run_id or uuid.uuid4().hex[:16]
        self.scheduled = scheduled  # nobody is waiting, so its cost matters more than its speed
        self.status = RunStatus.RUNNING
        self.steps = list(earlier)
        self._ledger = ledger
        self._paid_replies: defaultdict[str, deque[str]] = defaultdict(deque)
        self.reuse(self.steps)

    def reuse(self, steps: Iterable[Step]) -> None:
        """Answer a request that these steps paid for with the reply that they got."""
        for step in steps:
            if step.request_key and step.reply is not None:
                self._paid_replies[step.request_key].append(step.reply)

    def replay(self, request_key: str) -> str | None:
        """The reply that this request got before a restart or a failure, if any. Each is handed out once."""
        replies = self._paid_replies.get(request_key)
        return replies.popleft() if replies else None

    @asynccontextmanager
    async def step(
        self,
        name: str,
        tool: str,
        data_source: DataSource,
        *,
        endpoint: str | None = None,
        reserve: Cost = FREE,
    ) -> AsyncIterator[Step]:
        """Trace a piece of work, whether it succeeds, fails or is cancelled.

        The step is charged all of `reserve` unless the caller sets its real `cost`.
        """
        if self._ledger and (reserve or endpoint):
            await self._ledger.reserve(reserve)
        step = Step(
            step=name,
            tool=tool,
            data_source=data_source,
            endpoint=endpoint,
            fetched_at=datetime.now(UTC),
            cost=reserve,
        )
        started = time.monotonic()
        try:
            yield step
        except GeneratorExit:  # the reader of a stream has had enough, which is no failure of the model's
            raise
        except BaseException as error:
            step.ok = False
            stopped = isinstance(error, asyncio.CancelledError)
            reason = "stopped before it finished" if stopped else str(error) or type(error).__name__
            step.fallback_reason = step.fallback_reason or reason
            raise
        finally:
            step.seconds = time.monotonic() - started
            self.steps.append(step)
            if self._ledger:
                await self._ledger.record(step, reserve)

    async def note(self, name: str, *, ok: bool = True, decision: bool = False, **detail: JsonValue) -> None:
        """Add a step for something that code, and no model or source, found or chose."""
        async with self.step(name, "code", DataSource.LOCAL) as step:
            step.ok, step.decision, step.detail = ok, decision, detail

    @property
    def usd(self) -> float:
        return sum(step.cost.usd for step in self.steps)
