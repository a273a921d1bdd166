"""The tick: order lessons for learners who are due, start making them, and release those whose hour has come.

Any number of workers may tick at once.
"""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from more_itertools import map_reduce, roundrobin
from sqlalchemy import select, update

from syllabot.domain.calendar import CLOCK_DRIFT
from syllabot.domain.people import Platform
from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.learners import Learner, locked
from syllabot.storage.sittings import Sitting, SittingState
from syllabot.tutor.context import Tutor
from syllabot.tutor.daily.clock import bring_back
from syllabot.tutor.daily.making import set_going
from syllabot.tutor.daily.ordering import order_next_day

log = logging.getLogger(__name__)

CHAT_PLATFORMS = (Platform.TELEGRAM, Platform.DISCORD)


async def tick(tutor: Tutor, platforms: tuple[Platform, ...] = CHAT_PLATFORMS) -> None:
    """The terminal ticks for its own learner while it is open; the service ticks for everyone else."""
    now = tutor.now()
    async with tutor.db.read() as session:
        ours = select(Learner.id).where(Learner.platform.in_(platforms))
        due = (
            await session.scalars(ours.where(Learner.prepare_at <= now).order_by(Learner.prepare_at))
        ).all()
        ahead = (await session.scalars(ours.where(Learner.planned_at > now + CLOCK_DRIFT))).all()
    for learner_id in dict.fromkeys([*due, *ahead]):
        async with _alone(f"learner {learner_id}"), tutor.db.write() as session:
            learner = await locked(session, learner_id)
            if learner.planned_at and learner.planned_at > tutor.now() + CLOCK_DRIFT:
                await bring_back(session, learner, now)
            if learner.prepare_at and learner.prepare_at <= now:
                await order_next_day(session, learner, now)

    async with tutor.db.read() as session:
        waiting = Sitting.state.in_((SittingState.WANTED, SittingState.READY))
        actionable = select(Sitting).where(waiting, Sitting.act_at <= now, Sitting.platform.in_(platforms))
        sittings = (await session.scalars(actionable.order_by(Sitting.act_at))).all()
    for sitting in _each_chapter_first(sittings):
        async with _alone(f"sitting {sitting.id}"):
            await set_going(tutor, sitting)


async def reopen_interrupted(tutor: Tutor, platform: Platform) -> None:
    """Have the next tick restart lessons whose tasks ended with their process."""
    async with tutor.db.write() as session:
        interrupted = update(Sitting).where(
            Sitting.state == SittingState.MAKING, Sitting.platform == platform
        )
        await session.execute(interrupted.values(state=SittingState.WANTED))


def _each_chapter_first(sittings: Sequence[Sitting]) -> Iterator[Sitting]:
    """Jobs that wait for a shared lesson hold their places, so they queue behind all that will write one."""
    chapters = map_reduce(sittings, lambda sitting: (sitting.enrolment.topic_id, sitting.enrolment.chapter))
    return roundrobin(*chapters.values())


@asynccontextmanager
async def _alone(subject: str) -> AsyncIterator[None]:
    """One learner's trouble never holds up the others."""
    try:
        yield
    except UNAVAILABLE:
        raise
    except Exception:
        log.exception("The tick failed for %s, and will try again", subject)
