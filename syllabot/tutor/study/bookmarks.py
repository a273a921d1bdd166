"""Cards that a learner has saved."""

from sqlalchemy import delete

from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.readings import Reading


async def bookmark(tutor: Tutor, reading: Reading, position: int, wanted: bool) -> Reading:
    """Says what is wanted rather than toggling, so that a double tap does no harm."""
    card = {"sitting_id": reading.sitting.id, "position": position}
    async with tutor.db.write() as session:
        saving = upsert(session, Bookmark).values(card).on_conflict_do_nothing()
        await session.execute(saving if wanted else delete(Bookmark).filter_by(**card))
    return reading._replace(saved=reading.saved | {position} if wanted else reading.saved - {position})
