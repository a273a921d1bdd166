"""The daily upkeep, which needs no model: expire idle champions, and retire learnings that do harm."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.learnings import Learning, PassRate, Ruling, harm_done
from syllabot.domain.runs import Step
from syllabot.storage.champions import Cycle, locked_champion_states, upkeeps_between
from syllabot.storage.database import Database
from syllabot.storage.learnings import RulingRow, learnings_since
from syllabot.storage.samples import steps_of_runs_with
from syllabot.storage.stage_days import ANSWER_CHECK, CARD_CHECK, QUIZ_CHECK, checked_and_passed
from syllabot.tutor.guidance import USE_STEP, Use
from syllabot.tutor.improvement.results import tell_operator

_PROBATION = timedelta(days=14)  # how far back and ahead a learning's pass rates are compared
_RUNS_A_DAY = 200
_SKILL_CHECKED = {CARD_CHECK: "cards", QUIZ_CHECK: "quizzes", ANSWER_CHECK: "answers"}


async def run_upkeep(db: Database, cycle: Cycle, now: datetime) -> None:
    today = cycle.day
    async with db.read() as session:
        earlier = await upkeeps_between(session, today - 2 * _PROBATION, today)
        since = earlier[-1].started_at if earlier else cycle.started_at - _PROBATION
        latest = await _pass_rates(session, since, cycle.started_at)
        learnings = await learnings_since(session, today - 2 * _PROBATION)
    rates = [*(rate for past in earlier for rate in past.pass_rates), *latest]
    async with db.write() as session:
        (await session.get_one(Cycle, cycle.id)).pass_rates = tuple(latest)
        for row in await locked_champion_states(session):
            row.body = row.body.after_day(today, used=False)
        for learning, reason in _harmful(learnings, rates, today):
            session.add(
                RulingRow(learning_id=learning.id, ruling=Ruling.RETIRE, made_on=today, reason=reason)
            )
            await tell_operator(session, "retired", learning.text, now, once_per=str(learning.id))


def _harmful(learnings: list[Learning], rates: list[PassRate], today: date) -> list[tuple[Learning, str]]:
    """The learnings to retire, each with the reason.

    They are judged oldest first, and the runs of one that is retired count against no other. What the
    operator restored stays.
    """
    retired = {learning.id for learning in learnings if learning.has(Ruling.RETIRE)}
    found = []
    for learning in learnings:
        if today - learning.learned_on <= _PROBATION and not learning.has(Ruling.RETIRE, Ruling.PROMOTE):
            evidence = [rate for rate in rates if retired.isdisjoint(rate.learnings)]
            if reason := harm_done(learning, evidence):
                retired.add(learning.id)
                found.append((learning, reason))
    return found


async def _pass_rates(session: AsyncSession, since: datetime, until: datetime) -> list[PassRate]:
    """The verifier's pass rates in the runs of a period that used learnings."""
    by_run: defaultdict[str, list[Step]] = defaultdict(list)
    days = {}
    for row in await steps_of_runs_with(session, USE_STEP, _SKILL_CHECKED, since, until, _RUNS_A_DAY):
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
