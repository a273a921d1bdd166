"""The judges that may sit, the money that may be spent, and word to the operator when either is lacking."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import func, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.improvement.judge import Panel, calibrate
from syllabot.domain import notices
from syllabot.domain.champions import MONTH, allowance_left
from syllabot.models.chat import ChatModel
from syllabot.run import Run
from syllabot.storage import outbox
from syllabot.storage.champions import Calibration, Cycle, installed_on
from syllabot.storage.learners import owners
from syllabot.storage.spending import EVERYONE, Spend, Unit
from syllabot.tutor.context import Tutor
from syllabot.tutor.runs import recorded

_CALIBRATION_HOLDS = {True: timedelta(days=180), False: timedelta(days=MONTH)}  # providers change models


async def has_allowance(tutor: Tutor) -> bool:
    today, settings = tutor.now().date(), tutor.settings
    async with tutor.db.read() as session:
        first = max(today - timedelta(2 * MONTH), await installed_on(session, today) - timedelta(1))
        by_day = select(Cycle.day, func.sum(Cycle.usd), func.sum(Cycle.tokens)).group_by(Cycle.day)
        own = {
            (day, unit): float(amount)
            for day, *amounts in await session.execute(by_day.where(Cycle.day >= first))
            for unit, amount in zip((Unit.USD, Unit.TOKENS), amounts, strict=True)
        }
        rows = await session.scalars(select(Spend).where(Spend.payer == EVERYONE, Spend.day >= first))
        total = {(row.day, row.unit): row.total for row in rows}
    for unit, least in (
        (Unit.USD, settings.improve_budget_usd),
        (Unit.TOKENS, settings.improve_budget_tokens),
    ):
        keys = ((first + timedelta(passed), unit) for passed in range((today - first).days + 1))
        days = [(own.get(key, 0.0), total.get(key, 0.0) - own.get(key, 0.0)) for key in keys]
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
            spent = update(Cycle).values(
                usd=Cycle.usd + sum(cost.usd for cost in costs),
                tokens=Cycle.tokens + sum(cost.unpriced_tokens for cost in costs),
            )
            async with tutor.db.write() as session:
                await session.execute(spent.where(Cycle.id == cycle.id))


async def seat(tutor: Tutor, cycle: Cycle, judges: Sequence[ChatModel]) -> Panel:
    """Calibrate whoever is new, and seat those who pass."""
    fit = []
    for position, judge in enumerate(judges, 1):
        async with tutor.db.read() as session:
            known = await session.get(Calibration, judge.name)
        if known is None or cycle.day - known.taken_on >= _CALIBRATION_HOLDS[known.passed]:
            async with cycle_run(tutor, cycle, f"judge-{position}") as run:
                passed = await calibrate(run, judge)
            async with tutor.db.write() as session:
                known = await session.merge(Calibration(judge=judge.name, passed=passed, taken_on=cycle.day))
                if not passed:
                    await tell_operator(tutor, session, "judge_unfit", judge.name, once_per=judge.name)
        if known.passed:
            fit.append(judge)
    return Panel(fit, len(judges))


async def tell_operator(
    tutor: Tutor, session: AsyncSession, news: str, subject: str, *, once_per: str
) -> None:
    for owner in await owners(session):
        notice = notices.ImprovementNews(news=news, subject=subject)
        key = f"improve:{news}:{once_per}:{owner.id}"
        await outbox.post(session, owner.id, owner.address, notice, key=key, due_at=tutor.now())
