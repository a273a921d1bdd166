"""A learner's own material, as the sources of a lesson."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select, update

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.runs import DataSource
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Entry
from syllabot.run import Run
from syllabot.sources.source import Query, Source
from syllabot.storage.articles import ArticleRow
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.feeds import Feed, FeedEntry
from syllabot.storage.lessons import seen_by
from syllabot.storage.sources import OWN, attached_to, feed_ids, muted_by
from syllabot.text.links import is_on
from syllabot.text.ranking import KeywordIndex
from syllabot.tutor.context import Tutor
from syllabot.tutor.sources.entries import LOOKED_AT, as_articles, is_new

_NEWEST = 3000  # entries that are ranked, however many feeds there are
_FETCH_ROUNDS = 2
_PAGE_SECONDS = 8
_OUTAGE = timedelta(days=3)  # a page that is out of reach for longer is a dead link


class Personal(NamedTuple):
    sources: list[Source]
    muted_sites: frozenset[str]


def is_own_course(enrolment: EnrolmentRow) -> bool:
    return any(location.startswith(OWN) for location in enrolment.topic.locations)


async def personal(tutor: Tutor, enrolment: EnrolmentRow) -> Personal:
    """What this learner has added to a course, and what they keep out of it."""
    async with tutor.db.read() as session:
        muted = frozenset(row.site for row in await muted_by(session, enrolment.learner_id))
        attached = await attached_to(session, enrolment.id)
    sources: list[Source] = []
    # A course that others share must not be planned from one learner's material.
    if enrolment.topic.course or enrolment.topic.owner_id:
        if documents := [source.article_id for source in attached if source.article_id]:
            sources.append(OwnDocuments(tutor, documents))
        if feeds := [source.id for source in attached if not source.article_id]:
            digest = is_own_course(enrolment) and enrolment.finished
            sources.append(OwnFeeds(tutor, enrolment.learner_id, feeds, muted, digest=digest))
    return Personal(sources, muted)


class OwnDocuments:
    name = "your documents"
    kind = SourceKind.DOCUMENT
    remote = False

    def __init__(self, tutor: Tutor, article_ids: Sequence[int]) -> None:
        self._tutor, self._article_ids = tutor, article_ids

    async def search(self, run: Run, query: Query) -> list[Article]:
        """All of them: the learner chose them for this course, and the lesson picks the passages."""
        async with run.step("search", self.name, DataSource.LOCAL) as step, self._tutor.db.read() as session:
            chosen = select(ArticleRow.body).where(ArticleRow.id.in_(self._article_ids))
            articles = list(await session.scalars(chosen.order_by(ArticleRow.id)))
            step.items_returned = len(articles)
            return articles


class OwnFeeds:
    name = "your feeds"
    kind = SourceKind.FEED
    remote = False

    def __init__(
        self, tutor: Tutor, learner_id: int, source_ids: Sequence[int], muted: frozenset[str], *, digest: bool
    ) -> None:
        """A `digest` takes the newest entries, whatever they are about."""
        self._tutor, self._learner_id, self._source_ids = tutor, learner_id, source_ids
        self._muted, self._digest = muted, digest

    async def search(self, run: Run, query: Query) -> list[Article]:
        async with run.step("search", self.name, DataSource.CACHE) as step:
            found = await self._candidates(query)
            entries = [(row.body, publisher) for row, publisher in found]
            waiting = iter(await self._unseen(entries, _FETCH_ROUNDS * query.limit))
            chosen: list[int] = []
            faults: dict[int, Fault] = {}
            for _ in range(_FETCH_ROUNDS):
                batch = list(islice(waiting, query.limit - len(chosen)))
                outcomes = await asyncio.gather(*(self._whole(found[at][0]) for at in batch))
                for at, outcome in zip(batch, outcomes, strict=True):
                    if isinstance(outcome, Fault):
                        faults[at] = outcome
                    else:
                        entries[at] = outcome, entries[at][1]
                        chosen.append(at)
            # Causes only: the operator reads traces, and the titles are the learner's business.
            if faults:
                step.detail["skipped"] = dict(Counter(fault.name.lower() for fault in faults.values()))
            if not chosen:
                lately = self._tutor.now() - _OUTAGE
                await self._raise_if_down([faults[at] for at in faults if found[at][0].first_seen > lately])
            articles = await asyncio.to_thread(as_articles, entries)
            step.items_returned = len(chosen)
            return [articles[at] for at in chosen]

    async def _raise_if_down(self, of_pages: Sequence[Fault]) -> None:
        """Having nothing says little if a new post's page, or every feed, is out of reach."""
        async with self._tutor.db.read() as session:
            followed = select(Feed.fault).where(Feed.id.in_(feed_ids(self._source_ids))).distinct()
            of_feeds = (await session.scalars(followed)).all()
        for fault in (*of_pages, *(of_feeds if all(of_feeds) else ())):
            if fault and fault.may_pass:
                raise Unusable(fault)

    async def _candidates(self, query: Query) -> list[tuple[FeedEntry, str]]:
        """Entries, best first, each with its feed's title."""
        usable = FeedEntry.fault.is_(None) | FeedEntry.fault.in_([fault for fault in Fault if fault.may_pass])
        listed = select(FeedEntry.id, FeedEntry.gist).where(
            FeedEntry.feed_id.in_(feed_ids(self._source_ids)), usable
        )
        async with self._tutor.db.read() as session:
            newest = listed.order_by(FeedEntry.dated_at.desc(), FeedEntry.id)
            gists = (await session.execute(newest.limit(LOOKED_AT if self._digest else _NEWEST))).all()
        order: Sequence[int] = range(len(gists))
        if not self._digest:
            order = await asyncio.to_thread(
                lambda: KeywordIndex([g.gist for g in gists]).best(query.text, LOOKED_AT)
            )
        places = {gists[position].id: place for place, position in enumerate(order)}
        async with self._tutor.db.read() as session:
            rows = await session.execute(
                select(FeedEntry, Feed.title).join(Feed).where(FeedEntry.id.in_(places))
            )
            return sorted(((row, title) for row, title in rows), key=lambda pair: places[pair[0].id])

    async def _unseen(self, entries: Sequence[tuple[Entry, str]], count: int) -> list[int]:
        """The positions of the first `count` that the learner has neither had nor muted."""
        async with self._tutor.db.read() as session:
            seen = await seen_by(session, self._learner_id)

        def first() -> list[int]:
            articles = enumerate(as_articles(entries))
            fresh = (at for at, one in articles if not is_on(one.url, self._muted) and is_new(one, seen))
            return list(islice(fresh, count))

        return await asyncio.to_thread(first)

    async def _whole(self, row: FeedEntry) -> Entry | Fault:
        """A teaser's page is fetched only when a lesson might use it, and then kept for every subscriber."""
        entry, fault = row.body, None
        try:
            async with asyncio.timeout(_PAGE_SECONDS):
                entry = await self._tutor.catalog.intake.whole(entry)
        except (Unusable, TimeoutError) as error:
            fault = error.fault if isinstance(error, Unusable) else Fault.SLOW
        if (entry, fault) != (row.body, row.fault):
            async with self._tutor.db.write() as session:
                await session.execute(
                    update(FeedEntry).where(FeedEntry.id == row.id).values(body=entry, fault=fault)
                )
        return fault or entry
