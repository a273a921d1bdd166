"""Telegram's side of the running service."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from telegram import Bot, BotCommand, BotCommandScopeAllGroupChats, BotCommandScopeAllPrivateChats

from syllabot.bot.channels.channel import ChannelError, MustWait, TokenRejected
from syllabot.bot.channels.pacing import Pacer
from syllabot.bot.channels.sender import OutboxSender
from syllabot.bot.channels.serve import Watch
from syllabot.bot.channels.telegram.channel import TelegramChannel
from syllabot.bot.channels.telegram.client import connect, translated
from syllabot.bot.channels.telegram.receiver import WANTED_UPDATES, TelegramReceiver
from syllabot.bot.channels.telegram.webhook import listening
from syllabot.bot.conversation import Conversation
from syllabot.bot.language import TRANSLATED, _, speaking
from syllabot.bot.routes import MENU, all_routes
from syllabot.settings import Settings

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_LONG_POLL_SECONDS = 25
_LONGEST_BACKOFF_SECONDS = 15


async def serve(conversation: Conversation, watch: Watch) -> None:
    settings = conversation.tutor.settings
    assert settings.telegram_bot_token
    async with connect(settings.telegram_bot_token.get_secret_value(), settings.telegram_api_url) as bot:
        pacer = Pacer(settings.telegram_messages_per_second)
        channel = TelegramChannel(bot, pacer, settings.telegram_chat_messages_per_second)
        log.info("Telegram is up: https://t.me/%s", bot.username)
        async with TelegramReceiver(conversation, channel) as receiver, asyncio.TaskGroup() as group:
            group.create_task(watch(partial(_until_done, bot.get_me)))
            group.create_task(OutboxSender(conversation, channel).run())
            group.create_task(receiver.inbox.keep_saved())
            group.create_task(_publish_menus(bot))
            await (
                _listen(bot, receiver, settings) if settings.telegram_webhook_url else _poll(bot, receiver)
            )


async def _poll(bot: Bot, receiver: TelegramReceiver) -> None:
    await _until_done(bot.delete_webhook)
    offset = None
    while True:
        fetched = await _until_done(
            partial(bot.get_updates, offset, timeout=_LONG_POLL_SECONDS, allowed_updates=WANTED_UPDATES)
        )
        for update in fetched:
            receiver.receive(update)
        await receiver.inbox.secure()
        # An old offset would hide the updates of a bot whose ids have restarted lower.
        offset = fetched[-1].update_id + 1 if fetched else None


async def _listen(bot: Bot, receiver: TelegramReceiver, settings: Settings) -> None:
    assert settings.telegram_webhook_url
    async with listening(bot, receiver, settings) as secret:
        await _until_done(
            partial(
                bot.set_webhook,
                settings.telegram_webhook_url,
                secret_token=secret,
                allowed_updates=WANTED_UPDATES,
            )
        )
        await asyncio.Event().wait()


async def _publish_menus(bot: Bot) -> None:
    commands = all_routes().commands
    menus = {
        BotCommandScopeAllPrivateChats(): [name for name in MENU if name in commands],
        BotCommandScopeAllGroupChats(): [name for name, command in commands.items() if command.in_groups],
    }
    for language in TRANSLATED:
        for scope, names in menus.items():
            with speaking(language):
                menu = [BotCommand(name, _(commands[name].summary)) for name in names]
            await _until_done(
                partial(bot.set_my_commands, menu, scope, None if language == "en" else language)
            )


async def _until_done(call: Callable[[], Awaitable[Result]]) -> Result:
    tries = 0
    while True:
        try:
            with translated():
                return await call()
        except TokenRejected:
            raise
        except ChannelError as error:
            backoff = min(0.05 * 2 ** min(tries, 10), _LONGEST_BACKOFF_SECONDS)
            if tries >= 2:
                rival = " Is another copy of this bot running?" if "getUpdates" in str(error) else ""
                log.warning("Telegram is not answering as it should: %s.%s", error, rival)
            await asyncio.sleep(error.seconds if isinstance(error, MustWait) else backoff)
            tries += 1
