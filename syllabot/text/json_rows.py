"""Rows as people write them: JSON Lines, or one JSON array."""

import re
from typing import TypeVar

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)

_JSON: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)


class BadRow(Exception):
    """Its message opens with the place, such as "line 3"."""


def parse_rows(text: str, shape: type[Shape]) -> dict[str, Shape]:
    """The rows by their places."""
    if text.lstrip().startswith("["):
        values = _parsed(text, "the array")
        assert isinstance(values, list)
        placed = {f"row {number}": value for number, value in enumerate(values, 1)}
    else:
        # Not `splitlines`, which would also cut at separators that JSON allows inside a string.
        lines = {f"line {n}": line for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()}
        placed = {place: _parsed(line, place) for place, line in lines.items()}
    return {place: _validated(value, shape, place) for place, value in placed.items()}


def _parsed(text: str, place: str) -> JsonValue:
    try:
        return _JSON.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]["msg"].replace(" at line 1 column", " at column")
        raise BadRow(f"{place}: {fault}. Write one JSON object a line, or one JSON array.") from None


def _validated(value: JsonValue, shape: type[Shape], place: str) -> Shape:
    if not isinstance(value, dict):
        raise BadRow(f"{place}: a row must be a JSON object.")
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        field = f"“{fault['loc'][0]}”: " if fault["loc"] else ""
        raise BadRow(f"{place}: {field}{fault['msg'].removeprefix('Value error, ')}.") from None
