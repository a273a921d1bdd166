import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib import import_module
from pkgutil import walk_packages

import pytest
from dbos import DBOS
from sqlalchemy.exc import OperationalError

import syllabot.tutor
from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import SyllabotError
from syllabot.models.call_queue import in_background
from syllabot.scheduler import heartbeat, workflows
from syllabot.scheduler.heartbeat import Heartbeat
from syllabot.scheduler.jobs import JOBS
from syllabot.scheduler.timer import ticking
from syllabot.scheduler.worker import durable_runner, working
from syllabot.scheduler.workflows import UNNAMED_CHECKPOINTS, Workflows
from syllabot.storage.leases import lease
from syllabot.tutor.context import Job, PeriodicTask
from tests.databases import on_both


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(workflows, "_SECONDS_TO_FINISH", 0)


def open_worker(settings, jobs, name="local"):
    return open_tutor(settings, runner=lambda tutor: Workflows(tutor, jobs, name))


async def eventually(done, nudge):
    while not done.is_set():
        await nudge()
        await asyncio.sleep(0.05)


@on_both
async def test_a_dead_workers_job_is_adopted_and_repeats_only_the_step_in_flight(settings):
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
    for name, ending in (("dies", stuck), ("survives", done)):
        async with open_worker(settings, [job, sequel], name) as tutor:
            pulse = Heartbeat(tutor.jobs, name, timeout=1)
            await pulse.beat(tutor)
            async with tutor.jobs.running():
                await tutor.jobs.start(job, 7, urgent=True)
                await tutor.jobs.start(job, 7, urgent=True)
                await eventually(ending, partial(pulse.adopt_orphans, tutor))

    assert calls == ["first", "first", "second", "second", 8]


def job_of(name, steps, calls, stuck=None):
    """Its steps note their names in `calls`. Given `stuck`, the last sets it and never ends."""

    def named(step_name):
        async def step(_tutor, _subject):
            calls.append(step_name)
            if stuck and step_name == steps[-1]:
                stuck.set()
                await asyncio.Event().wait()

        step.__name__ = step_name
        return step

    return Job(name, tuple(map(named, steps)))


async def stop_in_the_last_step(settings, name, steps):
    job = job_of(name, steps, [], stuck := asyncio.Event())
    async with open_worker(settings, [job]) as tutor, tutor.jobs.running():
        await tutor.jobs.start(job, 7)
        await stuck.wait()


async def steps_taken_after_a_restart(settings, name, steps):
    job = job_of(name, steps, calls := [])
    async with open_worker(settings, [job]) as tutor, tutor.jobs.running():
        await (await DBOS.retrieve_workflow_async(f"{name}:7:0")).get_result(polling_interval_sec=0.05)
    return calls


@pytest.mark.parametrize(
    ("steps", "taken"), [("xabc", "xc"), ("bc", "c"), ("cba", "c"), ("ab", ""), ("xy", "xy")]
)
async def test_a_job_in_flight_takes_just_the_steps_of_a_new_release_that_it_has_not_finished(
    settings, steps, taken
):
    await stop_in_the_last_step(settings, "job", "abc")
    assert await steps_taken_after_a_restart(settings, "job", steps) == list(taken)


@on_both
async def test_a_job_left_by_the_first_release_goes_on_under_changed_steps(settings, monkeypatch):
    named = Workflows._step

    async def unnamed(*arguments):
        return bool(await named(*arguments))  # all that 0.1.0 put in a checkpoint

    with monkeypatch.context() as first_release:
        first_release.setattr(Workflows, "_step", unnamed)
        await stop_in_the_last_step(settings, "lesson", ["make", "release"])
    steps = ["prepare", "make", "release", "reflect_on"]
    assert await steps_taken_after_a_restart(settings, "lesson", steps) == [
        "prepare",
        "release",
        "reflect_on",
    ]


def test_the_steps_of_the_first_release_keep_their_names():
    steps = {job.name: {step.__name__ for step in job.steps} for job in JOBS}
    for job, names in UNNAMED_CHECKPOINTS.items():
        assert steps[job] >= set(names), "A renamed step runs again in jobs that had finished it."


def test_two_steps_of_a_job_cannot_share_a_name():
    with pytest.raises(ValueError, match="same name"):
        job_of("job", "aba", [])


@on_both
@pytest.mark.parametrize("overrides", [{"jobs_at_once": 1}])
async def test_urgent_work_passes_a_backlog_and_outlives_a_failed_checkpoint_until_it_is_purged(
    tutor, clock, monkeypatch
):
    begun, calls, done, checkpointed = [], [], asyncio.Event(), DBOS.run_step_async

    async def endless(_tutor, subject):
        begun.append(subject)
        await asyncio.Event().wait()

    async def first(_tutor, _subject):
        calls.append("first")
        monkeypatch.setattr(DBOS, "run_step_async", full_disk)

    async def full_disk(*_):
        monkeypatch.setattr(DBOS, "run_step_async", checkpointed)
        raise OSError("No space left on device")

    async def second(_tutor, _subject):
        calls.append("second")
        done.set()

    backlog, wanted = Job("backlog", (endless,)), Job("wanted", (first, second))
    runner = Workflows(tutor, [backlog, wanted], "local")
    async with runner.running():
        for subject in range(3):
            await runner.start(backlog, subject)
        await runner.start(wanted, 1, urgent=True)
        await eventually(done, lambda: runner.revive(tutor))
        await (await DBOS.retrieve_workflow_async("wanted:1:0")).get_result(polling_interval_sec=0.05)
        clock.now = datetime.now(UTC) + timedelta(days=8)
        await runner.purge(tutor)
        assert {workflow.workflow_id.partition(":")[0] for workflow in await DBOS.list_workflows_async()} == {
            "backlog"
        }

    assert calls == ["first", "second"]
    assert len(begun) == 1


@pytest.mark.parametrize("overrides", [{"jobs_at_once": 1}])
async def test_background_work_takes_no_lessons_place_and_is_stopped_without_a_warning(tutor, caplog):
    begun = asyncio.Queue()

    async def endless(_tutor, subject):
        begun.put_nowait((subject, in_background.get()))
        await asyncio.Event().wait()

    cycle, lesson = Job("cycle", (endless,), in_background=True), Job("lesson", (endless,))
    runner = Workflows(tutor, [cycle, lesson], "local")
    async with runner.running():
        for subject, job in enumerate((cycle, cycle, lesson)):
            await runner.start(job, subject)
            assert await begun.get() == (subject, job is cycle)
    assert "cancelled" not in caplog.text


async def test_a_worker_is_dead_only_after_a_whole_timeout_of_watching_it(tutor, clock, monkeypatch):
    class Jobs:
        adopted = frozenset()

        async def busy_workers(self):
            return {"other"}

        async def adopt(self, worker_ids):
            self.adopted = worker_ids

    class Time:
        now = 0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(heartbeat, "time", time := Time())
    ours, other = Heartbeat(jobs := Jobs(), "ours", 60), Heartbeat(jobs, "other", 60)
    clock.now -= timedelta(days=1)  # its clock is far behind

    async def watch(*moments):
        for time.now in moments:
            await ours.adopt_orphans(tutor)
        return jobs.adopted

    await other.beat(tutor)
    assert not await watch(0, 25, 50)
    clock.now += timedelta(seconds=1)
    await other.beat(tutor)
    assert not await watch(75, 100, 125)
    assert not await watch(900, 925, 950)  # after an outage of the database
    assert await watch(961) == {"other"}


async def test_a_periodic_task_that_fails_or_hangs_holds_up_no_other(tutor):
    failures, third = [], asyncio.Event()

    async def hangs(_tutor):
        await asyncio.Event().wait()

    async def fails(_tutor):
        failures.append(1)
        if len(failures) == 3:
            third.set()
        raise ValueError

    tasks = asyncio.all_tasks()
    async with ticking(tutor, [PeriodicTask(work, timedelta(milliseconds=10)) for work in (hangs, fails)]):
        await third.wait()
    assert asyncio.all_tasks() == tasks


async def test_sqlite_takes_one_worker(settings, database_url):
    if database_url:
        pytest.skip("PostgreSQL takes any number.")
    async with open_tutor(settings, runner=durable_runner) as tutor, lease(tutor.db, "worker"):
        with pytest.raises(SyllabotError, match="already running"):
            await working(tutor).__aenter__()


def test_every_job_is_known_to_the_workers_under_a_name_of_its_own():
    modules = (
        import_module(found.name) for found in walk_packages(syllabot.tutor.__path__, "syllabot.tutor.")
    )
    defined = {value for module in modules for value in vars(module).values() if isinstance(value, Job)}
    assert defined == set(JOBS)
    assert len({job.name for job in defined}) == len(defined)
