import asyncio

from sqlalchemy.exc import OperationalError

from syllabot.scheduler import workflows as module
from syllabot.scheduler.workflows import Workflows
from syllabot.tutor.context import Job


async def test_a_job_outlives_its_worker_and_repeats_only_the_step_in_flight(tutor, monkeypatch):
    monkeypatch.setattr(module, "_SECONDS_TO_FINISH", 0)
    calls, stuck, done = [], asyncio.Event(), asyncio.Event()

    async def first(tutor, subject):
        calls.append("first")
        if len(calls) == 1:
            raise OperationalError("", None, OSError("database is locked"))

    async def second(tutor, subject):
        calls.append("second")
        if not stuck.is_set():
            stuck.set()
            await asyncio.Event().wait()
        await tutor.jobs.start(sequel, subject + 1)

    async def last(tutor, subject):
        calls.append(subject)
        done.set()

    job, sequel = Job("job", (first, second)), Job("sequel", (last,))
    for ending in (stuck, done):
        tutor.jobs = Workflows(tutor, [job, sequel], "local")
        async with tutor.jobs.running():
            await tutor.jobs.start(job, 7, urgent=True)
            await tutor.jobs.start(job, 7, urgent=True)
            await ending.wait()

    assert calls == ["first", "first", "second", "second", 8]
