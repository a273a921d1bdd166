"""A backlog of lessons on PostgreSQL, cleared by one worker and by three.

Each worker takes only two jobs at once, so that the simulated models' latency is the limit and not this
machine's cores, which the workers, the database and the simulation all share.
"""

import asyncio
import time
from datetime import timedelta
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from benchmarks.fleet import enrol_learners, environment_for, fleet, make_due, open_registrar, until
from syllabot.storage.sittings import Sitting
from tests.postgres import Postgres
from tests.standins.providers import Providers
from tests.standins.replies.verify import BENCHMARK_RATES
from tests.standins.web import BENCHMARK_DELAY, WebStandIn


async def measure(lessons=36, jobs_at_once=2):
    with Postgres(durable=True) as postgres:
        one, three = [await _seconds(postgres.database(), count, lessons, jobs_at_once) for count in (1, 3)]
    return {
        "one_worker_s": round(one, 1),
        "three_workers_s": round(three, 1),
        "speedup": round(one / three, 2),
        "lessons": lessons,
    }


async def _seconds(url, workers, lessons, jobs_at_once):
    with TemporaryDirectory() as home, WebStandIn() as web:
        async with Providers() as providers, open_registrar(home, url, providers, web) as tutor:
            await enrol_learners(tutor, range(100, 100 + lessons), topics=lessons)
            providers.timed, web.delay = True, BENCHMARK_DELAY
            providers.knobs.update(BENCHMARK_RATES)
            chosen = {"SYLLABOT_JOBS_AT_ONCE": str(jobs_at_once), "SYLLABOT_IMPROVE": "0"}
            async with fleet(
                environment_for(home, url, providers.env(), web.environment(), chosen)
            ) as running:
                for _ in range(workers):
                    await running.start("worker")
                await until(lambda: running.said("Syllabot is running") == workers)
                await make_due(tutor, over=timedelta())
                return await _until_made(tutor, lessons)


async def _until_made(tutor, lessons):
    started, made = time.monotonic(), select(func.count(Sitting.lesson_id))
    async with asyncio.timeout(30 * lessons):
        while True:
            async with tutor.db.read() as session:
                if await session.scalar(made) == lessons:
                    return time.monotonic() - started
            await asyncio.sleep(0.25)
