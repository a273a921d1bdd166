"""Telegram's `Chat`: replies to one update, toasts, and who is an admin."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from telegram import ChatMember, Update
from telegram.constants import CallbackQueryLimit

from syllabot.bot.channels.channel import ChannelError, Unavailable, Unconfirmed
from syllabot.bot.channels.replying import Replying
from syllabot.bot.channels.telegram.channel import TelegramChannel
from syllabot.bot.channels.telegram.client import translated
from syllabot.bot.channels.telegram.updates import from_anonymous_admin
from syllabot.bot.incoming import Incoming
from syllabot.bot.replies import reply

_GLANCE = 60  # a toast fades before more characters than these can be read
_TOAST_TRIES = 3


class TelegramChat(Replying):
    def __init__(
        self, channel: TelegramChannel, update: Update, incoming: Incoming, on_reply: Callable[[], None]
    ) -> None:
        if incoming.in_group and update.message:
            channel = replace(channel, answering=update.message.message_id)
        super().__init__(channel, incoming.address, on_reply)
        self._bot, self._incoming, self._message = channel.bot, incoming, update.message
        self._unanswered_tap = update.callback_query

    async def send_private(self, text: str) -> None:
        if self._unanswered_tap:
            await self.acknowledge(text)
        elif self._message or not self._incoming.in_group:
            await self.say(reply(text, silent=True))  # Telegram has no private reply to a message

    async def acknowledge(self, text: str = "") -> None:
        """Stop the tapped button's spinner. It can be done once, and is the only chance for a toast."""
        tap, self._unanswered_tap = self._unanswered_tap, None
        if tap is None:
            return
        toast = text[: CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH]
        with suppress(ChannelError):  # too late, as after a restart
            for tries in range(_TOAST_TRIES):
                with suppress(Unavailable, Unconfirmed), translated():
                    await tap.answer(toast or None, show_alert=len(toast) > _GLANCE or None)
                    return
                await asyncio.sleep(0.1 * tries)

    async def sender_is_admin(self) -> bool:
        if not self._incoming.in_group:
            return False
        if self._message and from_anonymous_admin(self._message):
            return True
        with translated():
            member = await self._bot.get_chat_member(
                int(self._incoming.address.chat_id), int(self._incoming.sender.user_id)
            )
        return member.status in (ChatMember.ADMINISTRATOR, ChatMember.OWNER)
