"""JSON Lines: one article a row, with a title, an address and its text."""

from pydantic import BaseModel

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Entry, Format, ParsedSource
from syllabot.sources.readers.plain import decode, title_line
from syllabot.text.json_rows import BadRow, parse_rows
from syllabot.text.links import web_address


class _Row(BaseModel):
    text: str
    title: str | None = None
    url: str | None = None


def read_rows(data: bytes, url: str, name: str) -> ParsedSource:
    try:
        rows = parse_rows(decode(data), _Row)
    except BadRow as error:
        raise Unusable(Fault.DAMAGED, str(error)) from None
    if not rows:
        raise Unusable(Fault.EMPTY)
    entries = tuple(
        Entry(
            title=title_line(row.title or name),
            url=web_address(row.url or "") or f"{url}#{place.replace(' ', '-')}",
            text=row.text,
        )
        for place, row in rows.items()
    )
    return ParsedSource(format=Format.ROWS, title=name, entries=entries)
