"""Chats whose every message also goes out through a real channel: split, marked up, and sent or printed."""

import io
from contextlib import asynccontextmanager

from rich.console import Console

from syllabot.bot.channels.discord.channel import DiscordChannel
from syllabot.bot.channels.discord.client import Client
from syllabot.bot.channels.pacing import Pacer
from syllabot.bot.channels.replying import Replying
from syllabot.bot.channels.telegram.channel import TelegramChannel
from syllabot.bot.channels.telegram.client import connect
from syllabot.bot.channels.terminal.screen import Screen
from syllabot.domain.accounts import Address
from syllabot.platforms import Platform
from tests.fakes import discord
from tests.fakes.telegram import FakeTelegram
from tests.school import ListChat

_UNLIMITED = 10**6


class RenderedChat(ListChat):
    def __init__(self, channel, clock, address):
        super().__init__(clock, address)
        self._real, self._real_ids = Replying(channel, Address(platform=channel.platform, chat_id="1")), {}

    async def say(self, reply):
        self._real_ids[message_id := await super().say(reply)] = await self._real.say(reply)
        return message_id

    async def edit(self, message_id, reply):
        await super().edit(message_id, reply)
        await self._real.edit(self._real_ids[message_id], reply)


@asynccontextmanager
async def channel_of(platform, home):
    """The fakes run in this process, so their work counts as the program's."""
    if platform is Platform.TERMINAL:
        yield Screen(Console(file=io.StringIO(), force_terminal=True), home / "files")
    elif platform is Platform.DISCORD:
        async with discord.FakeDiscord() as server, Client() as client:
            discord.aim_at(server.url)
            await client.log_in(discord.TOKEN)
            yield DiscordChannel(client, Pacer(_UNLIMITED))
    else:
        async with FakeTelegram(rates=False) as server:
            server.user(user_id=1)
            token, url = (server.settings()[name] for name in ("telegram_bot_token", "telegram_api_url"))
            async with connect(token, url) as bot:
                yield TelegramChannel(bot, Pacer(_UNLIMITED), _UNLIMITED)
            assert not server.fouls, server.fouls
