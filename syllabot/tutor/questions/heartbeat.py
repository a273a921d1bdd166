"""The questions that this process is answering: it renews their heartbeats, and notices when one is ended."""

import asyncio
import math
import time

from syllabot.domain.questions import Answer
from syllabot.storage.questions import renew_heartbeats, still_running
from syllabot.tutor.context import Tutor
from syllabot.tutor.questions.interrupted import HEARTBEAT

_POLL_SECONDS = 0.25


class RunningQuestions:
    """One query serves them all. With one each, a hundred slow answers would leave no connection to finish on."""

    def __init__(self, tutor: Tutor) -> None:
        self._db, self._now = tutor.db, tutor.now
        self._ids: set[int] = set()
        self._beat, self._next_poll = tutor.now(), 0.0

    async def keep_alive(self, question_id: int, work: asyncio.Task[Answer]) -> None:
        """Wait until the work is done or the question is ended, in any process."""
        if not self._ids:
            self._beat = self._now()
        self._ids.add(question_id)
        try:
            while question_id in self._ids and not (await asyncio.wait([work], timeout=_POLL_SECONDS))[0]:
                if time.monotonic() >= self._next_poll:
                    self._next_poll = math.inf
                    try:
                        await self._poll()
                    finally:
                        self._next_poll = time.monotonic() + _POLL_SECONDS
        finally:
            self._ids.discard(question_id)

    async def _poll(self) -> None:
        asked = set(self._ids)
        async with self._db.read() as session:
            ended = asked - await still_running(session, asked)
        self._ids -= ended
        if self._now() - self._beat >= HEARTBEAT:
            self._beat = self._now()
            async with self._db.write() as session:
                await renew_heartbeats(session, set(self._ids), self._beat)
