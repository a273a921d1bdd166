"""Runs the Telegram bot: logs in, publishes its menus, and takes updates by polling or by webhook."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TypeVar

from aiohttp import web
from telegram import Bot, BotCommand, BotCommandScopeAllGroupChats, BotCommandScopeAllPrivateChats, Update

from syllabot.bot.channels.channel import ChannelError, MustWait, TokenRejected
from syllabot.bot.channels.pacing import Pacer
from syllabot.bot.channels.sender import OutboxSender
from syllabot.bot.channels.serve import Watch
from syllabot.bot.channels.telegram.channel import TelegramChannel
from syllabot.bot.channels.telegram.client import connect, translated
from syllabot.bot.channels.telegram.receiver import WANTED_UPDATES, TelegramReceiver
from syllabot.bot.conversation import Conversation
from syllabot.bot.language import TRANSLATED, _, speaking
from syllabot.bot.routes import MENU, all_routes
from syllabot.platforms import Platform
from syllabot.settings import Settings

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_LONG_POLL_SECONDS = 25
_LONGEST_BACKOFF_SECONDS = 15
_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


async def serve(conversation: Conversation, watch: Watch) -> None:
    settings = conversation.tutor.settings
    async with connect(settings.bot_tokens[Platform.TELEGRAM], settings.telegram_api_url) as bot:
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
    async with _webhook(bot, receiver, settings) as secret:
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


@asynccontextmanager
async def _webhook(bot: Bot, receiver: TelegramReceiver, settings: Settings) -> AsyncIterator[str]:
    """Listen for updates, behind the operator's HTTPS proxy.

    Yields the secret that Telegram must present. It is new at each start, so nobody has to keep it.
    """
    secret = secrets.token_urlsafe(32)

    async def take(request: web.Request) -> web.Response:
        presented = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
        if not secrets.compare_digest(presented, secret.encode()):
            raise web.HTTPForbidden
        try:
            receiver.receive(Update.de_json(await request.json(), bot))
        except (ValueError, TypeError, KeyError, AttributeError):
            raise web.HTTPBadRequest from None
        await receiver.inbox.secure()
        return web.Response()

    app = web.Application()
    app.router.add_post("/{path:.*}", take)  # proxies differ in whether they pass the path on
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.telegram_webhook_host, settings.telegram_webhook_port).start()
        yield secret
    finally:
        await runner.cleanup()
