"""Chats that shut the bot out, let it back in, or move."""

from sqlalchemy import ColumnElement, delete, select, update

from syllabot.domain.accounts import Address, Sender
from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.learners import Account, Addressed, LearnerRow, locked
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.tutor.context import Tutor
from syllabot.tutor.schedule.timetable import reschedule


async def close(tutor: Tutor, address: Address, reason: str) -> None:
    """Drop what the chat is owed, and make no more lessons for it. With no thread, that is all of its threads."""
    now = tutor.now()
    async with tutor.db.write() as session:
        for learner_id in (
            await session.scalars(select(LearnerRow.id).where(*_at(LearnerRow, address)))
        ).all():
            learner = await locked(session, learner_id)
            if not learner.paused:
                learner.paused = True
                await reschedule(session, learner, now)
                await session.merge(ClosedChat(learner_id=learner_id, **address.model_dump()))
        owed = update(Outgoing).where(
            *_at(Outgoing, address), Outgoing.state.in_((Delivery.WAITING, Delivery.SENDING))
        )
        await session.execute(owed.values(state=Delivery.FAILED, failure=reason, finished_at=now))


async def reopen(tutor: Tutor, address: Address) -> bool:
    """Resume the lessons that `close` paused, if it did. A learner's own pause stays."""
    closed = select(ClosedChat.learner_id).where(
        ClosedChat.platform == address.platform,
        ClosedChat.chat_id == address.chat_id,
        ClosedChat.thread_id.is_(None) | (ClosedChat.thread_id == address.thread_id),
    )
    async with tutor.db.read() as session:
        learner_ids = (await session.scalars(closed)).all()
    for learner_id in learner_ids:
        async with tutor.db.write() as session:
            learner = await locked(session, learner_id)
            learner.paused = False
            await reschedule(session, learner, tutor.now())
            await session.execute(delete(ClosedChat).where(ClosedChat.learner_id == learner_id))
    return bool(learner_ids)


async def is_shut_out(tutor: Tutor, sender: Sender) -> bool:
    """Whether this person's lessons are paused because their private chat refused them."""
    theirs = select(ClosedChat.learner_id).join(Account, Account.learner_id == ClosedChat.learner_id)
    here = (Account.platform == sender.platform, ClosedChat.platform == sender.platform)
    async with tutor.db.read() as session:
        return await session.scalar(theirs.where(*here, Account.user_id == sender.user_id)) is not None


async def move(tutor: Tutor, address: Address, chat_id: str) -> None:
    """Follow a group to its new id. Its old messages stay behind, out of the reach of edits."""
    async with tutor.db.write() as session:
        old_messages = update(Outgoing).where(*_at(Outgoing, address))
        await session.execute(old_messages.values(message_id=None, replaces=None))
        for table in Addressed.__subclasses__():
            await session.execute(update(table).where(*_at(table, address)).values(chat_id=chat_id))


def _at(table: type[Addressed], address: Address) -> list[ColumnElement[bool]]:
    in_thread = [table.thread_id == address.thread_id] if address.thread_id else []
    return [table.chat_id == address.chat_id, table.platform == address.platform, *in_thread]
