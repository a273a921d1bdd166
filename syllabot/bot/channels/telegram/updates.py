"""Telegram's updates as the conversation's `Incoming`."""

import re
from collections.abc import Sequence
from textwrap import indent

from telegram import Bot, CallbackQuery, Chat, Message, MessageEntity, User

from syllabot.bot.channels.channel import ChannelError
from syllabot.bot.channels.telegram.client import translated
from syllabot.bot.channels.telegram.parts import whole_text
from syllabot.bot.channels.telegram.rich_messages import is_rich
from syllabot.bot.incoming import Incoming, Quoted, Upload
from syllabot.bot.language import language_code
from syllabot.bot.routes import all_routes
from syllabot.domain.accounts import Address, Sender
from syllabot.domain.errors import SourceError
from syllabot.domain.limits import VOICE_NOTE_SECONDS
from syllabot.platforms import Platform

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?")


def read_message(parts: Sequence[Message], bot: Bot) -> Incoming | None:
    """One message, or the parts of an album or a long paste. None for what is not meant for the bot."""
    message = parts[0]
    if message.from_user is None or (message.from_user.is_bot and not from_anonymous_admin(message)):
        return None
    text = _with_quotations_marked(whole_text(parts), message)
    has_content = text or message.effective_attachment or message.location or is_rich(message)
    if message.is_automatic_forward or not has_content:
        return None
    earlier, quoted = message.reply_to_message, None
    # In a forum, every message counts as a reply to the one that opened its topic.
    if earlier and earlier.from_user and earlier.from_user.id == bot.id and not earlier.forum_topic_created:
        quoted = Quoted(str(earlier.message_id), earlier.text or earlier.caption or "")
    in_group = message.chat.type != Chat.PRIVATE
    if in_group:
        unmentioned, mentions = re.subn(rf"(?<!\S)@{bot.username}\b[,:]? ?", "", text, flags=re.IGNORECASE)
        text = unmentioned.strip()
        if not _is_for_the_bot(text, bot, addressed=bool(mentions or quoted)):
            return None
    uploads = list(filter(None, map(_upload, parts)))
    return Incoming(
        _sender(message.from_user),
        address_of(message),
        text,
        replied_to=quoted,
        upload=next(iter(uploads), None),
        other_uploads=tuple(uploads[1:]),
        in_group=in_group,
        forwarded=message.forward_origin is not None,
    )


def read_tap(query: CallbackQuery) -> Incoming | None:
    if query.message is None:
        return None
    # Of a message that it can no longer show the bot, Telegram still gives the chat and the id.
    return Incoming(
        _sender(query.from_user),
        address_of(query.message)
        if isinstance(query.message, Message)
        else chat_address(query.message.chat.id),
        action=query.data or "",
        message_id=str(query.message.message_id),
        in_group=query.message.chat.type != Chat.PRIVATE,
    )


def address_of(message: Message) -> Address:
    thread_id = str(message.message_thread_id) if message.is_topic_message else None
    return Address(platform=Platform.TELEGRAM, chat_id=str(message.chat.id), thread_id=thread_id)


def chat_address(chat_id: int) -> Address:
    return Address(platform=Platform.TELEGRAM, chat_id=str(chat_id))


def from_anonymous_admin(message: Message) -> bool:
    return message.sender_chat is not None and message.sender_chat.id == message.chat.id


def _with_quotations_marked(text: str, message: Message) -> str:
    """Telegram tells of a quotation apart from the text, where it would pass for the sender's own words."""
    kinds: list[str | None] = [MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE]
    for quoted in (message.parse_entities(kinds) | message.parse_caption_entities(kinds)).values():
        text = text.replace(quoted, indent(quoted, "> "), 1)
    return text


def _is_for_the_bot(text: str, bot: Bot, *, addressed: bool) -> bool:
    command = _COMMAND.match(text)
    if command and command[2]:
        return command[2].lower() == bot.username.lower()
    return addressed or (command is not None and command[1].lower() in all_routes().commands)


def _sender(user: User) -> Sender:
    return Sender(
        platform=Platform.TELEGRAM,
        user_id=str(user.id),
        name=user.first_name,
        language=language_code(user.language_code),
    )


def _upload(message: Message) -> Upload | None:
    if message.animation:  # a GIF, which also comes as a document: a video without sound
        return None
    note = message.voice or message.video_note
    photo = message.photo[-1] if message.photo else None  # it comes in several sizes, the largest last
    if (document := note or photo or message.document or message.audio or message.video) is None:
        return None

    async def read() -> bytes:
        try:
            with translated():
                return bytes(await (await document.get_file()).download_as_bytearray())
        except ChannelError as error:
            raise SourceError(f"Telegram did not hand over the file: {error}") from None

    suffix = ".ogg" if message.voice else ".mp3" if message.audio else "" if message.document else ".mp4"
    unnamed = "photo.jpg" if photo else f"{message.date:%Y-%m-%d} recording{suffix}" if suffix else "file"
    name = getattr(document, "file_name", None) or unnamed
    return Upload(name, document.file_size or 0, read, VOICE_NOTE_SECONDS if note else 0)
