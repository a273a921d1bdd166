"""Erases a learner, and then what SQLite's files still hold of them.

Workflow history needs no erasing: it holds job names and row numbers, which now lead nowhere.
"""

import logging

from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.erasure import SCRUBBED_AT_ONCE_BYTES, erase_learner, owe_scrub, scrub
from syllabot.tutor.context import Job, Tutor

log = logging.getLogger(__name__)


async def forget(tutor: Tutor, learner_id: int) -> None:
    await tutor.open_runs.stop(learner_id)
    async with tutor.db.write() as session:
        await erase_learner(session, learner_id, tutor.erase_with_topics)
        owe_scrub(tutor.db)
    await tutor.library.forget(learner_id)
    tutor.catalog.forget_searches()
    await tutor.jobs.start(SCRUB, learner_id)


async def _scrub_after_erasure(tutor: Tutor, _learner_id: int) -> None:
    """Rewrite the database file. It is a job, since it grows with everyone's data and the reply need not wait."""
    try:
        await scrub_if_quick(tutor)
    except UNAVAILABLE:
        log.warning(
            "The database file could not be rewritten after an erasure. It will be tried again", exc_info=True
        )
    # The tap that confirmed this, with its sender's name, is still in the channel's inbox.
    owe_scrub(tutor.db)


SCRUB = Job("scrub", (_scrub_after_erasure,), in_background=True)


async def scrub_if_quick(tutor: Tutor) -> None:
    await scrub(tutor.db, most_bytes=SCRUBBED_AT_ONCE_BYTES)


async def scrub_at_any_size(tutor: Tutor) -> None:
    await scrub(tutor.db)
