"""A study group is a learner whose address is a group, a forum topic or a channel."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped

from syllabot.domain.accounts import Address
from syllabot.storage.learners import LearnerRow
from syllabot.storage.table import Table, part_of, refers_to


class Group(Table):
    __tablename__ = "rooms"

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    opened_by: Mapped[int | None] = refers_to("learners")
    erased_at: Mapped[datetime | None]  # set for what is left of an erased group


async def groups_in_chat(session: AsyncSession, address: Address) -> list[LearnerRow]:
    """The groups of a chat and its threads: the one at this very address first, then the chat's own."""
    in_chat = (LearnerRow.platform == address.platform, LearnerRow.chat_id == address.chat_id)
    groups = await session.scalars(
        select(LearnerRow).join(Group, Group.learner_id == LearnerRow.id).where(*in_chat)
    )
    return sorted(
        groups,
        key=lambda group: (group.thread_id != address.thread_id, group.thread_id is not None, group.id),
    )
