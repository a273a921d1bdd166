"""What self-improvement may spend, and the runs that count against it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date, timedelta

from syllabot.domain.champions import MONTH, allowance_left
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.storage.champions import (
    Cycle,
    add_cycle_cost,
    cycle_spending,
    installed_on,
    total_spending,
)
from syllabot.storage.database import Database
from syllabot.storage.spending import Unit
from syllabot.tutor.context import Tutor
from syllabot.tutor.runs import recorded


async def has_allowance(db: Database, settings: Settings, today: date) -> bool:
    """Whether self-improvement may start another task today."""
    async with db.read() as session:
        first = max(today - timedelta(2 * MONTH), await installed_on(session, today) - timedelta(1))
        cycles, total = await cycle_spending(session, first), await total_spending(session, first)
    for unit, least in (
        (Unit.USD, settings.improve_budget_usd),
        (Unit.TOKENS, settings.improve_budget_tokens),
    ):
        keys = ((first + timedelta(passed), unit) for passed in range((today - first).days + 1))
        days = [(cycles.get(key, 0.0), total.get(key, 0.0) - cycles.get(key, 0.0)) for key in keys]
        if allowance_left(days, settings.improve_share, least) <= 0:
            return False
    return True


@asynccontextmanager
async def cycle_run(tutor: Tutor, cycle: Cycle, subject: str) -> AsyncIterator[Run]:
    """A run that resumes after a restart, and counts against the cycle's own allowance."""
    run_id = f"improve-{cycle.id}-{subject}"
    async with recorded(tutor, "improve", f"{subject} ({cycle.language})", None, run_id=run_id) as run:
        earlier = len(run.steps)
        try:
            yield run
        finally:
            costs = [step.cost for step in run.steps[earlier:]]
            usd, tokens = sum(cost.usd for cost in costs), sum(cost.unpriced_tokens for cost in costs)
            async with tutor.db.write() as session:
                await add_cycle_cost(session, cycle.id, usd, tokens)
