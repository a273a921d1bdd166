"""Replies as plain text with entities, so that nothing in the text is ever read as markup."""

import re
from collections.abc import Sequence

from more_itertools import sliced
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegram.constants import InlineKeyboardMarkupLimit, MessageLimit

from syllabot.bot.channels.splitting import split, utf16_length
from syllabot.bot.replies import Reply, Span, Style

_KINDS = {
    Style.BOLD: MessageEntity.BOLD,
    Style.ITALIC: MessageEntity.ITALIC,
    Style.CODE: MessageEntity.CODE,
    Style.CODE_BLOCK: MessageEntity.PRE,
    Style.QUOTE: MessageEntity.BLOCKQUOTE,
}
_MENTION = re.compile(r"(?<!\w)@\w{3,}", re.ASCII)
# Telegram refuses a whole message for one link that it cannot open.
_LINKABLE = re.compile(r"https?://[\w-]+(\.[\w-]+)+(:\d{1,5})?([/?#]\S*)?", re.IGNORECASE)


def parts_of(reply: Reply) -> list[Reply]:
    def fits(spans: Sequence[Span]) -> bool:
        few = len(spans) + sum(span.text.count("@") for span in spans) <= MessageLimit.MESSAGE_ENTITIES
        length = sum(utf16_length(span.text) for span in spans)
        return length <= MessageLimit.MAX_TEXT_LENGTH and (
            few or len(entities(spans)) <= MessageLimit.MESSAGE_ENTITIES
        )

    *parts, last = split(reply, MessageLimit.MAX_TEXT_LENGTH, fits)
    if last.file and utf16_length(last.text) > MessageLimit.CAPTION_LENGTH:
        return [
            *parts,
            Reply(last.spans, silent=last.silent),
            Reply((), last.buttons, silent=True, file=last.file),
        ]
    return [*parts, last]


def text_of(part: Reply) -> str:
    return part.text.encode(errors="replace").decode()


def entities(spans: Sequence[Span]) -> list[MessageEntity]:
    found, offset = [], 0
    for span in spans:
        length = utf16_length(span.text)
        if span.url and span.text.strip() and _LINKABLE.fullmatch(span.url):
            found.append(MessageEntity(MessageEntity.TEXT_LINK, offset, length, url=span.url))
        elif span.text.strip():
            if span.style in _KINDS:
                found.append(MessageEntity(_KINDS[span.style], offset, length))
            if span.style not in (Style.CODE, Style.CODE_BLOCK):
                # Telegram would notify whoever has the name, unless it is set as code.
                found += [
                    MessageEntity(
                        MessageEntity.CODE, offset + utf16_length(span.text[: m.start()]), len(m[0])
                    )
                    for m in _MENTION.finditer(span.text)
                ]
        offset += length
    return found


def keyboard(part: Reply) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(button.label, callback_data=button.action) for button in fitting]
        for row in part.buttons
        for fitting in sliced(row, InlineKeyboardMarkupLimit.BUTTONS_PER_ROW)
    ]
    return InlineKeyboardMarkup(rows) if rows else None
