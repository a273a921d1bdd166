"""A run's `Ledger`: the daily caps, overall and for its learner, and the stored trace."""

import asyncio

from syllabot.domain import budget
from syllabot.domain.runs import Cost, Step
from syllabot.run import FREE
from syllabot.storage.books import Charge, Entry, Line
from syllabot.storage.runs import StepRow
from syllabot.storage.spending import EVERYONE, Unit
from syllabot.tutor.context import Tutor

_OVERALL_CAPS = {Unit.USD: budget.DailyUsdCapReached, Unit.TOKENS: budget.DailyTokenCapReached}
_LEARNER_CAPS = {Unit.USD: budget.LearnerUsdCapReached, Unit.TOKENS: budget.LearnerTokenCapReached}


class StoredLedger:
    def __init__(self, tutor: Tutor, run_id: str, learner_id: int | None, scheduled: bool) -> None:
        self._tutor, self._run_id, self._scheduled = tutor, run_id, scheduled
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
        def give_back(entered: asyncio.Future[Charge | None]) -> None:
            if entered.exception() is None and entered.result() is None:
                self._enter(self._charges(FREE, cost))

        entered = self._enter(
            [charge._replace(cap=self._caps[charge.line]) for charge in self._charges(cost, FREE)]
        )
        try:
            refused = await asyncio.shield(entered)
        except asyncio.CancelledError:
            entered.add_done_callback(give_back)
            raise
        if refused:
            raise (_OVERALL_CAPS if refused.line.payer == EVERYONE else _LEARNER_CAPS)[refused.line.unit]()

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
        await asyncio.shield(self._enter(self._charges(step.cost, reserved), row))

    def _enter(self, charges: list[Charge], step: StepRow | None = None) -> asyncio.Future[Charge | None]:
        return self._tutor.books.enter(Entry(charges, self._scheduled, step))

    def _charges(self, cost: Cost, less: Cost) -> list[Charge]:
        amounts = {Unit.USD: cost.usd - less.usd, Unit.TOKENS: cost.unpriced_tokens - less.unpriced_tokens}
        return [Charge(line, amounts[line.unit]) for line in self._caps if amounts[line.unit]]
