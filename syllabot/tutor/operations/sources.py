"""How the search services and the learners' feeds have been answering."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from statistics import median
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.runs import Step
from syllabot.storage.feeds import Feed
from syllabot.storage.runs import StepRow

_LATEST_SEARCHES = 1000
_WORST_FEEDS = 50


class SearchHealth(NamedTuple):
    name: str
    searches: int
    failed: int
    empty: int
    median_seconds: float
    last_failure: str | None


class FeedHealth(NamedTuple):
    feeds: int
    failing: int
    worst: Sequence[Feed]


async def search_health(session: AsyncSession, since: datetime) -> list[SearchHealth]:
    latest = select(StepRow.body).where(StepRow.at >= since, StepRow.name == "search")
    by_source: defaultdict[str, list[Step]] = defaultdict(list)
    for step in await session.scalars(latest.order_by(StepRow.at.desc()).limit(_LATEST_SEARCHES)):
        by_source[step.tool].append(step)
    return [
        SearchHealth(
            name,
            searches=len(steps),
            failed=sum(not step.ok for step in steps),
            empty=sum(step.ok and not step.items_returned for step in steps),
            median_seconds=median(step.seconds for step in steps),
            last_failure=next((step.fallback_reason for step in steps if not step.ok), None),
        )
        for name, steps in sorted(by_source.items(), key=lambda item: -len(item[1]))
    ]


async def feed_health(session: AsyncSession) -> FeedHealth:
    feeds, failing = (await session.execute(select(func.count(), func.count(Feed.fault)))).one()
    worst = select(Feed).where(Feed.fault.is_not(None)).order_by(Feed.failures.desc(), Feed.id)
    return FeedHealth(feeds, failing, (await session.scalars(worst.limit(_WORST_FEEDS))).all())
