"""JSON Lines: one article a row, with a title, an address and its text."""

from pydantic import BaseModel, ValidationError

from syllabot.domain.faults import Fault, Unusable
from syllabot.domain.links import web_address
from syllabot.domain.reading import Entry, Format, Reading
from syllabot.sources.readers.plain import decode, title_line


class _Row(BaseModel):
    text: str
    title: str | None = None
    url: str | None = None


def read_rows(data: bytes, url: str, name: str) -> Reading:
    entries = []
    for number, line in enumerate(decode(data).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = _Row.model_validate_json(line)
        except ValidationError:
            raise Unusable(Fault.DAMAGED, f'line {number} is not a JSON object with "text"') from None
        address = web_address(row.url or "") or f"{url}#line-{number}"
        entries.append(Entry(title=title_line(row.title or name), url=address, text=row.text))
    if not entries:
        raise Unusable(Fault.EMPTY)
    return Reading(format=Format.ROWS, title=name, entries=tuple(entries))
