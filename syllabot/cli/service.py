"""The long-running commands, from their start to a clean stop."""

import asyncio
import logging
import signal
from collections.abc import Coroutine
from typing import Any

from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.scheduler.worker import working
from syllabot.settings import load_settings
from syllabot.tutor.access import claim_code
from syllabot.tutor.context import Tutor

log = logging.getLogger(__name__)


async def run_service(*, with_chats: bool) -> None:
    stop = stop_signal()
    settings = load_settings()
    if with_chats and not (settings.telegram_bot_token or settings.discord_bot_token):
        raise BadInput(
            "There is no bot to run. Set TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN; `syllabot init` shows how. "
            "`syllabot chat` needs neither."
        )
    async with open_tutor(settings) as tutor, working(tutor):
        log.info("Syllabot is running. Its data is in %s", tutor.db.url.database)
        await until(stop, _warm(tutor), *([_chats(tutor)] if with_chats else []))
        log.info("Stopping")


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C. A second signal ends the process at once, which loses nothing either."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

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
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def _chats(tutor: Tutor) -> None:
    from syllabot.bot.channels.serve import serve_chats

    if code := await claim_code(tutor):
        # Printed, not logged: logs are often sent on to places that others can read.
        print(
            f"This bot has no owner yet. To claim it, send it this within a day:\n\n    /start {code}\n",
            flush=True,
        )
    await serve_chats(tutor)


async def _warm(tutor: Tutor) -> None:
    try:
        await tutor.staff.warm()
    except SyllabotError as error:
        log.warning("A model is not ready, and will be tried again when it is needed: %s", error)
