"""Chats that shut the bot out, let it back in, or move."""

from sqlalchemy import delete, select, update

from syllabot.domain.people import Address
from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.learners import Account, Addressed, Learner, locked
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.storage.table import Table
from syllabot.tutor.context import Tutor
from syllabot.tutor.timetable import replan


async def close(tutor: Tutor, address: Address, reason: str) -> None:
    """Drop what the chat is owed, and make no more lessons for it."""
    now = tutor.now()
    async with tutor.db.write() as session:
        there = select(Learner.id).where(
            Learner.platform == address.platform, Learner.chat_id == address.chat_id
        )
        for learner_id in (await session.scalars(there)).all():
            learner = await locked(session, learner_id)
            if not learner.paused:
                learner.paused = True
                await replan(session, learner, now)
                await session.merge(
                    ClosedChat(learner_id=learner_id, platform=address.platform, chat_id=address.chat_id)
                )
        owed = update(Outgoing).where(
            Outgoing.platform == address.platform,
            Outgoing.chat_id == address.chat_id,
            Outgoing.state.in_((Delivery.WAITING, Delivery.SENDING)),
        )
        await session.execute(owed.values(state=Delivery.FAILED, failure=reason, finished_at=now))


async def reopen(tutor: Tutor, address: Address) -> bool:
    """Resume the lessons that `close` paused, if it did. A learner's own pause stays."""
    there = (ClosedChat.platform == address.platform, ClosedChat.chat_id == address.chat_id)
    async with tutor.db.read() as session:
        learner_ids = (await session.scalars(select(ClosedChat.learner_id).where(*there))).all()
    for learner_id in learner_ids:
        async with tutor.db.write() as session:
            learner = await locked(session, learner_id)
            learner.paused = False
            await replan(session, learner, tutor.now())
            await session.execute(delete(ClosedChat).where(ClosedChat.learner_id == learner_id))
    return bool(learner_ids)


async def move(tutor: Tutor, address: Address, chat_id: str) -> None:
    """Follow a group to its new id. Its old messages stay behind, out of the reach of edits."""
    addressed = [kind for kind in Addressed.__subclasses__() if issubclass(kind, Table)]
    async with tutor.db.write() as session:
        owed = update(Outgoing).where(
            Outgoing.platform == address.platform, Outgoing.chat_id == address.chat_id
        )
        await session.execute(owed.values(message_id=None))
        for table in (*addressed, ClosedChat):
            there = update(table).where(table.platform == address.platform, table.chat_id == address.chat_id)
            await session.execute(there.values(chat_id=chat_id))
        room = update(Account).where(Account.platform == address.platform, Account.user_id == address.chat_id)
        await session.execute(room.values(user_id=chat_id))
