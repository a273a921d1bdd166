"""Telegram repeats an update until it is confirmed, and forgets it then. So each is stored first, and handled once."""

import asyncio
from datetime import datetime

from sqlalchemy import delete, select, update

from syllabot.storage.inbox import Received
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor

_REMEMBERED = 5000  # ids may restart at random, so a high-water mark would not do
_MOST_REPLAYS = 3  # an update that brings the process down must not do so for ever
_GATHER_SECONDS = 0.05


class Inbox:
    def __init__(self, tutor: Tutor) -> None:
        self._tutor = tutor
        self._known: dict[str, datetime] = {}
        self._unsaved: dict[str, str | None] = {}
        self._answered = asyncio.Event()
        self._saving = asyncio.Lock()

    async def load(self) -> dict[str, str]:
        """The updates that the last process took and did not answer."""
        async with self._tutor.db.write() as session:
            unanswered = update(Received).where(Received.unanswered.is_not(None))
            await session.execute(unanswered.where(Received.replays >= _MOST_REPLAYS).values(unanswered=None))
            await session.execute(unanswered.values(replays=Received.replays + 1))
            stored = select(Received.key, Received.received_at, Received.unanswered)
            rows = (await session.execute(stored.order_by(Received.received_at, Received.key))).all()
        self._known = {key: received_at for key, received_at, _ in rows}
        return {key: content for key, _, content in rows if content}

    def take(self, key: str, content: str) -> bool:
        """Whether the update is new. `save` before confirming it."""
        if key in self._known:
            return False
        self._known[key], self._unsaved[key] = self._tutor.now(), content
        return True

    def answered(self, key: str) -> None:
        self._unsaved[key] = None
        self._answered.set()

    async def save(self) -> None:
        async with self._saving:
            if not self._unsaved:
                return
            async with self._tutor.db.write() as session:
                saving, now = dict(self._unsaved), self._tutor.now()
                insert = upsert(session, Received)
                await session.execute(
                    insert.on_conflict_do_update(
                        index_elements=["key"], set_={"unanswered": insert.excluded.unanswered}
                    ),
                    [
                        {"key": key, "received_at": self._known.get(key, now), "unanswered": content}
                        for key, content in saving.items()
                    ],
                    execution_options={"render_nulls": True},
                )
                if len(self._known) > 2 * _REMEMBERED:
                    oldest = list(self._known)[:_REMEMBERED]
                    await session.execute(delete(Received).where(Received.key.in_(oldest)))
                    for key in oldest:
                        del self._known[key]
            self._unsaved = dict(self._unsaved.items() - saving.items())

    async def keep_saved(self) -> None:
        while await self._answered.wait():
            await asyncio.sleep(_GATHER_SECONDS)
            self._answered.clear()
            await self.save()
