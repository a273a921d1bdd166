"""Chats that refuse the bot or have moved."""

from datetime import datetime

from sqlalchemy import Index, delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped

from syllabot.domain.accounts import Address, Sender
from syllabot.domain.channels import Delivery
from syllabot.storage.learners import Account, Addressed
from syllabot.storage.outbox import Outgoing
from syllabot.storage.table import Table, part_of


class ClosedChat(Addressed, Table):
    """A learner whom the bot paused because their chat refused it, as opposed to one who asked for a pause."""

    __tablename__ = "closed_chats"
    __table_args__ = (Index(None, "platform", "chat_id"),)

    learner_id: Mapped[int] = part_of("learners", primary_key=True)


async def paused_at(session: AsyncSession, address: Address) -> list[int]:
    """The ids of the learners who were paused because this thread, or its whole chat, was closed."""
    closed = select(ClosedChat.learner_id).where(
        ClosedChat.platform == address.platform,
        ClosedChat.chat_id == address.chat_id,
        ClosedChat.thread_id.is_(None) | (ClosedChat.thread_id == address.thread_id),
    )
    return list(await session.scalars(closed))


async def has_closed_chat(session: AsyncSession, sender: Sender) -> bool:
    theirs = select(ClosedChat.learner_id).join(Account, Account.learner_id == ClosedChat.learner_id)
    here = (Account.platform == sender.platform, ClosedChat.platform == sender.platform)
    return await session.scalar(theirs.where(*here, Account.user_id == sender.user_id)) is not None


async def delete_closed_chat(session: AsyncSession, learner_id: int) -> None:
    await session.execute(delete(ClosedChat).where(ClosedChat.learner_id == learner_id))


async def fail_unsent(session: AsyncSession, address: Address, reason: str, now: datetime) -> None:
    """Give up the notices that have yet to reach this address."""
    unsent = update(Outgoing).where(
        Outgoing.is_at(address), Outgoing.state.in_((Delivery.WAITING, Delivery.SENDING))
    )
    await session.execute(unsent.values(state=Delivery.FAILED, failure=reason, finished_at=now))


async def change_chat_id(session: AsyncSession, address: Address, chat_id: str) -> None:
    """Readdress every row. Old messages stay behind, out of the reach of edits, so their ids are dropped."""
    await session.execute(
        update(Outgoing).where(Outgoing.is_at(address)).values(message_id=None, replaces=None)
    )
    for table in Addressed.__subclasses__():
        await session.execute(update(table).where(table.is_at(address)).values(chat_id=chat_id))
