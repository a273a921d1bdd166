"""/forget. Workflow history needs no erasing: it holds job names and row numbers, which now lead nowhere."""

import logging

from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.erasure import SCRUBBED_AT_ONCE_BYTES, erase_learner, owe_scrub, scrub
from syllabot.tutor.context import Tutor

log = logging.getLogger(__name__)


async def forget(tutor: Tutor, learner_id: int) -> None:
    async with tutor.db.write() as session:
        await erase_learner(session, learner_id)
        owe_scrub(tutor.db)
    await tutor.library.forget(learner_id)
    tutor.catalog.forget_searches()
    try:
        await scrub(tutor.db, most_bytes=SCRUBBED_AT_ONCE_BYTES)
    except UNAVAILABLE:
        log.warning(
            "The database file could not be rewritten after an erasure. That is tried daily", exc_info=True
        )


async def finish_erasures(tutor: Tutor) -> None:
    await scrub(tutor.db)
