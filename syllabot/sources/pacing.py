"""Keeping to the rate limit that a service publishes."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from syllabot.domain.faults import Fault, Unusable
from syllabot.settings.sources import SourceSettings


class Pace:
    """At most `requests` in any `seconds`, over at most `connections` at once."""

    def __init__(self, requests: int, seconds: float, connections: int) -> None:
        self._seconds = seconds
        # A sliding window, since a leaky bucket lets twice the limit through in its first period.
        self._starts: deque[float] = deque(maxlen=requests)
        self._connections = asyncio.Semaphore(connections)

    @property
    def spare(self) -> float:
        """The share of the limit that is unused right now."""
        recent = sum(start > time.monotonic() - self._seconds for start in self._starts)
        return 1 - recent / (self._starts.maxlen or 1)

    @asynccontextmanager
    async def turn(self, longest_wait: float) -> AsyncIterator[None]:
        """Raises `Unusable` as soon as it is clear that the limit has no room within `longest_wait` seconds."""
        give_up = time.monotonic() + longest_wait
        async with self._connections:
            while not self.spare:
                free_at = self._starts[0] + self._seconds
                if free_at > give_up:
                    raise Unusable(Fault.RATE_LIMITED)
                await asyncio.sleep(free_at - time.monotonic())
            self._starts.append(time.monotonic())
            yield


def published_limits(settings: SourceSettings) -> dict[str, Pace]:
    return {
        "api.github.com": Pace(30 if settings.github_token else 10, 60, connections=3),
        "arxiv.org": Pace(1, 3, connections=1),
        "wikipedia.org": Pace(200 if settings.contact else 10, 60, connections=3),
    }
