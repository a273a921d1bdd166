"""Jobs as plain tasks, for commands that have to work beside the one process that runs the workflows."""

import asyncio
import logging

from syllabot.tutor.context import Job, Tutor

log = logging.getLogger(__name__)


class Tasks:
    """A `Runner` whose jobs end with the process."""

    def __init__(self, tutor: Tutor) -> None:
        self._tutor = tutor
        self._running: dict[tuple[str, int, int], asyncio.Task[None]] = {}

    async def start(self, job: Job, subject: int, *, attempt: int = 0, urgent: bool = False) -> None:
        key = (job.name, subject, attempt)
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._perform(job, subject))
            self._running[key].add_done_callback(lambda _: self._running.pop(key))

    async def finish(self) -> None:
        """Wait until every job has ended, those that they start included."""
        while self._running:
            await asyncio.wait(self._running.values())

    async def aclose(self) -> None:
        for task in self._running.values():
            task.cancel()
        await self.finish()

    async def _perform(self, job: Job, subject: int) -> None:
        try:
            for step in job.steps:
                await job.take_step(step, self._tutor, subject)
        except Exception:
            log.exception("The %s job failed", job.name)
