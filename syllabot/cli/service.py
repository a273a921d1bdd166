"""The long-running commands, from their start to a clean stop."""

import gc
import logging
import sys
from contextlib import AsyncExitStack
from importlib.metadata import PackageNotFoundError, version

from syllabot.agent.models import Models
from syllabot.cli.stopping import leave_if_down, stop_signal, until
from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import BadInput
from syllabot.platforms import TOKEN_VARIABLES
from syllabot.scheduler.worker import durable_runner, working
from syllabot.settings import load_settings
from syllabot.tutor.accounts.access import claim_code, demote_unlisted_owners
from syllabot.tutor.context import Tutor

log = logging.getLogger(__name__)


async def run_service(*, with_chats: bool) -> None:
    # A tap waits out each turn that a busy thread takes at the interpreter.
    sys.setswitchinterval(0.0002)
    stop = stop_signal()
    settings = load_settings()
    if with_chats and not settings.bot_tokens:
        raise BadInput(
            f"There is no bot to run. Set {TOKEN_VARIABLES}; `syllabot init` shows how. "
            "`syllabot chat` needs neither."
        )
    if settings.otel_endpoint and not _has_otel_extra():
        raise BadInput("SYLLABOT_OTEL_ENDPOINT is set, but its exporter is missing. Install syllabot[otel].")
    async with (
        open_tutor(settings, runner=durable_runner) as tutor,
        working(tutor),
        AsyncExitStack() as stack,
    ):
        log.info("Syllabot is running. Its data is in %s", tutor.db.url.database)
        if with_chats and settings.console:
            from syllabot.console.access import token_file
            from syllabot.console.server import serving_console

            address = await stack.enter_async_context(serving_console(tutor))
            token_place = "SYLLABOT_CONSOLE_TOKEN" if settings.console_token else token_file(settings)
            log.info("The console is at %s, and its token in %s", address, token_place)
        await until(stop, _warm(tutor.models), *([_chats(tutor)] if with_chats else []))
        log.info("Stopping")
        await leave_if_down(tutor.db)


def _has_otel_extra() -> bool:
    try:
        return bool(version("opentelemetry-exporter-otlp-proto-http"))
    except PackageNotFoundError:
        return False


async def _chats(tutor: Tutor) -> None:
    from syllabot.bot.channels.serve import serve_chats

    await demote_unlisted_owners(tutor)
    if code := await claim_code(tutor):
        # Printed, not logged: logs are often sent on to places that others can read.
        print(
            f"This bot has no owner yet. To claim it, send it this within a day:\n\n    /start {code}\n",
            flush=True,
        )
    await serve_chats(tutor)


async def _warm(models: Models) -> None:
    try:
        await models.warm()
    except Exception as error:  # reviews and taps need no model, so the service carries on
        log.warning("A model is not ready, and will be tried again when it is needed: %s", error)
    gc.freeze()  # the libraries are loaded for good, and need not be searched for garbage again
