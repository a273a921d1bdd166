"""The timer. It keeps no schedule of its own: each periodic task asks the database what is due."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from syllabot.tutor.context import PeriodicTask, Tutor

log = logging.getLogger(__name__)


@asynccontextmanager
async def ticking(tutor: Tutor, periodic_tasks: Iterable[PeriodicTask]) -> AsyncIterator[None]:
    """Do each periodic task now and at its interval. A slow or failing one holds up only itself."""
    under_way: set[asyncio.Task[Any]] = set()

    async def do(periodic: PeriodicTask) -> None:
        task = asyncio.current_task()
        assert task
        under_way.add(task)
        try:
            await periodic.work(tutor)
        except asyncio.CancelledError:
            pass  # APScheduler would report the shutdown as a failure
        except Exception:
            log.exception(
                "The periodic task %s failed, and will run again", getattr(periodic.work, "__name__", "")
            )
        finally:
            under_way.discard(task)

    timer = AsyncIOScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
    for periodic in periodic_tasks:
        timer.add_job(
            do,
            "interval",
            [periodic],
            seconds=periodic.every.total_seconds(),
            next_run_time=datetime.now(UTC),
        )
    timer.start()
    try:
        yield
    finally:
        timer.shutdown(wait=False)
        await asyncio.sleep(0)  # the shutdown is itself a callback of the loop
        await asyncio.gather(*under_way, return_exceptions=True)
