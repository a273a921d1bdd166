from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from syllabot.storage.learners import Addressed
from syllabot.storage.table import Table, part_of


class ClosedChat(Addressed, Table):
    """A learner whom the bot paused because their chat refused it, as opposed to one who asked for a pause."""

    __tablename__ = "closed_chats"
    __table_args__ = (Index(None, "platform", "chat_id"),)

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
