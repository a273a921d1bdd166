"""Feeds and their entries, kept once however many learners follow them."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Index, UniqueConstraint, delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.source_faults import Fault
from syllabot.domain.sources import Entry, FeedLink, Validators
from syllabot.storage.table import Stored, Table, part_of, upsert
from syllabot.text.links import canonical

_GIST_CHARACTERS = 400
_KEPT_AFTER_LEAVING = timedelta(days=90)


class Feed(Table):
    __tablename__ = "feeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str] = mapped_column(default="")  # the publisher's, never a subscriber's label
    validators: Mapped[Validators | None] = mapped_column(Stored(Validators))
    due_at: Mapped[datetime] = mapped_column(index=True)
    checked_at: Mapped[datetime | None]
    failures: Mapped[int] = mapped_column(default=0)  # in a row
    fault: Mapped[Fault | None]


class FeedEntry(Table):
    __tablename__ = "feed_entries"
    __table_args__ = (UniqueConstraint("feed_id", "key"), Index(None, "feed_id", "dated_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    feed_id: Mapped[int] = part_of("feeds", index=False)
    key: Mapped[str]
    first_seen: Mapped[datetime]
    dated_at: Mapped[datetime]
    fault: Mapped[Fault | None]  # why it was skipped
    gist: Mapped[str]  # enough to rank it by, without loading its body
    body: Mapped[Entry] = mapped_column(Stored(Entry))


def key_of(entry: Entry) -> str:
    """A stable key for an entry.

    Some publishers change an entry's id, or its link's tracking parameters, at every fetch.
    """
    anchor = entry.url.partition("#")[2]
    name = [canonical(entry.url), "" if "=" in anchor else anchor, entry.title] if entry.url else [entry.text]
    return hashlib.sha256("\n".join(name).encode()).hexdigest()[:20]


async def save_feeds(session: AsyncSession, links: Sequence[FeedLink], due_at: datetime) -> list[int]:
    """Store the feeds that are new, and return the ids of all."""
    rows = [{"url": link.url, "due_at": due_at} for link in links]
    await session.execute(upsert(session, Feed).on_conflict_do_nothing(), rows)
    return list(await session.scalars(select(Feed.id).where(Feed.url.in_([link.url for link in links]))))


async def working_feed_title(session: AsyncSession, url: str) -> str | None:
    """The title of the feed at `url`, if it is stored and its last fetch succeeded."""
    working = (Feed.url == url, Feed.checked_at.is_not(None), Feed.fault.is_(None))
    return await session.scalar(select(Feed.title).where(*working))


async def any_feed_due(session: AsyncSession, now: datetime) -> bool:
    return await session.scalar(select(Feed.id).where(Feed.due_at <= now).limit(1)) is not None


async def claim_due(session: AsyncSession, now: datetime, until: datetime, limit: int) -> list[int]:
    """Claim the feeds that are due, so that no other worker takes them before `until`."""
    due = select(Feed.id).where(Feed.due_at <= now).order_by(Feed.due_at).limit(limit)
    claim = update(Feed).where(Feed.id.in_(due.with_for_update(skip_locked=True))).values(due_at=until)
    return list(await session.scalars(claim.returning(Feed.id)))


async def known_keys(session: AsyncSession, feed_id: int) -> dict[str, datetime]:
    """When each stored entry was first seen."""
    found = await session.execute(
        select(FeedEntry.key, FeedEntry.first_seen).where(FeedEntry.feed_id == feed_id)
    )
    return {row.key: row.first_seen for row in found}


async def add_entries(
    session: AsyncSession, feed_id: int, entries: Iterable[tuple[str, Entry]], now: datetime
) -> None:
    rows = [
        {
            "feed_id": feed_id,
            "key": key,
            "first_seen": now,
            "dated_at": entry.dated(now).published_at,
            "fault": Fault.VIDEO if entry.recording else None,
            "gist": f"{entry.title}\n{entry.text[:_GIST_CHARACTERS]}",
            "body": entry.dated(now),
        }
        for key, entry in entries
    ]
    await session.execute(
        upsert(session, FeedEntry).on_conflict_do_nothing().execution_options(render_nulls=True), rows
    )


async def read_entries(session: AsyncSession, ids: Sequence[int]) -> list[tuple[FeedEntry, str]]:
    """The entries in the order of `ids`, each with its feed's title, without any that have been erased."""
    rows = await session.execute(select(FeedEntry, Feed.title).join(Feed).where(FeedEntry.id.in_(ids)))
    found = {row.id: (row, title) for row, title in rows}
    return [found[entry_id] for entry_id in ids if entry_id in found]


async def update_entry(session: AsyncSession, entry_id: int, body: Entry, fault: Fault | None) -> None:
    await session.execute(update(FeedEntry).where(FeedEntry.id == entry_id).values(body=body, fault=fault))


async def drop_departed(
    session: AsyncSession, feed_id: int, departed: dict[str, datetime], now: datetime
) -> None:
    """Erase old entries that the feed no longer lists. One that it does would come back as new."""
    if old := [key for key, first_seen in departed.items() if first_seen < now - _KEPT_AFTER_LEAVING]:
        await session.execute(
            delete(FeedEntry).where(FeedEntry.feed_id == feed_id, FeedEntry.key.in_(old[:5000]))
        )
