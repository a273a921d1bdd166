from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table


class Received(Table):
    """One of Telegram's latest updates. Its content is kept only until it has been answered."""

    __tablename__ = "inbox"

    key: Mapped[str] = mapped_column(primary_key=True)
    received_at: Mapped[datetime]
    unanswered: Mapped[str | None]
    replays: Mapped[int] = mapped_column(default=0)
