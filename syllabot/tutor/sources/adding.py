"""Taking in a learner's link or file. Everything here raises `Unusable`, and then stores nothing."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.articles import SourceKind
from syllabot.domain.courses import names_something
from syllabot.domain.limits import INTEREST_CHARACTERS, OPML_FEEDS
from syllabot.domain.source_faults import OWN_SOURCES, Fault, Unusable
from syllabot.domain.sources import FeedLink, Format, ParsedSource
from syllabot.sources.sandbox import Progress
from syllabot.storage.articles import save_articles, shelve
from syllabot.storage.feeds import Feed, save_feeds
from syllabot.storage.learners import locked
from syllabot.storage.sources import OwnSource, Subscription
from syllabot.text.block_pages import SHORTEST_TEXT
from syllabot.text.links import site
from syllabot.tutor.context import Tutor
from syllabot.tutor.sources.polling import IMPORT_FEEDS, record_poll, usual_interval


class Added(NamedTuple):
    source: OwnSource
    importing: bool = False  # a job is fetching its feeds, and reports on them itself


async def add_link(tutor: Tutor, learner_id: int, url: str, progress: Progress) -> Added:
    async with tutor.db.read() as session:
        working = (Feed.url == url, Feed.checked_at.is_not(None), Feed.fault.is_(None))
        known_title = await session.scalar(select(Feed.title).where(*working))
    if known_title is not None:
        link = FeedLink(title=known_title, url=url)
        return (await _subscribe(tutor, learner_id, Format.FEED, link.title, [link]))[0]
    async with tutor.one_at_a_time(("intake", learner_id)):
        visit = await tutor.catalog.intake.follow(url, progress=progress)
    if visit.reading.format is not Format.FEED:
        return await _save(tutor, learner_id, visit.reading, site(visit.url))
    link = FeedLink(title=visit.reading.title, url=visit.url)
    added, (feed_id,) = await _subscribe(tutor, learner_id, Format.FEED, link.title, [link])
    await record_poll(tutor, feed_id, visit)
    return added


async def add_file(tutor: Tutor, learner_id: int, name: str, data: bytes, progress: Progress) -> Added:
    async with tutor.one_at_a_time(("intake", learner_id)):
        reading = await tutor.catalog.intake.upload(name, data, progress)
    return await _save(tutor, learner_id, reading, name[:INTEREST_CHARACTERS])


async def _save(tutor: Tutor, learner_id: int, reading: ParsedSource, publisher: str) -> Added:
    if reading.format is Format.OPML:
        if tutor.settings.offline:
            raise Unusable(Fault.OFFLINE)
        added, _ = await _subscribe(tutor, learner_id, Format.OPML, reading.title, reading.feeds)
        if added.importing:
            await tutor.jobs.start(IMPORT_FEEDS, added.source.id)
        return added
    if reading.format in (Format.FEED, Format.ROWS):
        raise Unusable(Fault.UNSUPPORTED)
    (entry,) = reading.entries
    if len(entry.text) < SHORTEST_TEXT:
        raise Unusable(Fault.EMPTY)
    # The title may become a course's, and is how that course finds its material.
    entry = entry.model_copy(update={"title": _name(entry.title, publisher)})
    article = entry.article(SourceKind.DOCUMENT, publisher, private=True)
    async with tutor.db.write() as session:
        if sent_before := await _existing(session, learner_id, article.id, feeds=0):
            return Added(sent_before)
        (article_id,) = await save_articles(session, [article], learner_id)
        await shelve(session, learner_id, [article_id])
        source = OwnSource(
            learner_id=learner_id,
            key=article.id,
            format=reading.format,
            title=article.title,
            article_id=article_id,
            pages=len(article.page_starts),
            site_feed=reading.feeds[0].url if reading.feeds else None,
        )
        session.add(source)
    tutor.library.prepare(learner_id)
    return Added(source)


async def _subscribe(
    tutor: Tutor, learner_id: int, kind: Format, title: str, links: Sequence[FeedLink]
) -> tuple[Added, list[int]]:
    key = hashlib.sha256("\n".join(sorted(link.url for link in links)).encode()).hexdigest()[:24]
    async with tutor.db.write() as session:
        source = await _existing(session, learner_id, key, feeds=len(links))
        ids = await save_feeds(session, links, tutor.now() + usual_interval(tutor))
        importing = source is None and kind is Format.OPML
        if source is None:
            source = OwnSource(
                learner_id=learner_id, key=key, format=kind, title=_name(title, site(links[0].url))
            )
            session.add(source)
            await session.flush()
            await session.execute(
                insert(Subscription), [{"source_id": source.id, "feed_id": one} for one in ids]
            )
    return Added(source, importing), ids


async def _existing(session: AsyncSession, learner_id: int, key: str, *, feeds: int) -> OwnSource | None:
    """The learner's source with this key. If there is none, there must be room for it."""
    await locked(session, learner_id)
    theirs = OwnSource.learner_id == learner_id
    if source := await session.scalar(select(OwnSource).where(theirs, OwnSource.key == key)):
        return source
    sources = await session.scalar(select(func.count()).where(theirs)) or 0
    followed = await session.scalar(select(func.count(Subscription.id)).join(OwnSource).where(theirs)) or 0
    if sources >= OWN_SOURCES or followed + feeds > OPML_FEEDS:
        raise Unusable(Fault.LIBRARY_FULL)
    return None


def _name(title: str, otherwise: str) -> str:
    worded = names_something(title)
    return " ".join((title if worded else otherwise)[:INTEREST_CHARACTERS].split())
