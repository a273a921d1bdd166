"""Self-improvement's share of a month's spending, with default settings, against the simulated providers."""

from datetime import timedelta

from sqlalchemy import func, select

from benchmarks.lesson import fresh_school
from syllabot.storage.champions import ContestRow
from syllabot.storage.lessons import LessonRow
from syllabot.storage.runs import RunRow, StepRow
from syllabot.tutor.improvement.cycle import start_cycles
from tests.fakes.providers import Providers
from tests.fakes.replies.verify import BENCHMARK_RATES
from tests.fakes.trends import FakeTrends

TOPICS = """investing astronomy nutrition philosophy networking genetics architecture chess geology statistics
linguistics photography robotics gardening economics cryptography sailing painting weather ecology"""
TOPICS = TOPICS.split()


async def measure(days=30, topics=20, seed=0):
    with FakeTrends(seed=seed) as web:
        async with (
            Providers(seed=seed) as providers,
            fresh_school(**providers.settings(), **web.settings(), embedder="none") as school,
        ):
            providers.knobs.update(BENCHMARK_RATES)
            people = [await school.student(topic) for topic in TOPICS[:topics]]
            for day in range(days):
                await live_a_day(school, people, day)
                providers.calls.clear()
            return await figures(school.tutor)


async def live_a_day(school, people, day):
    """Lessons are prepared, the cycle runs, and they go out. One question and one /ideas keep every skill in use."""
    if day:
        await school.wait(hours=21, minutes=30)
    asker = people[day % len(people)]
    await asker.send(f"What are the risks of {TOPICS[day % len(people)]}?")
    await asker.send("/ideas")
    await start_cycles(school.tutor)
    await school.settle()
    if day:
        school.clock.now += timedelta(hours=2, minutes=30)
        await school.tick()
    for person in people:
        await person.send("/today")  # a learner who is never seen is eventually left in peace


async def figures(tutor):
    async with tutor.db.read() as session:
        by_kind = select(RunRow.kind, func.sum(StepRow.usd)).join(StepRow).group_by(RunRow.kind)
        usd = dict((await session.execute(by_kind)).all())
        lessons, contests = [
            await session.scalar(select(func.count(row.id))) for row in (LessonRow, ContestRow)
        ]
    return {
        "overhead": round(usd["improve"] / sum(usd.values()), 3),
        "improve_usd": round(usd["improve"], 3),
        "total_usd": round(sum(usd.values()), 3),
        "lessons": lessons,
        "contests": contests,
    }
