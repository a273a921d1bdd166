"""The pace of all calls to one provider. It is unlimited until the provider answers 429."""

import asyncio
import math
import time
from contextlib import nullcontext

from syllabot.models.backend import TransientError

_LONGEST_GAP = 4.0
_FORGOTTEN_AFTER = 300.0


class Throttle:
    """Each 429 pauses every call and widens the gap between them. Each call that follows narrows it again."""

    def __init__(self, at_once: int | None = None, first_gap: float = 0.0) -> None:
        self.slots = asyncio.Semaphore(at_once) if at_once else nullcontext()
        self._first_gap = first_gap
        self._queue = asyncio.Lock()
        self._gap = 0.0
        self._next_at = self._slowed_at = -math.inf
        self._sent_since_slowed = 0
        self._refusing_since = math.inf

    async def wait(self, began: float, most_seconds: float) -> float:
        """Wait until a call may be sent, and return that time. Times are by `time.monotonic`.

        There is no limit while the queue moves. Raises `TransientError` once the provider has refused every call
        for `most_seconds`, counted from no earlier than `began`.
        """
        async with self._queue:
            while (now := time.monotonic()) < self._next_at:
                if self._next_at - max(began, self._refusing_since) > most_seconds:
                    raise TransientError("the account's rate limit is letting no call through.")
                await asyncio.sleep(self._next_at - now)
            self._sent_since_slowed += 1
            # Gently at first, near the limit just found, and then faster, in case that limit has passed.
            self._gap *= 0.99**self._sent_since_slowed if now - self._slowed_at < _FORGOTTEN_AFTER else 0
            self._next_at = now + self._gap
            return now

    def served(self) -> None:
        self._refusing_since = math.inf

    def refused(self, sent_at: float, wait: float) -> None:
        """A request sent at `sent_at` got a 429 that asks for `wait` seconds."""
        now = time.monotonic()
        if sent_at > self._slowed_at:  # the 429s of one burst count once
            self._gap = min(max(self._gap * 1.5, self._first_gap), _LONGEST_GAP)
            self._slowed_at, self._sent_since_slowed = now, 0
        self._next_at = max(self._next_at, now + max(wait, self._gap))
        self._refusing_since = min(self._refusing_since, now)
