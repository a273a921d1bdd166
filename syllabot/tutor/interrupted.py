"""A question whose process died is apologised for, and costs its learner nothing."""

from datetime import timedelta

from sqlalchemy import select, update

from syllabot.domain.runs import RunStatus
from syllabot.storage.asks import Ask, AskState, move, was_asked_again
from syllabot.storage.outbox import post
from syllabot.storage.quota import give_back
from syllabot.storage.runs import RunRow
from syllabot.tutor.context import Tutor

HEARTBEAT = timedelta(seconds=5)
_SILENCE = 4 * HEARTBEAT


async def apologise_for_interrupted(tutor: Tutor) -> None:
    now = tutor.now()
    async with tutor.db.read() as session:
        silent = select(Ask).where(Ask.state == AskState.RUNNING, Ask.alive_at < now - _SILENCE)
        asks = (await session.scalars(silent)).all()
    for ask in asks:
        async with tutor.db.write() as session:
            if not await move(session, ask.id, AskState.RUNNING, AskState.FAILED):
                continue
            if ask.quota_date:
                await give_back(session, ask.learner_id, ask.quota_date)
            failed = update(RunRow).values(status=RunStatus.FAILED, error="It was interrupted by a restart.")
            await session.execute(failed.where(RunRow.id == ask.run_id))
            # Nobody is waiting in a chat for what was asked on the command line.
            if ask.asker and (ask.draft_id or not await was_asked_again(session, ask)):
                await post(
                    session,
                    ask.learner_id,
                    ask.address,
                    "interrupted",
                    {"ask_id": ask.id},
                    key=f"interrupted:{ask.id}",
                    due_at=now,
                    urgent=True,
                    replaces=ask.draft_id,
                )
        tutor.posted.set()
