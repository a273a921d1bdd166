"""How a learner's source is doing."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from syllabot.domain.articles import Article
from syllabot.domain.courses import Enrolment
from syllabot.storage.courses import enrolments_of
from syllabot.storage.feeds import Feed, FeedEntry
from syllabot.storage.lessons import seen_by
from syllabot.storage.sources import Attachment, Health, OwnSource, feed_ids, health_of, owned_source
from syllabot.tutor.context import Tutor
from syllabot.tutor.sources.entries import LOOKED_AT, as_articles, is_repeat

_SHOWN = 5


class Overview(NamedTuple):
    source: OwnSource
    health: Health
    failing: Sequence[Feed]  # the worst few
    skipped: Sequence[FeedEntry]  # the newest few
    repeats: Sequence[Article]  # of what the learner has had, newest first
    courses: list[Enrolment]  # all that the learner follows
    attached: frozenset[int]  # the ids of those that this source serves


async def overview(tutor: Tutor, learner_id: int, source_id: int) -> Overview | None:
    repeats = await _repeats(tutor, learner_id, source_id)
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
            repeats,
            [row.record() for row in await enrolments_of(session, learner_id)],
            frozenset(await session.scalars(select(Attachment.enrolment_id).filter_by(source_id=source_id))),
        )


async def _repeats(tutor: Tutor, learner_id: int, source_id: int) -> list[Article]:
    newest = (
        select(FeedEntry.body, Feed.title)
        .join(Feed)
        .where(Feed.id.in_(feed_ids([source_id])), FeedEntry.fault.is_(None))
        .order_by(FeedEntry.dated_at.desc(), FeedEntry.id)
    )
    async with tutor.db.read() as session:
        entries = [(entry, title) for entry, title in await session.execute(newest.limit(LOOKED_AT))]
        if not entries or not (seen := await seen_by(session, learner_id)):
            return []
    return await asyncio.to_thread(lambda: [one for one in as_articles(entries) if is_repeat(one, seen)])
