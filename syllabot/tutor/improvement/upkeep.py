"""The daily care that needs no model: expire idle champions, and retire learnings that do harm."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.learnings import Learning, PassRate, Ruling, harm_done
from syllabot.domain.runs import Step
from syllabot.storage.champions import UPKEEP, Cycle, StandingRow
from syllabot.storage.learnings import LearningRow, RulingRow, learnings_where
from syllabot.storage.runs import StepRow
from syllabot.storage.stage_days import ANSWER_CHECK, CARD_CHECK, QUIZ_CHECK, checked_and_passed
from syllabot.tutor.context import Tutor
from syllabot.tutor.guidance import USE_STEP, Use
from syllabot.tutor.improvement.judges import tell_operator

_PROBATION = timedelta(days=14)  # how far back and ahead a learning's pass rates are compared
_RUNS_A_DAY = 200
_SKILL_CHECKED = {CARD_CHECK: "cards", QUIZ_CHECK: "quizzes", ANSWER_CHECK: "answers"}


async def keep_up(tutor: Tutor, cycle: Cycle) -> None:
    today = cycle.day
    async with tutor.db.read() as session:
        recent = select(Cycle).where(
            Cycle.language == UPKEEP, Cycle.day >= today - 2 * _PROBATION, Cycle.day < today
        )
        earlier = (await session.scalars(recent.order_by(Cycle.day))).all()
        since = earlier[-1].started_at if earlier else cycle.started_at - _PROBATION
        fresh = await _pass_rates(session, since, cycle.started_at)
        learnings = await learnings_where(session, LearningRow.learned_on >= today - 2 * _PROBATION)
    rates = [*(rate for past in earlier for rate in past.pass_rates), *fresh]
    async with tutor.db.write() as session:
        (await session.get_one(Cycle, cycle.id)).pass_rates = tuple(fresh)
        for row in await session.scalars(select(StandingRow).with_for_update()):
            row.body = row.body.seen(today, used=False)
        for learning, reason in _harmful(learnings, rates, today):
            session.add(
                RulingRow(learning_id=learning.id, ruling=Ruling.RETIRE, made_on=today, reason=reason)
            )
            await tell_operator(tutor, session, "retired", learning.text, once_per=str(learning.id))


def _harmful(learnings: list[Learning], rates: list[PassRate], today: date) -> list[tuple[Learning, str]]:
    """Oldest first, and a culprit's runs count against nobody else. What the operator restored, stays."""
    culprits = {learning.id for learning in learnings if learning.has(Ruling.RETIRE)}
    found = []
    for learning in learnings:
        if today - learning.learned_on <= _PROBATION and not learning.has(Ruling.RETIRE, Ruling.PROMOTE):
            evidence = [rate for rate in rates if culprits.isdisjoint(rate.learnings)]
            if reason := harm_done(learning, evidence):
                culprits.add(learning.id)
                found.append((learning, reason))
    return found


async def _pass_rates(session: AsyncSession, since: datetime, until: datetime) -> list[PassRate]:
    uses = select(StepRow.run_id).where(StepRow.name == USE_STEP, StepRow.at >= since, StepRow.at < until)
    run_ids = (await session.scalars(uses.limit(_RUNS_A_DAY))).all()
    counted = select(StepRow).where(
        StepRow.run_id.in_(run_ids), StepRow.name.in_((USE_STEP, *_SKILL_CHECKED))
    )
    by_run: defaultdict[str, list[Step]] = defaultdict(list)
    days = {}
    for row in await session.scalars(counted):
        by_run[row.run_id].append(row.body)
        days[row.run_id] = row.at.date()
    return [rate for run_id, steps in by_run.items() for rate in _rates_of(steps, days[run_id])]


def _rates_of(steps: list[Step], day: date) -> list[PassRate]:
    uses = [Use.model_validate(step.detail) for step in steps if step.step == USE_STEP]
    used = {skill: use for use in uses for skill in use.used}
    passed: Counter[str] = Counter()
    checked: Counter[str] = Counter()
    for step in steps:
        if skill := _SKILL_CHECKED.get(step.step):
            seen, let_through = checked_and_passed(step)
            checked[skill] += seen
            passed[skill] += let_through
    return [
        PassRate(skill, day, frozenset(use.used[skill]), passed[skill], checked[skill])
        for skill, use in used.items()
        if checked[skill] and not use.personal
    ]
