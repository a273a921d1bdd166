import json
import sqlite3
from contextlib import aclosing, closing
from typing import NamedTuple

import pytest
from pydantic import TypeAdapter, ValidationError, create_model
from sqlalchemy import literal_column, select

from syllabot.domain.record import Record
from syllabot.storage.database import Database
from syllabot.storage.schema import migrate
from syllabot.storage.table import Stored
from tests.databases import on_both
from tests.storage.populate import KEPT
from tests.storage.stored_shapes import RECORD, breaches, fields_in, stored_columns, stored_shapes


def test_no_stored_shape_has_lost_a_field_or_gained_one_without_a_default():
    recorded, current = json.loads(RECORD.read_text("utf-8")), fields_in(stored_shapes())
    assert breaches(recorded, current) == []
    assert current.keys() == recorded.keys(), "Run `python -m tests.storage.stored_shapes`."


def deck(**card_fields):
    card = create_model("Card", __base__=Record, **card_fields)
    return create_model("Deck", __base__=Record, cards=(tuple[card, ...] | None, None))


async def read_as(tutor, shape, row):
    async with tutor.db.read() as session:
        return await session.scalar(select(literal_column(f"'{row}'", Stored(shape))))


@on_both
async def test_an_older_row_opens_exactly_when_the_check_allows_the_new_field(tutor):
    old, row = fields_in({"deck": deck(text=str)}), '{"cards": [{"text": "Tides"}]}'
    with_default, without = deck(text=str, hint=(str, "none")), deck(text=str, hint=str)

    (card,) = (await read_as(tutor, with_default, row)).cards
    assert (card.text, card.hint) == ("Tides", "none")
    assert breaches(old, fields_in({"deck": with_default})) == []

    with pytest.raises(ValidationError):
        await read_as(tutor, without, row)
    assert breaches(old, fields_in({"deck": without})) == ["deck.cards[].hint needs a default"]


def test_a_renamed_field_and_one_put_in_the_middle_of_a_tuple_are_caught():
    class Before(NamedTuple):
        days: int = 0
        best: int = 0

    class After(NamedTuple):
        days: int = 0
        freezes: int = 0
        best: int = 0

    recorded = fields_in({"deck": deck(hint=(str, "")), "streak": Before})
    current = fields_in({"deck": deck(clue=(str, "")), "streak": After})
    assert breaches(recorded, current) == ["deck.cards[].hint is gone", "streak.1:Best is gone"]


async def test_real_rows_open_the_same_without_the_fields_that_are_at_their_defaults(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript("PRAGMA synchronous=OFF;" + max(KEPT.glob("*.sql")).read_text("utf-8"))
    shortened = 0
    async with aclosing(Database(f"sqlite:///{tmp_path}/old.db")) as database:
        await migrate(database)
        async with database.read() as session:
            for column in stored_columns():
                adapter = TypeAdapter(column.type.shape)
                for value in await session.scalars(select(column).where(column.is_not(None))):
                    older = adapter.dump_json(value, exclude_defaults=True)
                    assert column.type.process_result_value(older, database.reader.dialect) == value
                    shortened += older != adapter.dump_json(value)
    assert shortened
