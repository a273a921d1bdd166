"""Jobs as DBOS workflows, whose finished steps survive the process."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from contextvars import Context
from datetime import timedelta
from itertools import count
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID

from syllabot.cancelling import cancel_all
from syllabot.models.selection import choose_models
from syllabot.storage.database import UNAVAILABLE, WORKFLOW_SCHEMA
from syllabot.tutor.context import Job, JobStep, Tutor

log = logging.getLogger(__name__)

# A queue each, so that a morning's backlog never takes the place of a person who is waiting,
# and work that can wait takes the place of neither.
_URGENT, _SCHEDULED, _BACKGROUND = "urgent", "scheduled", "background"
_JOBS_AT_ONCE = 20
# DBOS would otherwise hash the code, and strand unfinished work at every upgrade.
_VERSION = "1"
_SECONDS_TO_FINISH = 7  # within the ten that Docker allows before it kills
_HISTORY = timedelta(days=7)
_PURGED_AT_ONCE = 500
# The checkpoints of 0.1.0 say only `true`. These are the steps that they stand for, by position.
UNNAMED_CHECKPOINTS = {
    "lesson": ("make", "release", "reflect_on"),
    "recheck": ("recheck", "undo"),
    "undo": ("undo",),
    "fresh-questions": ("write_variants",),
    "ideas": ("make_ideas",),
    "feeds": ("poll_due",),
    "feed-import": ("import_feeds",),
    "improve": ("run_cycle",),
    "scrub": ("_scrub_after_erasure",),
}


class Workflows:
    """A `Runner` that checkpoints each step, so that another worker or release can go on with the job."""

    def __init__(self, tutor: Tutor, jobs: Iterable[Job], worker_id: str) -> None:
        self._tutor, self.worker_id = tutor, worker_id
        self._jobs = {job.name: job for job in jobs}
        self._open = asyncio.Event()
        self._performing: dict[asyncio.Task[Any], str | None] = {}
        self._unattended: set[str] = set()
        self._in_a_step: set[asyncio.Future[None]] = set()

    async def start(self, job: Job, subject: int, *, attempt: int = 0, urgent: bool = False) -> None:
        if job.name not in self._jobs:
            raise LookupError(f"syllabot.scheduler.jobs does not list the {job.name} job.")
        queue = _BACKGROUND if job.in_background else _URGENT if urgent else _SCHEDULED
        with SetWorkflowID(f"{job.name}:{subject}:{attempt}"):
            await DBOS.enqueue_workflow_async(queue, self._workflow, job.name, subject, queue)
        DBOS.wake_queue(queue)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Take jobs until the block ends. DBOS takes over the loop's threads, so leave it after their users."""
        self._launch()
        try:
            slots = self._jobs_at_once()
            for queue, most in ((_URGENT, slots), (_SCHEDULED, slots), (_BACKGROUND, _JOBS_AT_ONCE)):
                await DBOS.register_queue_async(queue, worker_concurrency=most, on_conflict="always_update")
            self._open.set()
            yield
        finally:
            await self._wind_down()
            await _destroy()

    async def busy_workers(self) -> set[str]:
        begun = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
        return {workflow.executor_id for workflow in begun if workflow.executor_id}

    async def adopt(self, worker_ids: set[str]) -> None:
        if adopted := await DBOS.recover_workflows_async(sorted(worker_ids)):
            log.info("Adopted %d jobs of %s", len(adopted), ", ".join(sorted(worker_ids)))

    async def revive(self, _tutor: Tutor) -> None:
        """Restart workflows that ended because DBOS could not write a checkpoint, as on a full disk.

        They are marked as failed or, if that could not be written either, still as this worker's.
        """
        for failed in await DBOS.list_workflows_async(status="ERROR", load_output=False):
            steps = await DBOS.list_workflow_steps_async(failed.workflow_id)
            finished = sum(step["error"] is None for step in steps)
            await DBOS.rewind_workflow_async(
                failed.workflow_id, start_step=finished + 1, queue_name=failed.queue_name
            )
        ours = await DBOS.list_workflows_async(
            status="PENDING", executor_id=self.worker_id, load_output=False
        )
        queues = {workflow.workflow_id: workflow.queue_name for workflow in ours}
        unattended = queues.keys() - set(self._performing.values())
        # Twice in a row, since one may just have been starting or ending.
        for workflow_id in unattended & self._unattended:
            await DBOS.resume_workflow_async(workflow_id, queue_name=queues[workflow_id])
        self._unattended = unattended - self._unattended

    async def purge(self, tutor: Tutor) -> None:
        before = tutor.now() - _HISTORY
        while old := await DBOS.list_workflows_async(
            completed_before=before.isoformat(), limit=_PURGED_AT_ONCE, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])

    def _launch(self) -> None:
        async def workflow(name: str, subject: int, queue: str) -> None:
            if job := self._jobs.get(name):
                await self._perform(job, subject, queue)
            else:
                log.error("This release has no %s job, so the one for %d is dropped", name, subject)

        database, level = self._tutor.db, self._tutor.settings.log_level
        if database.is_sqlite:
            with closing(sqlite3.connect(database.file(".workflows"))) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
        # Finding a handler, DBOS adds none of its own and its lines join the others.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        logging.getLogger("dbos").addFilter(_is_news)
        DBOS(
            config={
                "name": "syllabot",
                "system_database_url": database.workflow_url.render_as_string(hide_password=False),
                "dbos_system_schema": WORKFLOW_SCHEMA,
                "sys_db_pool_size": 5,
                "application_version": _VERSION,
                "executor_id": self.worker_id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING" if level == "INFO" else level,
            }
        )

        # The attempt limit is off because a restart that interrupts a job counts against it.
        self._workflow = DBOS.workflow(name="job", max_recovery_attempts=None)(workflow)
        DBOS.launch()

    def _jobs_at_once(self) -> int:
        settings = self._tutor.settings
        # An embedded writer takes one request at a time, and the others would wait out their deadlines.
        embedded = choose_models(settings).writer.startswith("local:")
        return settings.jobs_at_once or (1 if embedded else _JOBS_AT_ONCE)

    async def _perform(self, job: Job, subject: int, queue: str) -> None:
        """Run the steps that no checkpoint names, strictly in turn.

        DBOS replays checkpoints by position, whichever step is asked for. So each holds the name of the step that
        it finished, and that name is believed over the step that this release would have run there.
        """
        task = asyncio.current_task()
        assert task
        self._performing[task] = workflow_id = DBOS.workflow_id
        task.add_done_callback(self._performing.pop)
        task.add_done_callback(lambda _: DBOS.wake_queue(queue) if self._open.is_set() else None)
        finished: list[str] = []
        while step := job.next_step(finished):
            await self._open.wait()
            checkpointed = asyncio.get_running_loop().create_future()
            self._in_a_step.add(checkpointed)
            try:
                outcome = await DBOS.run_step_async({"name": "step"}, self._step_apart, job, step, subject)
                if not outcome:
                    return
                finished.append(UNNAMED_CHECKPOINTS[job.name][len(finished)] if outcome is True else outcome)
                log.debug("%s step %s is finished", workflow_id, finished[-1])
            finally:
                self._in_a_step.discard(checkpointed)
                checkpointed.set_result(None)

    async def _step_apart(self, job: Job, step: JobStep, subject: int) -> str | bool:
        """Run the step outside DBOS's context, in which it would not be allowed to start another job."""
        log.debug("%s step %s begins", DBOS.workflow_id, step.__name__)
        return await asyncio.create_task(self._step(job, step, subject), context=Context())

    async def _step(self, job: Job, step: JobStep, subject: int) -> str | bool:
        """The step's name, or False if it failed. A raised error would be replayed as another type."""
        for failures in count():
            try:
                await job.take_step(step, self._tutor, subject)
                break
            except UNAVAILABLE:
                log.warning("The %s job for %d will try again", job.name, subject, exc_info=True)
                await asyncio.sleep(min(0.25 * 2 ** min(failures, 8), 30))
            except Exception:
                log.exception("The %s job for %d failed", job.name, subject)
                return False
        return step.__name__

    async def _wind_down(self) -> None:
        """Let the steps in flight finish if they are quick. The rest of each job waits for the next worker."""
        self._open.clear()
        if self._in_a_step:
            log.info("Waiting up to %d s for %d jobs", _SECONDS_TO_FINISH, len(self._in_a_step))
            await asyncio.wait(self._in_a_step, timeout=_SECONDS_TO_FINISH)
        await cancel_all(self._performing)


def _is_news(record: logging.LogRecord) -> bool:
    """False for DBOS's warning about each job that a clean stop leaves to the next worker."""
    return not record.getMessage().startswith("Asyncio task cancelled")


async def _destroy() -> None:
    # From a thread outside the loop's own, while the loop still answers DBOS's threads.
    loop, threads = asyncio.get_running_loop(), ThreadPoolExecutor()
    await loop.run_in_executor(threads, lambda: DBOS.destroy(destroy_registry=True))
    loop.set_default_executor(threads)
