"""The listener for updates that Telegram delivers, behind the operator's HTTPS proxy."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from telegram import Bot, Update

from syllabot.bot.channels.telegram.receiver import TelegramReceiver
from syllabot.settings import Settings

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


@asynccontextmanager
async def listening(bot: Bot, receiver: TelegramReceiver, settings: Settings) -> AsyncIterator[str]:
    """Yields the secret that Telegram must present. It is new at each start, so nobody has to keep it."""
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
