"""The queue of calls to one model, in which background calls yield to those that somebody waits for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

_FEW = 16

# Set by work that nobody waits for. It then keeps out of the way on models that take few calls at once.
in_background = ContextVar("in_background", default=False)


class Preempted(Exception):
    """A call in the background has lost its place to one that somebody waits for, and must start again."""


class CallQueue:
    def __init__(self, at_once: int, pause: float) -> None:
        """Background calls wait until `pause` seconds after the last call in the foreground."""
        self._free = asyncio.Semaphore(at_once)
        self._scarce, self._pause = at_once < _FEW, pause
        self._in_foreground = 0
        self._quiet_from = 0.0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        clock, foreground = asyncio.get_running_loop().time, not in_background.get()
        while self._scarce and not foreground:
            if not self._in_foreground and clock() >= self._quiet_from:
                break
            await asyncio.sleep(self._pause / 4)
        self._in_foreground += foreground
        try:
            async with self._free:
                self.check_preempted()
                yield
        finally:
            if foreground:
                self._in_foreground -= 1
                self._quiet_from = clock() + self._pause

    def check_preempted(self) -> None:
        """Raises `Preempted` if this call is in the background, and in somebody's way."""
        if self._scarce and self._in_foreground and in_background.get():
            raise Preempted
