"""Runs the Discord bot: logs in, publishes its slash commands, and listens to the gateway."""

import asyncio
import logging
from contextlib import aclosing

import discord

from syllabot.bot.channels.channel import ChannelError
from syllabot.bot.channels.discord.channel import REQUESTS_PER_SECOND, DiscordChannel
from syllabot.bot.channels.discord.client import Client, translated
from syllabot.bot.channels.discord.commands import Descriptions, command_tree
from syllabot.bot.channels.discord.receiver import DiscordReceiver
from syllabot.bot.channels.pacing import Pacer
from syllabot.bot.channels.sender import OutboxSender
from syllabot.bot.channels.serve import Watch
from syllabot.bot.conversation import Conversation
from syllabot.platforms import Platform

log = logging.getLogger(__name__)

_RESYNC_SECONDS = 60


async def serve(conversation: Conversation, watch: Watch) -> None:
    async with Bot() as bot:
        await bot.log_in(conversation.tutor.settings.bot_tokens[Platform.DISCORD])
        log.info("Discord is up. Add it to a server: %s", bot.invite_link)
        async with asyncio.TaskGroup() as group:
            group.create_task(watch(bot.try_token))
            group.create_task(bot.work(conversation))
            await bot.connect()
            raise ConnectionError("the gateway closed")


class Bot(Client):
    def __init__(self) -> None:
        super().__init__()
        # The library gives each event a task that nothing waits for. From the queue, turns end with `work`.
        self._events = asyncio.Queue[discord.Message | tuple[discord.Interaction, str]]()

    async def setup_hook(self) -> None:
        self._tree = command_tree(self, lambda *command: self._events.put_nowait(command))

    async def on_message(self, message: discord.Message) -> None:
        self._events.put_nowait(message)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            self._events.put_nowait((interaction, ""))

    async def try_token(self) -> None:
        with translated():
            await self.application_info()

    async def work(self, conversation: Conversation) -> None:
        """Answer and send until cancelled."""
        channel = DiscordChannel(self, Pacer(REQUESTS_PER_SECOND))
        async with aclosing(DiscordReceiver(conversation, channel)) as receiver, asyncio.TaskGroup() as group:
            group.create_task(OutboxSender(conversation, channel).run())
            group.create_task(self._publish_commands())
            while True:
                event = await self._events.get()
                if isinstance(event, discord.Message):
                    receiver.message(event)
                else:
                    receiver.interaction(*event)

    async def _publish_commands(self) -> None:
        await self._tree.set_translator(Descriptions())
        while True:
            try:
                with translated():
                    await self._tree.sync()
                return
            except ChannelError as error:
                log.warning("Discord did not take the slash commands (%s). Trying again in a minute", error)
                await asyncio.sleep(_RESYNC_SECONDS)
