"""A question whose process died is never left hanging: its outcome is sent, or it is apologised for."""

from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain import notices
from syllabot.domain.errors import SyllabotError
from syllabot.domain.runs import RunStatus
from syllabot.storage.outbox import Outgoing, post
from syllabot.storage.questions import Ask, AskState, move, was_asked_again
from syllabot.storage.quota import give_back
from syllabot.storage.runs import RunRow
from syllabot.tutor.context import Tutor

HEARTBEAT = timedelta(seconds=5)
_SILENCE = 4 * HEARTBEAT
_TIME_TO_TELL = timedelta(seconds=30)


async def insure_outcome(
    tutor: Tutor, session: AsyncSession, ask_id: int, error: BaseException | None
) -> None:
    """Have the outbox tell how an ask ended, unless `outcome_told` follows in time."""
    ask = await session.get_one(Ask, ask_id)
    if ask.asker:
        await post(
            session,
            ask.learner_id,
            ask.address,
            notices.QuestionOutcome(ask_id=ask_id, cause=getattr(error, "cause", SyllabotError.cause)),
            key=f"outcome:{ask_id}",
            due_at=tutor.now() + _TIME_TO_TELL,
            urgent=True,
            replaces=ask.draft_id,
        )


async def outcome_told(tutor: Tutor, ask_id: int) -> None:
    async with tutor.db.write() as session:
        await session.execute(delete(Outgoing).where(Outgoing.key == f"outcome:{ask_id}"))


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
                    notices.QuestionInterrupted(ask_id=ask.id),
                    key=f"interrupted:{ask.id}",
                    due_at=now,
                    urgent=True,
                    replaces=ask.draft_id,
                )
