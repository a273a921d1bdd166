"""Telegram's `Channel`: sending, editing and deleting messages within its rate limits."""

from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from hashlib import sha256
from typing import Any

from cachetools import LRUCache
from telegram import Bot, InputMediaDocument, InputMediaPhoto, LinkPreviewOptions, Message, ReplyParameters
from telegram.error import BadRequest

from syllabot.bot.channels.channel import Priority
from syllabot.bot.channels.gallery import Gallery
from syllabot.bot.channels.pacing import Pacer
from syllabot.bot.channels.telegram import markup
from syllabot.bot.channels.telegram.client import translated
from syllabot.bot.replies import File, Reply
from syllabot.domain.accounts import Address
from syllabot.platforms import Platform

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_VOICES_REMEMBERED = 10_000
# The words for a person's privacy setting differ by which of Telegram's servers notices it. The last is a group's.
_VOICE_FORBIDDEN = ("voice_messages_forbidden", "restricted receiving of voice", "rights to send voice")
_MARGIN = 1.05
_GROUP_SLOWNESS = 3.3  # 20 a minute, the first few at once


@dataclass
class TelegramChannel:
    bot: Bot
    pacer: Pacer
    per_chat_second: float
    answering: int | None = None  # in a group, the message that replies hang from
    platform: Platform = Platform.TELEGRAM
    # A caption is too short for a card, and a photo cannot be edited back into text.
    gallery: Gallery = field(default_factory=lambda: Gallery(apart=True))
    # By a digest of the sound.
    voice_ids: LRUCache[bytes, str] = field(default_factory=lambda: LRUCache(_VOICES_REMEMBERED))

    def split(self, reply: Reply) -> list[Reply]:
        return markup.parts_of(reply)

    def paced(self, address: Address, priority: Priority) -> AbstractAsyncContextManager[None]:
        slowness = _GROUP_SLOWNESS if address.chat_id.startswith("-") else 1
        return self.pacer.turn(address.chat_id, _MARGIN * slowness / self.per_chat_second, priority)

    async def send(self, address: Address, part: Reply, nonce: str) -> str:
        chat_id, text, entities = (
            int(address.chat_id),
            markup.text_of(part),
            markup.entities(part.spans) or None,
        )
        options: dict[str, Any] = {
            "message_thread_id": int(address.thread_id) if address.thread_id else None,
            "disable_notification": part.silent or None,
            "reply_markup": markup.keyboard(part),
        }
        if self.answering:
            options["reply_parameters"] = ReplyParameters(self.answering, allow_sending_without_reply=True)
        with translated():
            if part.file is None:
                sent = await self.bot.send_message(
                    chat_id, text, entities=entities, link_preview_options=_NO_PREVIEW, **options
                )
            elif part.file.voice_seconds:
                options |= {"caption": text or None, "caption_entities": entities}
                sent = await self._send_voice(chat_id, part.file, options)
            else:
                upload = self.bot.send_photo if part.file.is_picture else self.bot.send_document
                sent = await upload(
                    chat_id,
                    part.file.content,
                    filename=part.file.name,
                    caption=text or None,
                    caption_entities=entities,
                    **options,
                )
        return str(sent.message_id)

    async def _send_voice(self, chat_id: int, file: File, options: dict[str, Any]) -> Message:
        """The same sound is uploaded once, and from then on sent by the id that Telegram gave it."""
        key, length = sha256(file.content).digest(), timedelta(seconds=round(file.voice_seconds))
        if file_id := self.voice_ids.get(key):
            with suppress(BadRequest):  # an upload either succeeds or tells what is wrong
                return await self.bot.send_voice(chat_id, file_id, duration=length, **options)
        try:
            sent = await self.bot.send_voice(
                chat_id, file.content, filename=file.name, duration=length, **options
            )
        except BadRequest as refusal:
            if not any(sign in refusal.message.lower() for sign in _VOICE_FORBIDDEN):
                raise
            # Left to look into the file, Telegram may take Ogg Opus for a voice message again.
            return await self.bot.send_document(
                chat_id, file.content, filename=file.name, disable_content_type_detection=True, **options
            )
        if sent.voice:
            self.voice_ids[key] = sent.voice.file_id
        return sent

    async def edit(self, address: Address, message_id: str, part: Reply) -> None:
        text, entities = markup.text_of(part), markup.entities(part.spans) or None
        options: dict[str, Any] = {
            "chat_id": int(address.chat_id),
            "message_id": int(message_id),
            "reply_markup": markup.keyboard(part),
        }
        with translated():
            if part.file is None:
                await self.bot.edit_message_text(
                    text, entities=entities, link_preview_options=_NO_PREVIEW, **options
                )
            else:
                kind = InputMediaPhoto if part.file.is_picture else InputMediaDocument
                media = kind(
                    part.file.content,
                    filename=part.file.name,
                    caption=text or None,
                    caption_entities=entities,
                )
                await self.bot.edit_message_media(media, **options)

    async def delete(self, address: Address, message_id: str) -> None:
        with translated():
            await self.bot.delete_message(int(address.chat_id), int(message_id))
