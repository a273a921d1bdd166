"""The text of a rich message, in which Telegram may deliver a formatted paste or a forwarded post.

Such a message has blocks in place of `text`. The library has no class for them, and passes them on as JSON.
"""

from collections.abc import Iterable, Mapping
from textwrap import indent
from typing import Any

from telegram import Message

from syllabot.text.blocks import code_block, formula_block, table_block

_Block = Mapping[str, Any]
_RichText = str | list["_RichText"] | Mapping[str, Any] | None

_FIELD = "rich_message"
_SCRIPT_SIGNS = {"superscript": "^", "subscript": "_"}


def is_rich(message: Message) -> bool:
    return _FIELD in message.api_kwargs


def rich_message_text(message: Message) -> str:
    """The blocks as Markdown, with only the captions of any media. Empty for any other message."""
    return _blocks(message.api_kwargs.get(_FIELD, {}).get("blocks", ()))


def _blocks(blocks: Iterable[_Block]) -> str:
    return "\n\n".join(filter(str.strip, map(_block, blocks)))


def _block(block: _Block) -> str:
    match block:
        case {"type": "heading", "text": text, "size": size}:
            return f"{'#' * size} {_inline(text)}"
        case {"type": "pre", "text": text}:
            return code_block(_inline(text), block.get("language", ""))
        case {"type": "mathematical_expression", "expression": tex}:
            return formula_block(tex)
        case {"type": "list", "items": items}:
            return "\n".join(map(_item, items))
        case {"type": "table", "cells": cells} if any(cells):
            rows = [[_inline(cell.get("text")) for cell in row] for row in cells]
            return f"{_inline(block.get('caption'))}\n\n{table_block(rows)}".lstrip()
        case {"type": "blockquote" | "pullquote"}:
            return indent(_contents(block), "> ")  # or it would pass for the sender's own words
    return _contents(block)


def _contents(block: _Block) -> str:
    """The words of any kind of block, including kinds that Telegram adds later."""
    parts = (
        _inline(block.get("summary")),
        _inline(block.get("text")),
        _blocks(block.get("blocks", ())),
        _inline(block.get("caption")),
        _inline(block.get("credit")),
    )
    return "\n\n".join(filter(None, parts))


def _item(item: _Block) -> str:
    mark = f"{item['label'].rstrip('.)')}. " if "value" in item else "- "
    text = "\n".join(filter(str.strip, map(_block, item.get("blocks", ()))))
    return mark + text.replace("\n", "\n" + " " * len(mark))


def _inline(text: _RichText) -> str:
    if text is None or isinstance(text, str):
        return text or ""
    if isinstance(text, list):
        return "".join(map(_inline, text))
    if "expression" in text:
        return f"${text['expression']}$"
    words = _inline(text.get("text") or text.get("alternative_text"))
    if sign := _SCRIPT_SIGNS.get(text.get("type", "")):  # or 10⁸ would read as 108
        return f"{sign}{words}" if words.isdecimal() else f"{sign}({words})"
    return words
