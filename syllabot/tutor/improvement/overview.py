"""Where each skill stands, for the operator."""

from datetime import date

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.improvement.judge import judge_names
from syllabot.domain.champions import ChampionState, Contest, ContestResult
from syllabot.domain.learnings import Origin, State
from syllabot.domain.record import Record
from syllabot.domain.skills import SKILLS, Skill, skill_named
from syllabot.storage.champions import (
    Calibration,
    ContestRow,
    DraftedAxes,
    StandingRow,
    WorkRow,
    installed_on,
)
from syllabot.storage.learnings import learnings_to_show
from syllabot.tutor.context import Tutor
from syllabot.tutor.improvement.judges import has_allowance
from syllabot.tutor.improvement.selection import for_prompt

_LATEST_CONTESTS = 10
_LATEST_CORRECTIONS = 50


class Champion(Record):
    id: int
    crowned_on: date | None
    text: str


class HeldContest(Record):
    held_on: date
    run_id: str
    result: ContestResult
    challenger_id: int
    details: Contest


class ChampionTitle(Record):
    """One skill in one language."""

    language: str
    champion: Champion | None
    stable: bool
    defences: int
    record: dict[ContestResult, int]
    archived: list[int]  # former champions
    contests: list[HeldContest]  # newest first
    flags: list[str]


class Learned(Record):
    id: int
    source: Origin
    text: str
    basis: str
    learned_on: date
    state: State
    shared: bool
    in_prompt: bool
    reason: str  # for its latest ruling


class SkillReport(Record):
    name: str
    kind: str
    axes: tuple[str, ...]
    titles: list[ChampionTitle]
    learnings: list[Learned]


async def overview(tutor: Tutor, only: str | None = None) -> list[SkillReport]:
    skills = [skill_named(only)] if only else SKILLS.values()
    async with tutor.db.read() as session:
        return [await _report(session, skill, tutor.now().date()) for skill in skills]


async def obstacles(tutor: Tutor) -> list[str]:
    """Why the cycle as a whole is not running, if it is not."""
    if not tutor.settings.improve:
        return ["Self-improvement is switched off by SYLLABOT_IMPROVE."]
    async with tutor.db.read() as session:
        failed = select(Calibration.judge).where(~Calibration.passed)
        unfit = await session.scalars(
            failed.where(Calibration.judge.in_(judge_names(tutor.settings, tutor.models)))
        )
    found = [
        f"The judge {name} failed its calibration and crowns nothing. Name a stronger one in SYLLABOT_JUDGES."
        for name in unfit
    ]
    return (
        found if await has_allowance(tutor) else [*found, "The cycle has used its allowance, and is waiting."]
    )


async def _report(session: AsyncSession, skill: Skill, today: date) -> SkillReport:
    drafted, installed = await session.get(DraftedAxes, skill.name), await installed_on(session, today)
    learnings = await learnings_to_show(session, skill.name, _LATEST_CORRECTIONS)
    active = (found for found in learnings if found.shared and found.state(today, installed) is State.ACTIVE)
    in_prompt = {learning.id for learning in for_prompt(active)}
    standings = select(StandingRow).where(StandingRow.skill == skill.name).order_by(StandingRow.language)
    return SkillReport(
        name=skill.name,
        kind=skill.kind,
        axes=skill.axes or (drafted.axes if drafted else ()),
        titles=[await _title(session, row) for row in (await session.scalars(standings)).all()],
        learnings=[
            Learned(
                **learning.model_dump(include={"id", "text", "basis", "learned_on"}),
                source=learning.origin,
                state=learning.state(today, installed),
                shared=learning.shared,
                in_prompt=learning.id in in_prompt,
                reason=learning.events[-1].reason if learning.events else "",
            )
            for learning in learnings
        ],
    )


async def _title(session: AsyncSession, row: StandingRow) -> ChampionTitle:
    standing, here = row.body, (ContestRow.skill == row.skill, ContestRow.language == row.language)
    results = await session.execute(
        select(ContestRow.result, func.count()).where(*here).group_by(ContestRow.result)
    )
    latest = select(ContestRow).where(*here).order_by(ContestRow.id.desc()).limit(_LATEST_CONTESTS)
    contests = [
        HeldContest(
            held_on=c.held_on, run_id=c.run_id, result=c.result, challenger_id=c.challenger_id, details=c.body
        )
        for c in await session.scalars(latest)
    ]
    crowned = select(WorkRow.id).where(
        WorkRow.skill == row.skill, WorkRow.language == row.language, WorkRow.crowned_on.is_not(None)
    )
    work = await session.get(WorkRow, standing.champion) if standing.champion else None
    return ChampionTitle(
        language=row.language,
        champion=Champion(id=work.id, crowned_on=work.crowned_on, text=work.body.text) if work else None,
        stable=standing.stable,
        defences=standing.defences,
        record=dict(results.all()),
        archived=[
            found
            for found in await session.scalars(crowned.order_by(WorkRow.id))
            if found != standing.champion
        ],
        contests=contests,
        flags=_flags(standing, contests),
    )


def _flags(standing: ChampionState, contests: list[HeldContest]) -> list[str]:
    raised = {
        "unsettled: champions keep being replaced, and this month's restarts are used up": standing.unsettled,
        "restarting: the next cycle looks for a first champion": standing.restarting,
        "expired: the skill went unused for a month": standing.champion is None and bool(contests),
        "not improved: the latest challenger lost, and so did its redos": any(
            contest.result is ContestResult.NOT_IMPROVED for contest in contests[:1]
        ),
    }
    return [flag for flag, is_raised in raised.items() if is_raised]
