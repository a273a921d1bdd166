"""The documents and feeds that a learner added, as sources that a lesson can search."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.runs import DataSource
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import USER_SOURCE_PREFIX, Entry
from syllabot.run import Run
from syllabot.sources.source import Query, Source
from syllabot.storage.articles import read_articles
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.database import Database
from syllabot.storage.feeds import FeedEntry, read_entries, update_entry
from syllabot.storage.lessons import seen_by
from syllabot.storage.sources import attached_to, feed_faults, muted_by, newest_gists
from syllabot.text.links import is_on
from syllabot.text.ranking import KeywordIndex
from syllabot.tutor.context import Tutor
from syllabot.tutor.sources.entries import ENTRIES_PER_LESSON, as_articles, is_new

_ENTRIES_RANKED = 3000  # the newest, however many feeds there are
_FETCH_ROUNDS = 2
_PAGE_SECONDS = 8
_OUTAGE = timedelta(days=3)  # a page that is out of reach for longer is a dead link


class SourceChoices(NamedTuple):
    sources: list[Source]
    muted_sites: frozenset[str]


def is_from_user_source(enrolment: EnrolmentRow) -> bool:
    """Whether the course was built from a source that the learner added."""
    return any(location.startswith(USER_SOURCE_PREFIX) for location in enrolment.topic.locations)


async def source_choices(tutor: Tutor, enrolment: EnrolmentRow) -> SourceChoices:
    """What this learner has added to a course, and what they keep out of it."""
    async with tutor.db.read() as session:
        muted = frozenset((await muted_by(session, enrolment.learner_id)).values())
        attached = await attached_to(session, enrolment.id)
    sources: list[Source] = []
    # A course that others share must not be planned from one learner's material.
    if enrolment.topic.course or enrolment.topic.owner_id:
        if documents := [source.article_id for source in attached if source.article_id]:
            sources.append(UserDocuments(tutor.db, documents))
        if feeds := [source.id for source in attached if not source.article_id]:
            digest = is_from_user_source(enrolment) and enrolment.finished
            sources.append(UserFeeds(tutor, enrolment.learner_id, feeds, muted, digest=digest))
    return SourceChoices(sources, muted)


class UserDocuments:
    """The documents that are attached to a course."""

    name = "your documents"
    kind = SourceKind.DOCUMENT
    remote = False

    def __init__(self, db: Database, article_ids: Sequence[int]) -> None:
        self._db, self._article_ids = db, article_ids

    async def search(self, run: Run, query: Query) -> list[Article]:
        """Return every document.

        The learner chose them for this course, and the lesson picks the passages.
        """
        async with run.step("search", self.name, DataSource.LOCAL) as step, self._db.read() as session:
            articles = await read_articles(session, self._article_ids)
            step.items_returned = len(articles)
            return articles


class UserFeeds:
    """The stored entries of the feeds that are attached to a course."""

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
        """Return the best entries that the learner has not had, each with its full text."""
        async with run.step("search", self.name, DataSource.CACHE) as step:
            found = await self._candidates(query)
            entries = [(row.body, publisher) for row, publisher in found]
            waiting = iter(await self._unseen(entries, _FETCH_ROUNDS * query.limit))
            chosen: list[int] = []
            faults: dict[int, Fault] = {}
            for _ in range(_FETCH_ROUNDS):
                batch = list(islice(waiting, query.limit - len(chosen)))
                outcomes = await asyncio.gather(*(self._full_text(found[at][0]) for at in batch))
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
        """Raise `Unusable` if finding nothing was an outage.

        That is when a new post's page, or every feed, is out of reach.
        """
        async with self._tutor.db.read() as session:
            of_feeds = await feed_faults(session, self._source_ids)
        for fault in (*of_pages, *(of_feeds if all(of_feeds) else ())):
            if fault and fault.is_transient:
                raise Unusable(fault)

    async def _candidates(self, query: Query) -> list[tuple[FeedEntry, str]]:
        """Entries, best first, each with its feed's title."""
        async with self._tutor.db.read() as session:
            limit = ENTRIES_PER_LESSON if self._digest else _ENTRIES_RANKED
            gists = await newest_gists(session, self._source_ids, limit)
        ids = list(gists)
        if not self._digest:
            best = await asyncio.to_thread(
                lambda: KeywordIndex(list(gists.values())).best(query.text, ENTRIES_PER_LESSON)
            )
            ids = [ids[position] for position in best]
        async with self._tutor.db.read() as session:
            return await read_entries(session, ids)

    async def _unseen(self, entries: Sequence[tuple[Entry, str]], count: int) -> list[int]:
        """The positions of the first `count` that the learner has neither had nor muted."""
        async with self._tutor.db.read() as session:
            seen = await seen_by(session, self._learner_id)

        def first() -> list[int]:
            articles = enumerate(as_articles(entries))
            fresh = (at for at, one in articles if not is_on(one.url, self._muted) and is_new(one, seen))
            return list(islice(fresh, count))

        return await asyncio.to_thread(first)

    async def _full_text(self, row: FeedEntry) -> Entry | Fault:
        """The entry with its full text, or why there is none.

        A teaser's page is fetched only when a lesson might use it, and then kept for every subscriber.
        """
        entry, fault = row.body, None
        try:
            async with asyncio.timeout(_PAGE_SECONDS):
                entry = await self._tutor.catalog.intake.whole(entry)
        except (Unusable, TimeoutError) as error:
            fault = error.fault if isinstance(error, Unusable) else Fault.SLOW
        if (entry, fault) != (row.body, row.fault):
            async with self._tutor.db.write() as session:
                await update_entry(session, row.id, entry, fault)
        return fault or entry
