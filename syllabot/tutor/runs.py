"""Runs whose steps are stored as they happen, and whose spending is held under the daily caps."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import update

from syllabot.domain.errors import SyllabotError
from syllabot.domain.runs import RunStatus, Step
from syllabot.run import Run, current_run_id
from syllabot.storage.runs import RunRow, steps_of
from syllabot.tutor.context import Tutor
from syllabot.tutor.ledger import StoredLedger

log = logging.getLogger(__name__)


@asynccontextmanager
async def recorded(
    tutor: Tutor,
    kind: str,
    subject: str,
    learner_id: int | None,
    *,
    run_id: str = "",
    scheduled: bool = False,
) -> AsyncIterator[Run]:
    """Open a run, or resume the one stored under `run_id`.

    It ends with the status of the error that leaves the block, the status that the block set, or `ok`.
    """
    run_id = run_id or Run().id
    async with tutor.db.write() as session:
        if row := await session.get(RunRow, run_id):
            row.status, row.error = RunStatus.RUNNING, None
            earlier = await steps_of(session, run_id)
        else:
            row = RunRow(id=run_id, kind=kind, subject=subject, learner_id=learner_id, started_at=tutor.now())
            session.add(row)
            earlier = []
    run = resumed(tutor, row, earlier, scheduled=scheduled)
    outer_run_id, started, error = current_run_id.get(), time.monotonic(), None
    current_run_id.set(run_id)
    try:
        yield run
    except asyncio.CancelledError:
        run.status = RunStatus.CANCELLED
        raise
    except BaseException as raised:
        run.status = raised.status if isinstance(raised, SyllabotError) else RunStatus.FAILED
        error = tutor.settings.redact(str(raised) or type(raised).__name__)
        raise
    finally:
        if run.status is RunStatus.RUNNING:
            run.status = RunStatus.OK
        seconds = time.monotonic() - started
        if scheduled:  # nobody watched it, so the log is its only sign
            log.info("Finished a scheduled %s: %s, in %.1f s", kind, run.status, seconds)
        current_run_id.set(outer_run_id)
        await asyncio.shield(_close(tutor, run, error, seconds))


def resumed(tutor: Tutor, row: RunRow, earlier: list[Step], *, scheduled: bool = False) -> Run:
    """Add steps to a stored run without changing how it ended."""
    return Run(StoredLedger(tutor, row.id, row.learner_id, scheduled), row.id, earlier, scheduled=scheduled)


async def _close(tutor: Tutor, run: Run, error: str | None, seconds: float) -> None:
    async with tutor.db.write() as session:
        closing = update(RunRow).values(status=run.status, error=error, seconds=RunRow.seconds + seconds)
        await session.execute(closing.where(RunRow.id == run.id))
