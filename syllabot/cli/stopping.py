"""How a command that runs until it is told to stop comes to an end."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from syllabot.cancelling import cancel_all
from syllabot.storage.database import UNAVAILABLE, Database
from syllabot.storage.monitoring import responds

log = logging.getLogger(__name__)

_SECONDS_TO_STOP = 25
_SECONDS_TO_ANSWER = 3


def stop_signal() -> asyncio.Event:
    """An event that SIGTERM or Ctrl-C sets. A second signal ends the process at once, which loses nothing."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)
        deadline = threading.Timer(_SECONDS_TO_STOP, _give_up)
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return stop


async def until(stop: asyncio.Event, *duties: Coroutine[Any, Any, None]) -> None:
    """Run `duties` until `stop` is set or one of them fails."""
    stopping = asyncio.create_task(stop.wait())
    running: set[asyncio.Task[Any]] = {stopping, *map(asyncio.create_task, duties)}
    try:
        while stopping in running:
            ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                task.result()
    finally:
        await cancel_all(running)


async def leave_if_down(database: Database) -> None:
    """Exit at once if the database is down: nothing can be saved, and DBOS's threads would try for ever."""

    async def answers() -> bool:
        with suppress(*UNAVAILABLE):
            async with database.read() as session:
                return await responds(session)
        return False

    await asyncio.wait([asking := asyncio.create_task(answers())], timeout=_SECONDS_TO_ANSWER)
    if not (asking.done() and asking.result()):
        log.warning("The database does not answer. Unfinished work is taken up at the next start")
        os._exit(0)


def _give_up() -> None:
    log.error("Stopping took over %d s. Unfinished work is taken up at the next start", _SECONDS_TO_STOP)
    os._exit(1)
