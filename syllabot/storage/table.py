"""What all tables share: column types that behave the same on SQLite and PostgreSQL."""

import enum
from collections.abc import AsyncIterator, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, TypeVarTuple

from pydantic import TypeAdapter
from sqlalchemy import DateTime, Dialect, Enum, ForeignKey, MetaData, Row, Select, Text, TypeDecorator
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import DeclarativeBase, MappedColumn, mapped_column

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_ROWS_A_TURN = 200

Shape = TypeVar("Shape", bound="DataclassInstance")
Columns = TypeVarTuple("Columns")


class UtcMoment(TypeDecorator[datetime]):
    """An aware datetime, stored as UTC. SQLite would drop an offset without converting it."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class PlainText(TypeDecorator[str]):
    """Text without the NUL character, which PostgreSQL refuses."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "")


class Stored(TypeDecorator[Any]):
    """A record, or a collection of them, kept as JSON. Assign a new value to change it.

    Old rows are read as they were written, so a new field needs a default, and a field keeps its name.
    tests/storage/test_table.py holds every shape to that.
    """

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else self._adapter.dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_json(value)


class Table(DeclarativeBase):
    """The base class of every row."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcMoment,
        str: PlainText,
        enum.Enum: Enum(enum.Enum, native_enum=False, length=32),
    }

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Ids live on in buttons and workflow names, so SQLite must never hand one out twice.
        cls.metadata.tables[cls.__tablename__].dialect_kwargs["sqlite_autoincrement"] = True


def record_of(row: Table, shape: type[Shape]) -> Shape:
    """A frozen dataclass filled from the row's attributes of the same names, for layers that see no rows."""
    return shape(**{field.name: getattr(row, field.name) for field in fields(shape)})


def part_of(
    table: str, *, column: str | None = None, index: bool = True, primary_key: bool = False
) -> MappedColumn[Any]:
    """A reference whose row is erased along with the row it points to."""
    reference = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return mapped_column(reference, name=column, index=index and not primary_key, primary_key=primary_key)


def refers_to(table: str, *, column: str | None = None) -> MappedColumn[Any]:
    """A reference that is cleared when the row it points to is erased."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), name=column, index=True)


async def in_batches(
    session: AsyncSession, query: Select[*Columns]
) -> AsyncIterator[Sequence[Row[*Columns]]]:
    """The rows of a query that may have very many. The event loop gets a turn between batches."""
    result = await session.stream(query.execution_options(yield_per=_ROWS_A_TURN))
    async for batch in result.partitions():
        yield batch


async def many(session: AsyncSession, query: Select[*Columns]) -> list[Row[*Columns]]:
    """All rows of a query, read with `in_batches`."""
    return [row async for batch in in_batches(session, query) for row in batch]


def upsert(session: AsyncSession, table: type[Table]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT with this database's `on_conflict_do_nothing` and `on_conflict_do_update`."""
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if on_sqlite else postgresql.insert(table)
