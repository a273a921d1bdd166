"""Handling many people's messages at once, and each person's in the order in which they wrote them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable

from syllabot.cancelling import cancel_all

log = logging.getLogger(__name__)

# Long enough for a setting to be stored, while a Cancel or a second question need not wait for an answer.
_HEAD_START_SECONDS = 1.5
MOST_AT_ONCE = 20  # for one person, who gets a reply a second at best
_GRACE_SECONDS = 2


class MessageQueue:
    def __init__(self) -> None:
        self._queues: dict[Hashable, list[tuple[asyncio.Task[None], asyncio.Event]]] = {}

    def start(self, speaker: Hashable, handle: Callable[[], Awaitable[None]]) -> bool:
        """Queue a message behind its speaker's others. False if they have too many, and this one is dropped."""
        line = self._queues.setdefault(speaker, [])
        if len(line) >= MOST_AT_ONCE:
            return False
        ahead, passable = line[-1][1] if line else None, asyncio.Event()

        async def take_turn() -> None:
            try:
                if ahead:
                    await ahead.wait()
                asyncio.get_running_loop().call_later(_HEAD_START_SECONDS, passable.set)
                await handle()
            except Exception:
                log.exception("A message could not be handled")
            finally:
                passable.set()
                line.remove(turn)
                if not line:
                    del self._queues[speaker]

        line.append(turn := (asyncio.create_task(take_turn()), passable))
        return True

    async def aclose(self) -> None:
        await cancel_all([task for line in self._queues.values() for task, _ in line], grace=_GRACE_SECONDS)
