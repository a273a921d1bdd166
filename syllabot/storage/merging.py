"""Moving everything of one learner's to another, whichever tables it is in."""

from typing import Any

from sqlalchemy import Column, PrimaryKeyConstraint, UniqueConstraint, and_, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.storage.articles import ArticleRow, article_key
from syllabot.storage.attempts import exercises_tried_by
from syllabot.storage.courses import EnrolmentRow, Topic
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
    """Add one learner's rows of a table of counts to another's. `whose` is the key column that names them."""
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


async def merge_articles(session: AsyncSession, kept_id: int, joining_id: int) -> None:
    """Give one learner's private articles to another, keeping one copy of each.

    A second copy would be cited twice, and would outlast the removal of the first.
    """
    private = select(ArticleRow.key, ArticleRow.id)
    held = {row.key: row.id for row in await session.execute(private.filter_by(owner_id=kept_id))}
    for old_key, row_id in (await session.execute(private.filter_by(owner_id=joining_id))).all():
        key = article_key(old_key.partition(":")[0], kept_id)
        if key in held:
            await absorb(session, ArticleRow, held[key], row_id)
        else:
            await session.execute(update(ArticleRow).where(ArticleRow.id == row_id).values(key=key))


async def private_topics(session: AsyncSession, owner_id: int) -> list[Topic]:
    return list(await session.scalars(select(Topic).where(Topic.owner_id == owner_id)))


async def enrolments_of_both(session: AsyncSession, kept_id: int, joining_id: int) -> list[EnrolmentRow]:
    """Two learners' enrolments, the stopped ones included."""
    return list(
        await session.scalars(select(EnrolmentRow).where(EnrolmentRow.learner_id.in_((kept_id, joining_id))))
    )


async def tried_by_both(session: AsyncSession, kept_id: int, joining_id: int) -> list[int]:
    """The exercises that both learners have answered, each by its `root_id`."""
    return list(await session.scalars(exercises_tried_by(kept_id).intersect(exercises_tried_by(joining_id))))
