from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, part_of


class Bookmark(Table):
    """A saved card. It belongs to the learner whose order it was."""

    __tablename__ = "bookmarks"
    __table_args__ = (UniqueConstraint("sitting_id", "position"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = part_of("sittings", column="sitting_id", index=False)
    position: Mapped[int]
