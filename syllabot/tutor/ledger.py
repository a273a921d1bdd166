"""A run's `Ledger`: the daily caps, overall and for its learner, and the stored trace."""

import asyncio
import time

from syllabot.domain import budget
from syllabot.domain.runs import Cost, Step
from syllabot.run import FREE
from syllabot.storage.runs import StepRow
from syllabot.storage.spending import EVERYONE, Unit
from syllabot.storage.usage import Charge, Line, Refusal, UsageEntry
from syllabot.tutor.context import Tutor

_OVERALL_CAPS = {Unit.USD: budget.DailyUsdCapReached, Unit.TOKENS: budget.DailyTokenCapReached}
_LEARNER_CAPS = {Unit.USD: budget.LearnerUsdCapReached, Unit.TOKENS: budget.LearnerTokenCapReached}
_POLL_SECONDS = 0.2  # another worker's settlement can only be found by looking
_ROUNDING = 1e-9


class StoredLedger:
    """Reserves and settles one run's costs in the database, where all workers share the caps."""

    def __init__(self, tutor: Tutor, run_id: str, learner_id: int | None, scheduled: bool) -> None:
        self._tutor, self._run_id, self._scheduled = tutor, run_id, scheduled
        self._erasable_run = run_id if learner_id else None
        self._queue = ("reservations", learner_id, scheduled)
        # Fixed for the run, so that what is reserved before midnight is settled on the same day.
        day, settings = tutor.now().date(), tutor.settings
        self._caps: dict[Line, float] = {
            Line(EVERYONE, day, Unit.USD): settings.daily_budget_usd,
            Line(EVERYONE, day, Unit.TOKENS): settings.daily_budget_tokens,
        }
        if learner_id is not None:
            self._caps[Line(learner_id, day, Unit.USD)] = settings.learner_budget_usd
            self._caps[Line(learner_id, day, Unit.TOKENS)] = settings.learner_budget_tokens

    async def reserve(self, cost: Cost) -> None:
        """Set `cost` aside. With no room, wait for calls in flight: most cost far less than they reserve."""
        queue = self._tutor.one_at_a_time(self._queue)
        if (cost and queue.locked()) or await self._try_to_reserve(cost):
            async with queue:
                await self._wait_for_room(cost)

    async def _wait_for_room(self, cost: Cost) -> None:
        models, abandoned = self._tutor.models, self._tutor.usage_writer.abandoned
        # An attempt takes half of its deadline at most, so by then all that is now in flight has settled.
        give_up_at = time.monotonic() + 0.6 * max(
            models.writer.deadline_seconds, models.planner.deadline_seconds
        )
        least: dict[Line, float] = {}
        while refusals := await self._try_to_reserve(cost):
            for line, in_flight, spare in refusals:
                least[line] = min(least.get(line, in_flight), in_flight)
                if time.monotonic() > give_up_at or in_flight < abandoned.get(line, 0.0):
                    abandoned[line] = least[line]
                lost = abandoned.get(line, 0.0)
                if time.monotonic() > give_up_at or spare < lost or in_flight < lost + _ROUNDING:
                    raise (_OVERALL_CAPS if line.payer == EVERYONE else _LEARNER_CAPS)[line.unit]()
            await asyncio.sleep(_POLL_SECONDS)

    async def _try_to_reserve(self, cost: Cost) -> list[Refusal]:
        def give_back(entered: asyncio.Future[list[Refusal]]) -> None:
            if not entered.cancelled() and entered.exception() is None and not entered.result():
                self._enter(self._settlement(FREE, cost))

        charges = self._charges(cost, FREE)
        capped = [charge._replace(cap=self._caps[charge.line]) for charge in charges]
        entry = UsageEntry(capped + _in_flight(charges), self._scheduled, for_run=self._erasable_run)
        entered = self._tutor.usage_writer.enter(entry)
        try:
            return await asyncio.shield(entered)
        except asyncio.CancelledError:
            entered.add_done_callback(give_back)
            raise

    async def record(self, step: Step, reserved: Cost) -> None:
        body = Step.model_validate_json(self._tutor.settings.redact(step.model_dump_json()))
        row = StepRow(
            run_id=self._run_id,
            name=step.step,
            ok=step.ok,
            usd=step.cost.usd,
            at=self._tutor.now(),
            body=body,
        )
        await asyncio.shield(self._enter(self._settlement(step.cost, reserved), row))

    def _enter(self, charges: list[Charge], step: StepRow | None = None) -> asyncio.Future[list[Refusal]]:
        return self._tutor.usage_writer.enter(UsageEntry(charges, self._scheduled, step))

    def _settlement(self, cost: Cost, reserved: Cost) -> list[Charge]:
        return self._charges(cost, reserved) + _in_flight(self._charges(FREE, reserved))

    def _charges(self, cost: Cost, less: Cost) -> list[Charge]:
        amounts = {Unit.USD: cost.usd - less.usd, Unit.TOKENS: cost.unpriced_tokens - less.unpriced_tokens}
        return [Charge(line, amounts[line.unit]) for line in self._caps if amounts[line.unit]]


def _in_flight(charges: list[Charge]) -> list[Charge]:
    return [Charge(charge.line.reserved, charge.amount) for charge in charges]
