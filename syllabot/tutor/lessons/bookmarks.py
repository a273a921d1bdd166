"""Cards that a learner has saved."""

from sqlalchemy import delete

from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor
from syllabot.tutor.lessons.reading import LessonView


async def bookmark(tutor: Tutor, lesson_view: LessonView, position: int, wanted: bool) -> LessonView:
    """Says what is wanted rather than toggling, so that a double tap does no harm."""
    card = {"order_id": lesson_view.order.id, "position": position}
    async with tutor.db.write() as session:
        saving = upsert(session, Bookmark).values(card).on_conflict_do_nothing()
        await session.execute(saving if wanted else delete(Bookmark).filter_by(**card))
    return lesson_view._replace(
        saved=lesson_view.saved | {position} if wanted else lesson_view.saved - {position}
    )
