"""Reading outside bytes in another process.

There a parser cannot hold the interpreter lock against chat, and one that hangs, crashes or swallows
memory is stopped without harm.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast

from syllabot.child import DIED, Child
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import ParsedSource
from syllabot.sources.readers.formats import Payload, read

Progress = Callable[[int, int], Awaitable[None]]
Result = TypeVar("Result")
# It is sent by name, so it must be a module's function or a `partial` of one. It is given a way to report progress.
Work = Callable[[Callable[[int, int], None]], Result]
_IDLE_SECONDS = 30


class _Worker(Child):
    retirement: threading.Timer | None = None


class _Pool:
    """Idle workers wait here for a while, since starting one costs more than most parsing."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def take(self) -> _Worker:
        with self._lock:
            worker = self._idle.pop() if self._idle else _Worker("syllabot.sources.readers.worker")
        if worker.retirement:
            worker.retirement.cancel()
        return worker

    def put(self, worker: _Worker) -> None:
        worker.retirement = threading.Timer(_IDLE_SECONDS, self._retire, [worker])
        worker.retirement.daemon = True
        with self._lock:
            self._idle.append(worker)
            worker.retirement.start()

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            if worker in self._idle:
                self._idle.remove(worker)
                worker.stop()


_pool = _Pool()


class Sandbox:
    def __init__(self, seconds: float = 120) -> None:
        self._seconds = seconds
        self._turns = asyncio.Semaphore(2)  # a long book leaves room for other work

    async def read(self, payload: Payload, progress: Progress | None = None) -> ParsedSource:
        """Raises `Unusable`. `progress` hears of a PDF's pages as they are read."""
        if len(payload.data) > FILE_BYTES:
            raise Unusable(Fault.TOO_LARGE)
        return await self.run(partial(read, payload), progress)

    async def run(self, work: Work[Result], progress: Progress | None = None) -> Result:
        """Do any parsing in the other process. Raises `Unusable`. The result must not be a plain tuple."""
        async with self._turns:
            worker = _pool.take()
            try:
                reply = await self._converse(worker, work, progress)
            except BaseException:
                worker.stop()
                raise
            if isinstance(reply, Unusable) and reply.fault is Fault.TOO_COMPLEX:
                worker.stop()  # it may never get its memory back, and would refuse the next file too
            else:
                _pool.put(worker)
        if isinstance(reply, Unusable):
            raise reply
        return cast(Result, reply)

    async def _converse(self, worker: _Worker, work: Work[Any], progress: Progress | None) -> object:
        try:
            async with asyncio.timeout(self._seconds):
                reply = await asyncio.to_thread(worker.exchange, work)
                while type(reply) is tuple:
                    if progress:
                        await progress(*reply)
                    reply = await asyncio.to_thread(worker.exchange, None)
                return reply
        except (TimeoutError, *DIED):
            raise Unusable(Fault.TOO_COMPLEX) from None
