from datetime import timedelta

import pytest
from sqlalchemy import inspect, select

from syllabot.domain.accounts import Role
from syllabot.storage.courses import Topic
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lessons import Cited, ExerciseRow, LessonRow, exercises_of
from syllabot.tutor.improvement.cycle import start_cycles
from syllabot.tutor.improvement.overview import overview
from tests.fakes.replies.improve import is_calibration, preferring
from tests.fakes.trends import FakeTrends


class Academy:
    """The cycle day by day, with judges who vote as a test tells them to."""

    def __init__(self, school, providers):
        self.school, self.tutor, self.providers = school, school.tutor, providers
        self.day = 0

    async def enrol_owner(self):
        owner = await self.school.student("tides")
        async with self.tutor.db.write() as session:
            (await session.get_one(LearnerRow, (await owner.learner()).id)).role = Role.OWNER
        return owner

    async def cycle(self):
        await start_cycles(self.tutor)
        await self.school.settle()

    async def next_day(self):
        """With a reworded copy of the first lesson, which is far quicker than teaching a new one."""
        self.day += 1
        self.school.clock.now += timedelta(days=1)
        async with self.tutor.db.write() as session:
            first = await session.scalar(select(LessonRow).order_by(LessonRow.id).limit(1))
            row = LessonRow(
                **{c.key: getattr(first, c.key) for c in inspect(LessonRow).column_attrs if c.key != "id"}
            )
            row.cards = (first.cards[0].model_copy(update={"title": f"Day {self.day}"}),)
            row.chapter_id = (await session.get(Topic, first.topic_id)).course.chapters[1].id
            row.created_at = self.tutor.now()
            session.add(row)
            exercise = (await exercises_of(session, first.id))[0].body
            cited = await session.scalars(select(Cited.article_id).where(Cited.lesson_id == first.id))
            session.add_all(Cited(lesson_id=row.id, article_id=article) for article in cited)
            session.add(
                ExerciseRow(
                    lesson_id=row.id, body=exercise.model_copy(update={"question": f"Why {self.day}?"})
                )
            )
        await self.cycle()

    def judge(self, merit):
        """`merit(call, work)` rates each work outside calibration. The higher one wins."""

        def rule(call):
            return None if is_calibration(call) else preferring(call, lambda work: merit(call, work))

        self.providers.always(rule, when="Preference")

    async def report(self, skill="cards"):
        return (await overview(self.tutor, skill))[0]

    async def in_language(self, skill="cards"):
        return next(iter((await self.report(skill)).titles), None)


@pytest.fixture
def academy(school, providers):
    return Academy(school, providers)


@pytest.fixture
def overrides():
    return {"improve_budget_usd": 1}


@pytest.fixture
def web():
    with FakeTrends() as running:
        yield running
