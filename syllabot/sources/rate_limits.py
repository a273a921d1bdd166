"""Keeping to the rate limit that a service publishes."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.settings.sources import SourceSettings

_COURTESY_SECONDS = 0.05


class RateLimit:
    """At most `requests` in any `seconds`, over at most `connections` at once."""

    def __init__(self, requests: int, seconds: float, connections: int) -> None:
        self._seconds = seconds
        # A sliding window, since a leaky bucket lets twice the limit through in its first period.
        self._starts: deque[float] = deque(maxlen=requests)
        self._connections = asyncio.Semaphore(connections)
        self._queue = asyncio.Lock()

    @property
    def spare(self) -> float:
        """The share of the limit that is unused right now."""
        recent = sum(start > time.monotonic() - self._seconds for start in self._starts)
        return 1 - recent / (self._starts.maxlen or 1)

    @asynccontextmanager
    async def turn(self, longest_wait: float, *, queued: bool = False) -> AsyncIterator[None]:
        """Raises `Unusable` as soon as it is clear that the limit has no room within `longest_wait` seconds.

        `queued` requests go in the order in which they came, and let the others past.
        """
        give_up = time.monotonic() + longest_wait
        async with AsyncExitStack() as held:
            async with self._queue if queued else nullcontext():
                while True:
                    await self._room(give_up, _COURTESY_SECONDS if queued else 0)
                    await held.enter_async_context(self._connections)
                    if self.spare:
                        break
                    await held.aclose()  # another request took the room meanwhile
                self._starts.append(time.monotonic())
            yield

    async def _room(self, give_up: float, courtesy: float) -> None:
        while not self.spare:
            free_at = self._starts[0] + self._seconds
            if free_at > give_up:
                raise Unusable(Fault.RATE_LIMITED)
            await asyncio.sleep(free_at + courtesy - time.monotonic())


def published_limits(settings: SourceSettings) -> dict[str, RateLimit]:
    return {
        "api.github.com": RateLimit(30 if settings.github_token else 10, 60, connections=3),
        "arxiv.org": RateLimit(1, 3, connections=1),
        "wikipedia.org": RateLimit(200 if settings.contact else 10, 60, connections=3),
    }
