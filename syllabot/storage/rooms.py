"""A study group is a learner whose address is a group, a forum topic or a channel."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped

from syllabot.domain.people import Address
from syllabot.storage.learners import Learner
from syllabot.storage.table import Table, part_of, refers_to


class Room(Table):
    __tablename__ = "rooms"

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    opened_by: Mapped[int | None] = refers_to("learners")
    erased_at: Mapped[datetime | None]  # set for what is left of an erased group


async def rooms_in_chat(session: AsyncSession, address: Address) -> list[Learner]:
    """The rooms of a chat and its threads: the one at this very address first, then the chat's own."""
    in_chat = (Learner.platform == address.platform, Learner.chat_id == address.chat_id)
    rooms = await session.scalars(select(Learner).join(Room, Room.learner_id == Learner.id).where(*in_chat))
    return sorted(
        rooms, key=lambda room: (room.thread_id != address.thread_id, room.thread_id is not None, room.id)
    )
