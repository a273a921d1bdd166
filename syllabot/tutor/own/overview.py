"""How a learner's source is doing."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from syllabot.storage.courses import Enrolment, enrolments_of
from syllabot.storage.feeds import Feed, FeedEntry
from syllabot.storage.own_sources import Attachment, Health, OwnSource, feed_ids, health_of, owned_source
from syllabot.tutor.context import Tutor

_SHOWN = 5


class Overview(NamedTuple):
    source: OwnSource
    health: Health
    failing: Sequence[Feed]  # the worst few
    skipped: Sequence[FeedEntry]  # the newest few
    courses: list[Enrolment]  # all that the learner follows
    attached: frozenset[int]  # the ids of those that this source serves


async def overview(tutor: Tutor, learner_id: int, source_id: int) -> Overview | None:
    async with tutor.db.read() as session:
        if (source := await owned_source(session, learner_id, source_id)) is None:
            return None
        feeds = feed_ids([source_id])
        failing = select(Feed).where(Feed.id.in_(feeds), Feed.fault.is_not(None))
        skipped = select(FeedEntry).where(FeedEntry.feed_id.in_(feeds), FeedEntry.fault.is_not(None))
        return Overview(
            source,
            await health_of(session, source_id),
            (await session.scalars(failing.order_by(Feed.failures.desc(), Feed.id).limit(_SHOWN))).all(),
            (await session.scalars(skipped.order_by(FeedEntry.dated_at.desc()).limit(_SHOWN))).all(),
            await enrolments_of(session, learner_id),
            frozenset(await session.scalars(select(Attachment.enrolment_id).filter_by(source_id=source_id))),
        )
