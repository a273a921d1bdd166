"""A worker: the timer, the workflows and a heartbeat."""

import socket
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta

from syllabot.domain.errors import SyllabotError
from syllabot.scheduler.heartbeat import Heartbeat
from syllabot.scheduler.jobs import JOBS, PERIODIC_TASKS
from syllabot.scheduler.timer import ticking
from syllabot.scheduler.workflows import Workflows
from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.leases import LeaseTaken, lease
from syllabot.tutor.context import PeriodicTask, Tutor

_BEATS_PER_TIMEOUT = 12


def durable_runner(tutor: Tutor) -> Workflows:
    """The `runner` to open a worker's tutor with."""
    # Under the same name at each start, SQLite's only worker takes up its own jobs without waiting.
    worker_id = "local" if tutor.db.is_sqlite else f"{socket.gethostname()}-{uuid.uuid4().hex[:8]}"
    return Workflows(tutor, JOBS, worker_id)


@asynccontextmanager
async def working(tutor: Tutor) -> AsyncIterator[None]:
    """Run the tutor's jobs as workflows, and do its periodic tasks."""
    workflows = tutor.jobs
    if not isinstance(workflows, Workflows):
        raise TypeError("A worker's tutor must be opened with `runner=durable_runner`.")
    async with AsyncExitStack() as stack:
        if tutor.db.is_sqlite:
            try:
                await stack.enter_async_context(lease(tutor.db, "worker"))
            except LeaseTaken:
                raise SyllabotError(
                    f"Syllabot is already running on {tutor.db.file()}. "
                    "Stop it first; several workers need PostgreSQL."
                ) from None
        timeout = tutor.settings.worker_timeout_seconds
        heartbeat = Heartbeat(workflows, workflows.worker_id, timeout)
        pulse = timedelta(seconds=timeout / _BEATS_PER_TIMEOUT)

        async def sign_off() -> None:
            with suppress(*UNAVAILABLE):
                await heartbeat.sign_off(tutor)

        await heartbeat.beat(tutor)
        stack.push_async_callback(sign_off)
        await stack.enter_async_context(workflows.running())
        own_tasks = [
            PeriodicTask(heartbeat.beat, pulse),
            PeriodicTask(heartbeat.adopt_orphans, pulse),
            PeriodicTask(workflows.revive, 2 * pulse),
            PeriodicTask(workflows.purge, timedelta(hours=1)),
        ]
        await stack.enter_async_context(ticking(tutor, [*PERIODIC_TASKS, *own_tasks]))
        yield
