"""The fields of all stored JSON. `python -m tests.storage.stored_shapes` adds new ones to the record of them.

The record maps each place, such as `lessons.cards[].claims[]`, to its fields. One that has a default ends in `?`.
"""

import json
from pathlib import Path

from pydantic import TypeAdapter

from syllabot.discovery import modules_in
from syllabot.domain import notices
from syllabot.storage.table import Stored, Table
from syllabot.tutor.guidance import USE_STEP, Use

RECORD = Path(__file__).with_suffix(".json")


def stored_columns():
    modules_in("syllabot.storage")
    columns = (column for table in Table.metadata.tables.values() for column in table.columns)
    return [column for column in columns if isinstance(column.type, Stored)]


def stored_shapes():
    """Each `Stored` column's shape, and the records that are kept inside a column of loose JSON."""
    kinds = (found for found in vars(notices).values() if isinstance(found, type) and "kind" in vars(found))
    return (
        {f"{column.table.name}.{column.name}": column.type.shape for column in stored_columns()}
        | {f"notice {notice.kind}": notice for notice in kinds}
        | {f"step {USE_STEP}": Use}
    )


def fields_in(shapes):
    found = {}
    for place, shape in shapes.items():
        schema = TypeAdapter(shape).json_schema()
        found |= _fields(schema, place, schema.get("$defs", {}))
    return found


def _fields(schema, place, definitions):
    if name := schema.get("$ref", "").rpartition("/")[2]:
        others = {key: value for key, value in definitions.items() if key != name}  # a shape may hold itself
        yield from _fields(definitions.get(name, {}), place, others)
    variants = [each for each in schema.get("anyOf", schema.get("oneOf", ())) if each.get("type") != "null"]
    for position, variant in enumerate(variants):
        yield from _fields(variant, f"{place}|{position}" if position else place, definitions)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _fields(schema[key], f"{place}[]", definitions)
    members, required = schema.get("properties"), schema.get("required", ())
    if positions := schema.get("prefixItems"):  # a tuple is stored as a list, so position is part of the name
        members = {f"{n}:{member.get('title', '')}": member for n, member in enumerate(positions)}
        required = list(members)[: schema.get("minItems", 0)]
    if members is not None:
        yield place, " ".join(name if name in required else f"{name}?" for name in members)
        for name, member in members.items():
            yield from _fields(member, f"{place}.{name}", definitions)


def breaches(recorded, current):
    """Why rows written with the `recorded` fields would not open whole with the `current` ones."""
    found = []
    for place in sorted(recorded.keys() & current.keys()):
        before, now = recorded[place].split(), current[place].split()
        found += [f"{place}.{name} needs a default" for name in now if name[-1] != "?" and name not in before]
        names = {name.rstrip("?") for name in now}
        found += [f"{place}.{name} is gone" for each in before if (name := each.rstrip("?")) not in names]
    return found


if __name__ == "__main__":
    recorded = json.loads(RECORD.read_text("utf-8"))
    current = fields_in(stored_shapes())
    if problems := breaches(recorded, current):
        raise SystemExit(
            "\n".join([*problems, f"If a migration rewrites those rows, edit {RECORD.name} to match."])
        )
    RECORD.write_text(json.dumps(current, indent=1, sort_keys=True) + "\n", "utf-8")
