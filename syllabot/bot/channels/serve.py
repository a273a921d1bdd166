"""Runs each configured platform on its own, so that one's outage leaves the other running."""

import asyncio
import logging
from importlib import import_module
from time import monotonic

from syllabot.bot.conversation import Conversation
from syllabot.domain.errors import BadInput
from syllabot.domain.people import Platform
from syllabot.storage.leases import Taken, lease
from syllabot.tutor.context import Tutor

log = logging.getLogger(__name__)

_STANDBY_SECONDS = 1
_LONGEST_BACKOFF_SECONDS = 60


async def serve_chats(tutor: Tutor) -> None:
    """Receive and send until cancelled. Every worker may call this: one serves a platform, and the rest stand by.

    Raises `BadInput` if no platform has a token that works.
    """
    tokens = {
        Platform.TELEGRAM: tutor.settings.telegram_bot_token,
        Platform.DISCORD: tutor.settings.discord_bot_token,
    }
    if not any(tokens.values()):
        raise BadInput("Set TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN. `syllabot init` shows you how.")
    conversation = Conversation(tutor)
    async with asyncio.TaskGroup() as group:
        served = [group.create_task(_keep_up(conversation, name)) for name, token in tokens.items() if token]
    raise BadInput(" ".join(task.result() for task in served))


async def _keep_up(conversation: Conversation, platform: Platform) -> str:
    """Returns what the operator has to mend, once trying again is no use."""
    # Each library takes a while to load, and only those in use should take up memory.
    service = await asyncio.to_thread(import_module, f"syllabot.bot.channels.{platform}.service")
    backoff = 0.25
    while True:
        started = monotonic()
        try:
            async with lease(conversation.tutor.db, platform):
                await service.serve(conversation)
        except Taken:
            await asyncio.sleep(_STANDBY_SECONDS)
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, BadInput):
                log.error("%s", error)
                return str(error)
            was_up = monotonic() - started > _LONGEST_BACKOFF_SECONDS
            backoff = 0.25 if was_up else min(2 * backoff, _LONGEST_BACKOFF_SECONDS)
            reason = conversation.tutor.settings.redact(f"{type(error).__name__}: {error}")
            log.warning("%s is out of reach (%s). Trying again in %g s", platform.title(), reason, backoff)
            await asyncio.sleep(backoff)
