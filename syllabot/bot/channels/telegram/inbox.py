"""Telegram repeats an update until it is confirmed, and then forgets it.

So each is answered or stored before it is confirmed, and its id is remembered.
"""

import asyncio
from contextlib import suppress
from datetime import datetime

import sqlalchemy
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from telegram import Update

from syllabot.storage.inbox import Received
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor

_REMEMBERED = 5000  # ids may restart at random, so a high-water mark would not do
_MOST_REPLAYS = 3  # an update that brings the process down must not do so for ever
_FEW = 2
_QUICK_ANSWER_SECONDS = 0.02
_GATHER_SECONDS = 0.1
_SAVE_SECONDS = 1


class Inbox:
    def __init__(self, tutor: Tutor) -> None:
        self._tutor = tutor
        self._known: dict[str, datetime] = {}
        self._unsaved: dict[str, Update | None] = {}  # None once answered
        self._stored_unanswered: set[str] = set()
        self._all_answered, self._outdated = asyncio.Event(), asyncio.Event()
        self._all_answered.set()
        self._saving = asyncio.Lock()

    async def load(self) -> dict[str, str]:
        """The updates that the last process took and did not answer."""
        async with self._tutor.db.write() as session:
            unanswered = sqlalchemy.update(Received).where(Received.unanswered.is_not(None))
            await session.execute(unanswered.where(Received.replays >= _MOST_REPLAYS).values(unanswered=None))
            await session.execute(unanswered.values(replays=Received.replays + 1))
            stored = select(Received.key, Received.received_at, Received.unanswered)
            rows = (await session.execute(stored.order_by(Received.received_at, Received.key))).all()
        self._known = {key: received_at for key, received_at, _ in rows}
        self._stored_unanswered = {key for key, _, content in rows if content}
        return {key: content for key, _, content in rows if content}

    def take(self, key: str, update: Update) -> bool:
        """Whether the update is new. `secure` it before confirming it."""
        if key in self._known:
            return False
        self._known[key], self._unsaved[key] = self._tutor.now(), update
        self._all_answered.clear()
        return True

    def answered(self, key: str) -> None:
        if key in self._stored_unanswered:
            self._stored_unanswered.remove(key)
            self._outdated.set()
        self._unsaved[key] = None
        if not any(self._unsaved.values()):
            self._all_answered.set()

    async def secure(self) -> None:
        """Return once every update is answered or stored. A few are answered sooner than they could be stored."""
        crowded = sum(update is not None for update in self._unsaved.values()) > _FEW
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if crowded else _QUICK_ANSWER_SECONDS):
                await self._all_answered.wait()
        if any(self._unsaved.values()):
            await self.save()

    async def keep_saved(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SAVE_SECONDS):
                    await self._outdated.wait()
            self._outdated.clear()
            await self.save()
            await asyncio.sleep(_GATHER_SECONDS)

    async def save(self) -> None:
        async with self._saving:
            if not self._unsaved:
                return
            saving = await self._tutor.db.write_briefly(self._write)
            self._unsaved = {
                key: update for key, update in self._unsaved.items() if saving.get(key, False) is not update
            }

    async def _write(self, session: AsyncSession) -> dict[str, Update | None]:
        updates = dict(self._unsaved)
        self._stored_unanswered.update(key for key, update in updates.items() if update)
        insert, now = upsert(session, Received), self._tutor.now()
        await session.execute(
            insert.on_conflict_do_update(
                index_elements=["key"], set_={"unanswered": insert.excluded.unanswered}
            ),
            [
                {
                    "key": key,
                    "received_at": self._known.get(key, now),
                    "unanswered": update and update.to_json(),
                }
                for key, update in updates.items()
            ],
            execution_options={"render_nulls": True},
        )
        if len(self._known) > 2 * _REMEMBERED:
            oldest = list(self._known)[:_REMEMBERED]
            await session.execute(delete(Received).where(Received.key.in_(oldest)))
            for key in oldest:
                del self._known[key]
        return updates
