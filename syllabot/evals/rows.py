"""Reading an eval's files."""

import json
from pathlib import Path

from syllabot.domain.errors import BadInput
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.record import Record
from syllabot.text.json_rows import BadRow, Shape, parse_rows


class Row(Record):
    id: str | int


def read_rows(path: Path, shape: type[Shape]) -> list[Shape]:
    """Any fault is a `BadInput` that names its place."""
    try:
        rows = parse_rows(_text_of(path), shape)
    except BadRow as error:
        raise BadInput(f"{path}, {error}") from None
    if not rows:
        raise BadInput(f"{path} holds no rows.")
    return list(rows.values())


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
        if len(data) > FILE_BYTES:
            raise BadInput(
                f"{path} is over the limit of {FILE_BYTES // 2**20} MB. Split it into several files."
            )
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not Unicode text. Save it as UTF-8.") from None
