"""Reading an eval's files."""

import json
import re
from pathlib import Path
from typing import TypeVar

from pydantic import JsonValue, TypeAdapter, ValidationError

from syllabot.domain.errors import BadInput
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.record import Record


class Row(Record):
    id: str | int


AnyRow = TypeVar("AnyRow", bound=Record)


def read_rows(path: Path, shape: type[AnyRow]) -> list[AnyRow]:
    """JSON Lines, or one JSON array. Any fault is a `BadInput` that names its place."""
    text = _text_of(path)
    if text.lstrip().startswith("["):
        values = _parsed(text, str(path))
        assert isinstance(values, list)
        placed = {f"{path}, row {number}": value for number, value in enumerate(values, 1)}
    else:
        # Not `splitlines`, which would also cut at separators that JSON allows inside a string.
        lines = {
            f"{path}, line {n}": line for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()
        }
        placed = {place: _parsed(line, place) for place, line in lines.items()}
    if not placed:
        raise BadInput(f"{path} holds no rows.")
    return [_validated(value, shape, place) for place, value in placed.items()]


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


_JSON: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)


def _parsed(text: str, place: str) -> JsonValue:
    try:
        return _JSON.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]["msg"].replace(" at line 1 column", " at column")
        raise BadInput(f"{place}: {fault}. Write one JSON object a line, or one JSON array.") from None


def _validated(value: JsonValue, shape: type[AnyRow], place: str) -> AnyRow:
    if not isinstance(value, dict):
        raise BadInput(f"{place}: a row must be a JSON object.")
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        field = f"“{fault['loc'][0]}”: " if fault["loc"] else ""
        raise BadInput(f"{place}: {field}{fault['msg'].removeprefix('Value error, ')}.") from None
