"""Cost and quality by stage and day."""

from datetime import UTC, date, datetime, time

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.calendar import DAY
from syllabot.storage.runs import StepRow
from syllabot.storage.stage_days import StageDay
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor

CARD_CHECK, QUIZ_CHECK = "lesson/card-checked", "lesson/quizzes-checked"
# Where each check's note says how many it saw and how many it let through.
_COUNTS = {CARD_CHECK: ("drafted", "supported"), QUIZ_CHECK: ("checked", "passed")}


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


async def stages_since(tutor: Tutor, first_day: date) -> list[StageDay]:
    """Only today's steps are read; the days before it have been added up once."""
    await close_days(tutor)
    async with tutor.db.read() as session:
        closed = await session.scalars(select(StageDay).where(StageDay.day >= first_day))
        return [*closed, *await _added_up(session, tutor.now().date())]


async def close_days(tutor: Tutor) -> None:
    today = midnight(tutor.now().date())
    while True:
        async with tutor.db.read() as session:
            last = await session.scalar(select(func.max(StageDay.day)))
            unread = [StepRow.at < today, *([StepRow.at >= midnight(last + DAY)] if last else [])]
            first = await session.scalar(select(func.min(StepRow.at)).where(*unread))
            stages = await _added_up(session, first.date()) if first else []
        if not stages:
            return
        async with tutor.db.write() as session:
            columns = StageDay.__table__.columns.keys()
            rows = [{column: getattr(stage, column) for column in columns} for stage in stages]
            await session.execute(upsert(session, StageDay).on_conflict_do_nothing(), rows)


async def _added_up(session: AsyncSession, day: date) -> list[StageDay]:
    on_day = (StepRow.at >= midnight(day), StepRow.at < midnight(day + DAY))
    sums = select(StepRow.name, func.count(), func.count().filter(~StepRow.ok), func.sum(StepRow.usd))
    stages = {
        name: StageDay(day=day, stage=name, steps=steps, failed=failed, usd=usd, checked=0, passed=0)
        for name, steps, failed, usd in await session.execute(sums.where(*on_day).group_by(StepRow.name))
    }
    checks = select(StepRow.body).where(*on_day, StepRow.name.in_(_COUNTS.keys() & stages.keys()))
    async for note in await session.stream_scalars(checks.execution_options(yield_per=200)):
        checked, passed = (note.detail.get(key) for key in _COUNTS[note.step])
        if isinstance(checked, int) and isinstance(passed, int):
            stages[note.step].checked += checked
            stages[note.step].passed += passed
    return list(stages.values())
