"""Keeping feeds fresh: one conditional request for each, however many follow it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from datetime import datetime, timedelta
from functools import partial

from more_itertools import chunked

from syllabot.domain import notices
from syllabot.domain.source_faults import Unusable
from syllabot.domain.sources import Validators
from syllabot.settings import Settings
from syllabot.sources.intake import Visit
from syllabot.storage import outbox
from syllabot.storage.database import Database
from syllabot.storage.feeds import (
    Feed,
    add_entries,
    any_feed_due,
    claim_due,
    drop_departed,
    key_of,
    known_keys,
)
from syllabot.storage.learners import LearnerRow
from syllabot.storage.sources import UserSourceRow, drop_unfollowed, unchecked_feeds
from syllabot.tutor.context import Job, Tutor

log = logging.getLogger(__name__)

_AT_ONCE = 32
_LARGE_AT_ONCE = 2
_BATCH = 200
_LEASE = timedelta(minutes=15)
_LONGEST_BACK_OFF = timedelta(days=1)  # and never longer: some hosts answer 404 for days, and then recover
_ENTRIES_A_WRITE = 100  # so that a tap never waits long for the database
_PROGRESS_REPORTS = 10


def usual_interval(settings: Settings) -> timedelta:
    return timedelta(minutes=settings.feed_minutes)


async def start_polling(tutor: Tutor) -> None:
    """Start the polling job if any feed is due."""
    now = tutor.now()
    async with tutor.db.read() as session:
        any_due = await any_feed_due(session, now)
    if any_due and not tutor.one_at_a_time("polling").locked():
        await tutor.jobs.start(POLL_FEEDS, 0, attempt=int(now.timestamp()) // 60)


async def poll_due(tutor: Tutor, _subject: int) -> None:
    """Poll every feed that is due, a batch at a time."""
    async with tutor.one_at_a_time("polling"):
        while True:
            async with tutor.db.write() as session:
                claimed = await claim_due(session, tutor.now(), tutor.now() + _LEASE, _BATCH)
                await drop_unfollowed(session, claimed)
            if not claimed:
                return
            if not tutor.settings.offline:
                await _poll_each(tutor, claimed)


async def import_feeds(tutor: Tutor, source_id: int) -> None:
    """Fetch the feeds of an OPML file for the first time, and tell the learner of the progress."""
    async with tutor.db.read() as session:
        waiting = await unchecked_feeds(session, source_id)
    stride = max(len(waiting) // _PROGRESS_REPORTS, _AT_ONCE)

    async def report(done: int) -> None:
        if done % stride == 0 and done < len(waiting):
            await _post_progress(tutor.db, source_id, f"{len(waiting) - done} left", tutor.now())

    await report(0)
    await _poll_each(tutor, waiting, report)
    await _post_progress(tutor.db, source_id, "done", tutor.now())


POLL_FEEDS = Job("feeds", (poll_due,), in_background=True)
IMPORT_FEEDS = Job("feed-import", (import_feeds,), in_background=True)


async def record_poll(tutor: Tutor, feed_id: int, outcome: Visit | Unusable | None) -> None:
    """Store a poll's new entries or its fault, and set the next poll. None means that nothing has changed."""
    now, departed = tutor.now(), {}
    if isinstance(outcome, Visit):
        async with tutor.db.read() as session:
            known = await known_keys(session, feed_id)
        listed = await asyncio.to_thread(lambda: {key_of(entry): entry for entry in outcome.parsed.entries})
        departed = {key: first_seen for key, first_seen in known.items() if key not in listed}
        new = [(key, entry) for key, entry in listed.items() if key not in known]
        for batch in chunked(new, _ENTRIES_A_WRITE):
            async with tutor.one_at_a_time("feed writes"), tutor.db.write() as session:
                if await session.get(Feed, feed_id):
                    await add_entries(session, feed_id, batch, now)
    # Feeds queue here rather than for the database, where a tap would wait behind them all.
    async with tutor.one_at_a_time("feed writes"), tutor.db.write() as session:
        if (feed := await session.get(Feed, feed_id)) is None:
            return
        if isinstance(outcome, Visit):
            feed.title, feed.validators = outcome.parsed.title, outcome.validators
            await drop_departed(session, feed_id, departed, now)
        feed.fault = outcome.fault if isinstance(outcome, Unusable) else None
        feed.failures = feed.failures + 1 if feed.fault else 0
        interval = usual_interval(tutor.settings)
        feed.checked_at = now
        feed.due_at = now + max(interval, min(interval * 2 ** min(feed.failures, 12), _LONGEST_BACK_OFF))


async def _poll_each(
    tutor: Tutor, ids: Sequence[int], progress: Callable[[int], Awaitable[None]] | None = None
) -> None:
    queue, done = iter(ids), 0

    async def work() -> None:
        nonlocal done
        for feed_id in queue:
            try:
                await _poll(tutor, feed_id)
            except Exception as error:
                # The error's own words may hold the feed's address or text, which are a learner's.
                log.error("Feed %s could not be polled (%s)", feed_id, type(error).__name__)
                log.debug("The traceback for feed %s", feed_id, exc_info=True)
            done += 1
            if progress:
                await progress(done)

    async with asyncio.TaskGroup() as workers:
        for _ in range(_AT_ONCE):
            workers.create_task(work())


async def _poll(tutor: Tutor, feed_id: int) -> None:
    async with tutor.db.read() as session:
        feed = await session.get(Feed, feed_id)
    if feed is None:
        return
    async with AsyncExitStack() as until_stored:
        # Large feeds take turns, or each of the many that are polled at once could hold 20 MB.
        turn = tutor.one_at_a_time(("large feeds", feed_id % _LARGE_AT_ONCE))
        if_large = partial(until_stored.enter_async_context, turn)
        try:
            visit = await tutor.catalog.intake.poll(
                feed.url, feed.validators or Validators(), if_large=if_large
            )
        except Unusable as error:
            await record_poll(tutor, feed_id, error)
        else:
            await record_poll(tutor, feed_id, visit)


async def _post_progress(db: Database, source_id: int, stage: str, now: datetime) -> None:
    async with db.write() as session:
        if source := await session.get(UserSourceRow, source_id):
            learner, slot = await session.get_one(LearnerRow, source.learner_id), f"feed-import:{source_id}"
            await outbox.post(
                session,
                learner.id,
                learner.address,
                notices.FeedImport(source_id=source_id),
                key=f"{slot}:{stage}",
                slot=slot,
                due_at=now,
                urgent=True,
            )
