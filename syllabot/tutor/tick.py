"""The tick: order lessons for learners who are due, start making them, and release those whose hour has come.

Any number of workers may tick at once.
"""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from more_itertools import map_reduce, roundrobin
from sqlalchemy import select, update

from syllabot.domain.accounts import Platform
from syllabot.domain.schedule import CLOCK_DRIFT
from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.tutor.context import Tutor
from syllabot.tutor.lessons.making import set_going
from syllabot.tutor.lessons.ordering import order_next_day
from syllabot.tutor.schedule.clock import bring_back

log = logging.getLogger(__name__)

CHAT_PLATFORMS = (Platform.TELEGRAM, Platform.DISCORD)


async def tick(tutor: Tutor, platforms: tuple[Platform, ...] = CHAT_PLATFORMS) -> None:
    """The terminal ticks for its own learner while it is open; the service ticks for everyone else."""
    now = tutor.now()
    async with tutor.db.read() as session:
        ours = select(LearnerRow.id).where(LearnerRow.platform.in_(platforms))
        due = (
            await session.scalars(ours.where(LearnerRow.prepare_at <= now).order_by(LearnerRow.prepare_at))
        ).all()
        ahead = (await session.scalars(ours.where(LearnerRow.planned_at > now + CLOCK_DRIFT))).all()
    for learner_id in dict.fromkeys([*due, *ahead]):
        async with _alone(f"learner {learner_id}"), tutor.db.write() as session:
            learner = await locked(session, learner_id)
            if learner.planned_at and learner.planned_at > tutor.now() + CLOCK_DRIFT:
                await bring_back(session, learner, now)
            if learner.prepare_at and learner.prepare_at <= now:
                await order_next_day(session, learner, now)

    async with tutor.db.read() as session:
        waiting = LessonOrder.state.in_((OrderState.WANTED, OrderState.READY))
        actionable = select(LessonOrder).where(
            waiting, LessonOrder.act_at <= now, LessonOrder.platform.in_(platforms)
        )
        orders = (await session.scalars(actionable.order_by(LessonOrder.act_at))).all()
    for order in _each_chapter_first(orders):
        async with _alone(f"sitting {order.id}"):
            await set_going(tutor, order)


async def reopen_interrupted(tutor: Tutor, platform: Platform) -> None:
    """Have the next tick restart lessons whose tasks ended with their process."""
    async with tutor.db.write() as session:
        interrupted = update(LessonOrder).where(
            LessonOrder.state == OrderState.MAKING, LessonOrder.platform == platform
        )
        await session.execute(interrupted.values(state=OrderState.WANTED))


def _each_chapter_first(orders: Sequence[LessonOrder]) -> Iterator[LessonOrder]:
    """Jobs that wait for a shared lesson hold their places, so they queue behind all that will write one."""
    chapters = map_reduce(orders, lambda order: (order.enrolment.topic_id, order.enrolment.position))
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
