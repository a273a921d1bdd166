"""What waits for the operator, and what the operator may decide."""

import asyncio
import re
from collections.abc import Sequence
from datetime import date

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.improvement.distil import usable_advice
from syllabot.domain.champions import ContestResult, Task
from syllabot.domain.errors import BadInput
from syllabot.domain.learnings import Insight, Learning, Origin, Ruling, State
from syllabot.domain.record import Record
from syllabot.domain.skills import skill_named
from syllabot.storage.champions import (
    Calibration,
    ContestRow,
    StandingRow,
    WorkRow,
    installed_on,
    locked_standing,
)
from syllabot.storage.learnings import LearningRow, RulingRow, add_learnings, learnings_to_decide
from syllabot.tutor.context import Tutor
from syllabot.tutor.improvement.records import set_standing
from syllabot.tutor.improvement.selection import recurring

_CORRECTIONS_AT_ONCE = 50


class Decision(Record):
    """A yes-or-no question. Its texts come from learners, models and sources, so they must stay text."""

    key: str  # such as "dispute-7"
    skill: str
    question: str
    exhibits: dict[str, str]  # label: text


async def waiting(tutor: Tutor) -> list[Decision]:
    today = tutor.now().date()
    async with tutor.db.read() as session:
        disputes = [await _dispute(session, row) for row in await _open_disputes(session)]
        learnings, installed = (
            await learnings_to_decide(session, _CORRECTIONS_AT_ONCE),
            await installed_on(session, today),
        )
    corrections = [
        _about(learning, "correction", "Apply this learner's correction to everyone's lessons?")
        for learning in learnings
        if not (learning.shared or learning.has(Ruling.DECLINE))
        and learning.state(today, installed) is State.ACTIVE
    ]
    archived = [learning for learning in learnings if learning.state(today, installed) is State.ARCHIVED]
    settled = [
        learning for learning in learnings if learning.has(Ruling.PROMOTE, Ruling.DECLINE, Ruling.RETIRE)
    ]
    promotions = [
        _about(learning, "promotion", "This keeps being learned. Keep it for good?")
        for learning in await asyncio.to_thread(recurring, archived, settled)
    ]
    return [*disputes, *corrections, *promotions]


async def decide(tutor: Tutor, key: str, accept: bool) -> None:
    found = re.fullmatch(r"(\w+)-(\d+)", key)
    if not found or key not in {decision.key for decision in await waiting(tutor)}:
        raise BadInput(f"Nothing called {key} is waiting for a decision. `syllabot skills` lists what is.")
    kind, subject, today = found[1], int(found[2]), tutor.now().date()
    async with tutor.db.write() as session:
        if kind == "dispute":
            await _settle(tutor, session, await session.get_one(ContestRow, subject), accept, today)
        else:
            yes = Ruling.APPROVE if kind == "correction" else Ruling.PROMOTE
            session.add(
                RulingRow(learning_id=subject, ruling=yes if accept else Ruling.DECLINE, made_on=today)
            )


async def rule_on(tutor: Tutor, learning_id: int, ruling: Ruling) -> str:
    """Retire or restore a learning, and return its text."""
    async with tutor.db.write() as session:
        if (row := await session.get(LearningRow, learning_id)) is None:
            raise BadInput(f"There is no learning {learning_id}. `syllabot skills show SKILL` lists them.")
        session.add(
            RulingRow(learning_id=row.id, ruling=ruling, made_on=tutor.now().date(), reason="by the operator")
        )
    return row.text


async def restart(tutor: Tutor, skill_name: str, language: str | None = None) -> list[str]:
    """Have the next cycle look for a first champion again. Returns the languages concerned."""
    held = select(StandingRow).where(StandingRow.skill == skill_named(skill_name).name).with_for_update()
    async with tutor.db.write() as session:
        rows = [
            row
            for row in await session.scalars(held)
            if row.body.champion and language in (None, row.language)
        ]
        for row in rows:
            row.body = row.body.restarted()
    if not rows:
        raise BadInput(f"{skill_name} has no champion{f' in {language}' if language else ''} to restart.")
    return [row.language for row in rows]


async def forget_calibrations(tutor: Tutor) -> None:
    async with tutor.db.write() as session:
        await session.execute(delete(Calibration))


async def _open_disputes(session: AsyncSession) -> Sequence[ContestRow]:
    """A dispute lapses once the champion that it was about has gone."""
    champions = [standing.champion for standing in await session.scalars(select(StandingRow.body))]
    disputed = select(ContestRow).where(
        ContestRow.result == ContestResult.WAITING, ContestRow.holder_id.in_(champions)
    )
    return (await session.scalars(disputed.order_by(ContestRow.id))).all()


async def _dispute(session: AsyncSession, row: ContestRow) -> Decision:
    champion, challenger = [
        (await session.get_one(WorkRow, work)).body.text for work in (row.holder_id, row.challenger_id)
    ]
    votes = ", ".join(f"{judge}: challenger {vote}" for judge, vote in row.body.votes.items())
    return Decision(
        key=f"dispute-{row.id}",
        skill=row.skill,
        question="The judges cannot agree. Crown the challenger?",
        exhibits={
            "Champion": champion,
            "Challenger": challenger,
            "Votes": votes,
            "Would teach": row.body.why,
        },
    )


def _about(learning: Learning, kind: str, question: str) -> Decision:
    exhibits = {"Learning": learning.text, "From": learning.basis}
    return Decision(key=f"{kind}-{learning.id}", skill=learning.skill, question=question, exhibits=exhibits)


async def _settle(tutor: Tutor, session: AsyncSession, contest: ContestRow, crown: bool, today: date) -> None:
    row = await locked_standing(session, contest.skill, contest.language)
    await session.refresh(contest)
    if contest.result is not ContestResult.WAITING or row.body.champion != contest.holder_id:
        return  # settled from elsewhere a moment ago
    contest.result = ContestResult.CROWNED if crown else ContestResult.DEFENDED
    standing = row.body.ruled(
        contest.challenger_id if crown else None, contest.body.task is Task.CHALLENGE, today
    )
    await set_standing(tutor, session, row, standing, today)
    advice = usable_advice([contest.body.why] if crown else [])
    insights = (Insight(Origin.HUMAN_FEEDBACK, text) for text in advice)
    add_learnings(session, contest.skill, insights, f"dispute-{contest.id}", today)
