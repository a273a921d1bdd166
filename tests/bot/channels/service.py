import asyncio
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import select

from syllabot.bot.channels.serve import serve_chats
from syllabot.cancelling import cancel_all
from syllabot.domain.accounts import Address, Sender
from syllabot.domain.notices import Notice
from syllabot.platforms import Platform
from syllabot.storage import outbox
from syllabot.storage.outbox import Outgoing
from syllabot.tutor.accounts.access import admit


class Note(Notice):
    kind = "note"
    text: str | int = ""


class Service:
    def __init__(self, tutor):
        self.tutor, self.task = tutor, None

    def start(self):
        self.task = asyncio.create_task(serve_chats(self.tutor))

    async def stop(self):
        await cancel_all([self.task] if self.task else [])

    async def restart(self):
        await self.stop()
        self.start()

    async def learner(self, user):
        sender = Sender(platform=Platform.TELEGRAM, user_id=str(user.id))
        return await admit(self.tutor, sender, address_of(user))

    async def post(self, user, *texts, after=timedelta(), **options):
        learner = await self.learner(user)
        async with self.tutor.db.write() as session:
            for text in texts:
                details = {"key": uuid4().hex, "due_at": self.tutor.now() + after} | options
                await outbox.post(session, learner.id, address_of(user), Note(text=text), **details)

    def pass_time(self, **span):
        self.tutor.now.now += timedelta(**span)
        self.tutor.db.posted.set()

    async def row(self, text, condition):
        """The note with this text, once `condition` holds for it."""

        async def find():
            async with self.tutor.db.read() as session:
                rows = await session.scalars(select(Outgoing).where(Outgoing.notice == "note"))
                return next((row for row in rows if row.arguments["text"] == text and condition(row)), None)

        return await eventually(find)


def address_of(user):
    thread_id = user.thread_id and str(user.thread_id)
    return Address(platform=Platform.TELEGRAM, chat_id=str(user.chat.id), thread_id=thread_id)


async def eventually(find):
    async with asyncio.timeout(60):
        while True:
            found = find()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.01)


def texts(user):
    return [message.text for message in user.messages]
