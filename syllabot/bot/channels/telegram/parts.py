"""Joins the several messages in which Telegram delivers an album or a long paste."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress

from telegram import Message, MessageEntity, Update
from telegram.constants import MessageLimit

from syllabot.bot.channels.splitting import utf16_length
from syllabot.bot.channels.telegram.rich_messages import rich_message_text

_LIMIT = MessageLimit.MAX_TEXT_LENGTH
# Telegram's apps cut at the limit, or at a break in the text as early as half of it, and trim each part.
_SHORTEST_PART = _LIMIT // 2 - 48
_GAP_SECONDS = 2.0  # parts may arrive more than a second apart
_LARGEST_ALBUM = 10
_OPERANDS = re.compile(r" ?(?:[-(]|\d+|[^\W\d]\b)[\w.) ]{0,20}[-+*/=,%\n].*[\w)\]] ?", re.DOTALL)
_SPECIAL_NAMES = ("init", "main", "name", "str", "repr", "len", "eq", "lt", "add", "iter", "next", "call")
_BARE_COMMAND = re.compile(r"/\w+(?:@\w+)?")


class MessageParts:
    """An update and those that continue it. Only an album or a very long text waits for any."""

    def __init__(self, key: str, update: Update) -> None:
        self.first, self.keys = update, [key]
        self.messages = [update.message] if update.message else []
        self.may_go_on = self._is_unfinished()
        self._arrived = asyncio.Event()

    def take(self, key: str, update: Update) -> bool:
        """Whether the sender's next update is the next part. Any other ends the wait."""
        self._arrived.set()
        if not (self.may_go_on and update.message and _continues(self.messages[-1], update.message)):
            self.may_go_on = False
            return False
        self.keys.append(key)
        self.messages.append(update.message)
        self.may_go_on = self._is_unfinished()
        return True

    async def complete(self) -> None:
        with suppress(TimeoutError):
            while self.may_go_on:
                self._arrived.clear()
                await asyncio.wait_for(self._arrived.wait(), _GAP_SECONDS)
        self.may_go_on = False

    def _is_unfinished(self) -> bool:
        if not self.messages:
            return False
        last = self.messages[-1]
        return len(self.messages) < _LARGEST_ALBUM if last.media_group_id else _size(last) >= _SHORTEST_PART


def whole_text(parts: Sequence[Message]) -> str:
    """The parts' text, joined. One that fills the limit was cut anywhere, and a shorter one at a break."""
    pieces = [(_as_typed(part), "" if _size(part) >= _LIMIT else "\n") for part in parts]
    return "".join(text + joint for text, joint in pieces if text).removesuffix("\n")


def _as_typed(message: Message) -> str:
    """The text with the marks that Telegram's apps took from code: `a ** 2 + b ** 2` arrives partly in bold."""
    units = (message.text or "").encode("utf-16-le")
    for entity in sorted(message.entities, key=lambda entity: -entity.offset):
        start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
        before, inside, after = (
            part.decode("utf-16-le", "replace")
            for part in (units[max(start - 4, 0) : start], units[start:end], units[end : end + 8])
        )
        if entity.type == MessageEntity.BOLD and _is_between_powers(before, inside, after):
            mark = "**".encode("utf-16-le")
        elif (
            entity.type == MessageEntity.ITALIC
            and inside in _SPECIAL_NAMES
            and re.match(r"[(\"']| ==", after)
        ):
            mark = "__".encode("utf-16-le")
        elif entity.type == MessageEntity.SPOILER and _is_between_ors(before, inside, after):
            mark = "||".encode("utf-16-le")
        else:
            continue
        units = units[:start] + mark + units[start:end] + mark + units[end:]
    return units.decode("utf-16-le") or message.caption or rich_message_text(message)


def _is_between_powers(before: str, inside: str, after: str) -> bool:
    return bool(
        re.search(r"[\w)\]] ?$", before) and _OPERANDS.fullmatch(inside) and re.match(r" ?[-\w(]", after)
    )


def _is_between_ors(before: str, inside: str, after: str) -> bool:
    """A real spoiler has no spaces just inside its marks, as `a || b || c` has."""
    return before.endswith(" ") and inside.startswith(" ") and inside.endswith(" ") and after.startswith(" ")


def _continues(last: Message, message: Message) -> bool:
    if last.media_group_id:
        return message.media_group_id == last.media_group_id
    return (
        message.text is not None
        and not _BARE_COMMAND.fullmatch(message.text)
        and _size(last) + _size(message) >= 2 * _SHORTEST_PART  # or there would have been no need to cut
        and (message.forward_origin is None) == (last.forward_origin is None)
        and message.message_thread_id == last.message_thread_id
        # After an outage, messages that were written hours apart arrive together.
        and (message.date - last.date).total_seconds() <= 2 * _GAP_SECONDS
    )


def _size(message: Message) -> int:
    """The text's length in UTF-16 code units, as Telegram counts."""
    return utf16_length(message.text or "")
