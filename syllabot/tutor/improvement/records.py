"""Writing a contest's outcome into the record, whether judges or the operator decided it."""

from datetime import date

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.improvement.contests import Match
from syllabot.domain.champions import ChampionState, Outcome, Task
from syllabot.domain.skills import Work
from syllabot.storage.champions import ContestRow, StandingRow, WorkRow
from syllabot.storage.learnings import add_learnings
from syllabot.tutor.context import Tutor
from syllabot.tutor.improvement.judges import tell_operator


async def record_match(
    tutor: Tutor,
    session: AsyncSession,
    row: StandingRow,
    played: Match,
    run_id: str,
    topic_id: int,
    today: date,
) -> None:
    async def kept(work: Work) -> int:
        session.add(stored := WorkRow(skill=row.skill, language=row.language, topic_id=topic_id, body=work))
        await session.flush()
        return stored.id

    contest, standing = played.contest, row.body
    founding, won = contest.task is Task.FOUND, contest.outcome is Outcome.WON
    holder = await kept(played.holder) if founding or standing.champion is None else standing.champion
    challenger = holder if played.challenger is played.holder else await kept(played.challenger)
    if founding:
        standing = standing.founded(challenger if won else holder, today)
    elif contest.task is Task.COMPARE:
        standing = standing.compared(challenger if won else None, today)
    elif contest.outcome is Outcome.DISPUTED:
        standing = standing.passed(today)
    else:
        standing = standing.replaced(challenger, today) if won else standing.defended(today)
    await set_standing(tutor, session, row, standing, today)
    session.add(
        ContestRow(
            skill=row.skill,
            language=row.language,
            held_on=today,
            run_id=run_id,
            challenger_id=challenger,
            holder_id=holder,
            result=contest.result,
            body=contest,
        )
    )
    add_learnings(session, row.skill, played.insights, f"run {run_id}", today)
    if contest.outcome is Outcome.DISPUTED:
        await tell_operator(tutor, session, "disputed", row.skill, once_per=f"{row.skill}:{holder}")


async def set_standing(
    tutor: Tutor, session: AsyncSession, row: StandingRow, standing: ChampionState, today: date
) -> None:
    if standing.champion is not None and standing.champion != row.body.champion:
        (await session.get_one(WorkRow, standing.champion)).crowned_on = today
    if standing.unsettled and not row.body.unsettled:
        await tell_operator(tutor, session, "unsettled", row.skill, once_per=f"{row.skill}:{today}")
    row.body = standing
