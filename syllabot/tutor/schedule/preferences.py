from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from sqlalchemy import delete

from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.learners import Learner, locked
from syllabot.tutor.context import Tutor
from syllabot.tutor.schedule.reminders import post_reminder
from syllabot.tutor.schedule.timetable import replan, reschedule


@asynccontextmanager
async def changing(tutor: Tutor, learner_id: int) -> AsyncIterator[Learner]:
    """Lend the learner's row for a change of settings, then bring their timetable in line."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        before = (learner.size, learner.language)
        yield learner
        same_lessons = before == (learner.size, learner.language)
        await (reschedule if same_lessons else replan)(session, learner, tutor.now())


async def set_paused(tutor: Tutor, learner_id: int, paused: bool) -> Learner:
    """A deliberate choice, which a closed chat does not undo by opening again."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.paused = paused
        await session.execute(delete(ClosedChat).where(ClosedChat.learner_id == learner_id))
        await reschedule(session, learner, tutor.now())
    return learner


async def expect(
    tutor: Tutor,
    learner_id: int,
    awaited: str | None,
    until: datetime | None = None,
    about: int | None = None,
) -> None:
    """Remember what the learner has been asked to type, and the id of the row that it is `about`."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.awaiting, learner.awaiting_until, learner.awaiting_about = awaited, until, about


async def set_reminder(tutor: Tutor, learner_id: int, wanted: bool) -> Learner:
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        learner.wants_reminder = wanted
        await post_reminder(session, learner, tutor.now())
    return learner
