"""Moving everything of one learner's to another, whichever tables it is in."""

from typing import Any

from sqlalchemy import Column, PrimaryKeyConstraint, UniqueConstraint, and_, delete, exists, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.storage.table import Table, upsert


async def absorb(session: AsyncSession, table: type[Table], kept_id: int, absorbed_id: int) -> None:
    """Point every reference to one row at another, then erase the first.

    Where both have a row that must be unique, such as an answer to the same question, the kept one's stands.
    """
    target = Table.metadata.tables[table.__tablename__]
    await session.flush()
    for referring in Table.metadata.sorted_tables:
        for key in referring.foreign_keys:
            if key.references(target):
                column = key.parent
                movable = (~clash for clash in _clashes(column, kept_id))
                await session.execute(
                    update(referring).where(column == absorbed_id, *movable).values({column: kept_id})
                )
    await session.execute(delete(target).where(target.c.id == absorbed_id))


async def add_up(
    session: AsyncSession, table: type[Table], whose: str, kept_id: int, absorbed_id: int
) -> None:
    """For a table of counts, whose key includes the column `whose`."""
    counts = Table.metadata.tables[table.__tablename__]
    taken = await session.execute(delete(counts).where(counts.c[whose] == absorbed_id).returning(counts))
    if rows := [{**row, whose: kept_id} for row in taken.mappings()]:
        adding = upsert(session, table)
        sums = {c.name: c + adding.excluded[c.name] for c in counts.columns if not c.primary_key}
        await session.execute(
            adding.on_conflict_do_update(index_elements=counts.primary_key, set_=sums), rows
        )


def _clashes(column: Column[Any], kept_id: int) -> list[Any]:
    table, twin = column.table, column.table.alias()
    unique = [c.columns for c in table.constraints if isinstance(c, UniqueConstraint | PrimaryKeyConstraint)]
    unique += [index.columns for index in table.indexes if index.unique]
    return [
        exists()
        .where(and_(*(twin.c[other.name] == (kept_id if other is column else other) for other in columns)))
        .correlate(table)
        for columns in unique
        if columns.contains_column(column)
    ]
