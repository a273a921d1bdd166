"""A reply's shape as the smallest strict JSON schema, since every byte of it is billed on every call."""

import re
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from syllabot.models.backend import Schema


@lru_cache(maxsize=256)
def wire_schema(shape: type[BaseModel]) -> Schema:
    """The schema to send. Field descriptions are for the model and stay; docstrings, titles and defaults go."""
    full = shape.model_json_schema()
    definitions = full.pop("$defs", {})
    for described in (full, *definitions.values()):
        described.pop("description", None)
    return {"title": re.sub(r"\W", "", shape.__name__, flags=re.ASCII), **_compact(full, definitions)}


def _compact(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if reference := node.get("$ref"):
        node = definitions[reference.rpartition("/")[2]] | node
    kept: dict[str, Any] = {
        key: value for key, value in node.items() if key not in ("$ref", "title", "default", "discriminator")
    }
    if fields := kept.get("properties"):
        kept["properties"] = {name: _compact(field, definitions) for name, field in fields.items()}
        kept |= {"required": list(fields), "additionalProperties": False}
    if positions := kept.pop("prefixItems", None):  # no provider's strict mode has tuples
        kinds = [kind for place, kind in enumerate(positions) if kind not in positions[:place]]
        kept["items"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    if "items" in kept:
        kept["items"] = _compact(kept["items"], definitions)
    if choices := kept.pop("oneOf", None) or kept.get("anyOf"):
        kept["anyOf"] = [_compact(choice, definitions) for choice in choices]
    return kept
