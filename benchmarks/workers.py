"""A backlog of lessons on PostgreSQL, cleared by one worker and by three, and what a lesson costs a worker.

Each worker takes only one job at a time, so that the simulated models' latency is the limit and not this
machine's cores, which the workers, the database and the simulation all share.
"""

import asyncio
import time
from datetime import timedelta
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from sqlalchemy import func, select, text

from benchmarks.fleet import enrol_learners, environment_for, fleet, make_due, open_registrar
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from tests.fakes.providers import Providers
from tests.fakes.replies.verify import BENCHMARK_RATES
from tests.fakes.web import BENCHMARK_DELAY, FakeWeb
from tests.postgres import Postgres

_SIZE = text("SELECT pg_database_size(current_database())")


class Cleared(NamedTuple):
    seconds: float
    cpu_ms: float  # of the workers, for each learner
    kilobytes: float  # by which the database grew, for each learner


async def measure(lessons=18, sharers=200):
    """`sharers` learners follow one course, so one lesson is written and the rest are given it."""
    with Postgres(durable=True) as postgres:
        one = await _clear(postgres.database(), workers=1, learners=lessons, topics=lessons, at_once=1)
        three = await _clear(postgres.database(), workers=3, learners=lessons, topics=lessons, at_once=1)
        shared = await _clear(postgres.database(), workers=1, learners=sharers, topics=1, at_once=20)
    return {
        "one_worker_s": round(one.seconds, 1),
        "three_workers_s": round(three.seconds, 1),
        "speedup": round(one.seconds / three.seconds, 2),
        "written_cpu_ms": round(one.cpu_ms),
        "written_kb": round(one.kilobytes),
        "shared_cpu_ms": round(shared.cpu_ms),
        "shared_kb": round(shared.kilobytes, 1),
    }


async def _clear(url, workers, learners, topics, at_once):
    with TemporaryDirectory() as home, FakeWeb() as web:
        async with Providers() as providers, open_registrar(home, url, providers, web) as tutor:
            await enrol_learners(tutor, range(100, 100 + learners), topics)
            providers.timed, web.delay = True, BENCHMARK_DELAY
            providers.knobs.update(BENCHMARK_RATES)
            chosen = {"SYLLABOT_JOBS_AT_ONCE": str(at_once), "SYLLABOT_IMPROVE": "0"}
            environment = environment_for(home, url, providers.env(), web.environment(), chosen)
            async with fleet(environment) as running:
                processes = [psutil.Process((await running.start("worker")).pid) for _ in range(workers)]
                await running.all_up()
                before = await _meters(tutor, processes)
                await make_due(tutor, over=timedelta())
                await _until_released(tutor, learners)
                after = await _meters(tutor, processes)
    seconds, cpu_seconds, size = (end - start for start, end in zip(before, after, strict=True))
    return Cleared(seconds, 1000 * cpu_seconds / learners, size / 1000 / learners)


async def _meters(tutor, processes):
    async with tutor.db.read() as session:
        size = await session.scalar(_SIZE)
    return time.monotonic(), sum(sum(process.cpu_times()[:2]) for process in processes), size


async def _until_released(tutor, learners):
    released = select(func.count(LessonOrder.lesson_id)).where(LessonOrder.state == OrderState.RELEASED)
    async with asyncio.timeout(30 * learners):
        while True:
            async with tutor.db.read() as session:
                if await session.scalar(released) == learners:
                    return
            await asyncio.sleep(0.25)
