from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from syllabot.storage.learners import Learner, locked
from syllabot.tutor.context import Tutor
from syllabot.tutor.daily.nudges import post_reminder
from syllabot.tutor.daily.timetable import replan

PATIENCE = timedelta(minutes=15)


@asynccontextmanager
async def changing(tutor: Tutor, learner_id: int) -> AsyncIterator[Learner]:
    """Lend the learner's row for a change of settings, then bring their timetable in line."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        yield learner
        await replan(session, learner, tutor.now())


async def expect(tutor: Tutor, learner_id: int, awaited: str | None, until: datetime | None = None) -> None:
    """Remember what the learner has been asked to type."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.awaiting, learner.awaiting_until = awaited, until


async def expect_about(tutor: Tutor, learner_id: int, awaited: str, row_id: int) -> None:
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.awaiting, learner.awaiting_about = awaited, row_id
        learner.awaiting_until = tutor.now() + PATIENCE


async def set_reminder(tutor: Tutor, learner_id: int, wanted: bool) -> Learner:
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.wants_reminder = wanted
        await post_reminder(session, learner, tutor.now())
    return learner
