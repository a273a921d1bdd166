"""Markdown and plain-text notes."""

import re
from collections.abc import Iterator
from itertools import starmap

from markdown_it import MarkdownIt
from markdown_it.token import Token

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Entry, Format, ParsedSource
from syllabot.sources.readers.plain import decode, heading, html_text, one_line, title_line, visible

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)---\n")
_ANCHOR = re.compile(r"(\[\[[\w-]+\]\]|\{#[\w-]+\})$")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\W\d][^\[\]|]*)\]\]")
_FORMATTING = re.compile(r"</?(a|b|i|u|em|strong|span|sub|sup|code|kbd|mark|small|img|br)\b|<!--", re.I)
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)\]]*(\s|$)")
_NUMBERED_HEADING = re.compile(
    r"(chapter|part|lesson|lecture|unit) (\d+|[ivxlc]+)\b.*|제? ?\d+ ?[장강부]\b.*", re.I
)


def read_notes(data: bytes, url: str, name: str, *, marked_up: bool) -> ParsedSource:
    source = decode(data)
    if "\0" in source:
        raise Unusable(Fault.ENCODING)
    source = "".join(f"{line.rstrip()}\n" for line in visible(source).splitlines())
    title = ""
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        named = re.search(r"^title:(.+)", front[1], re.IGNORECASE | re.MULTILINE)
        title = title_line(named[1]).strip("\"'") if named else ""
    blocks = [block for block in (_markdown_blocks if marked_up else _text_blocks)(source) if block[1]]
    if not blocks:
        raise Unusable(Fault.EMPTY)
    opening = title_line(blocks[0][1]) if marked_up and blocks[0][0] else ""
    entry = Entry(title=title or opening or name, url=url, text="\n\n".join(starmap(heading, blocks)))
    return ParsedSource(format=Format.NOTES, title=entry.title, entries=(entry,))


def running_text(page: str) -> str:
    """The paragraphs of a whole web page in Markdown, without its menus, captions and buttons."""
    # Menus are dropped before parsing, which spends most of its time on their links.
    lines = (line.strip() if _SENTENCE_END.search(line) else "" for line in visible(page).splitlines())
    blocks = (text for level, text in _markdown_blocks("\n\n".join(lines)) if not level)
    return "\n\n".join(text for text in blocks if len(text) >= 40 and not text.startswith("```"))


def _text_blocks(source: str) -> Iterator[tuple[int, str]]:
    for block in re.split(r"\n\s*\n", source):
        # A line that ends a sentence or starts an item keeps its break. Any other was only wrapped.
        for piece in re.split(r"(?<=[.!?:。])[ \t]*\n(?=\S)|\n(?=[ \t]*(?:[-*•]|\d+[.)]) )", block):
            text = one_line(piece)
            yield int(len(text) < 80 and bool(_NUMBERED_HEADING.fullmatch(text))), text


def _markdown_blocks(source: str) -> Iterator[tuple[int, str]]:
    level = 0
    row: list[str] | None = None
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source):
        match token.type:
            case "heading_open" | "heading_close":
                level = int(token.tag[1]) if token.nesting > 0 else 0
            case "tr_open":
                row = []
            case "tr_close":
                yield 0, " | ".join(row or ())
                row = None
            case "inline" if row is not None:
                row.append(_inline(token))
            case "inline":
                text = _ANCHOR.sub("", _inline(token)).strip() if level else _inline(token)
                yield level, _WIKI_LINK.sub(r"\1", text) if "`" not in text else text
            case "fence" | "code_block":
                yield 0, f"```\n{token.content.rstrip()}\n```"
            case "html_block":
                yield 0, html_text(token.content)


def _inline(token: Token) -> str:
    pieces = []
    for child in token.children or ():
        match child.type:
            case "text":
                pieces.append(child.content)
            case "code_inline":
                pieces.append(f"`{child.content}`")
            case "softbreak" | "hardbreak":
                pieces.append(" ")
            case "s_open" | "s_close":
                pieces.append("~~")  # struck-out words must not pass for the author's claim
            case "html_inline" if not _FORMATTING.match(child.content):
                pieces.append(child.content)  # more likely `List<T>` than a tag
    return one_line("".join(pieces))
