"""A backup is one SQLite file, whichever database it comes from or goes into."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, MetaData, Table, delete, exists, select, text, update
from sqlalchemy.schema import AddConstraint, DropConstraint

from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.storage.backup_checks import add_checksum, require_whole
from syllabot.storage.database import Database
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.schema import connected, forget_workflows, reshaping, revision_of, revisions, upgrade
from syllabot.storage.snapshots import snapshot, whole_or_absent
from syllabot.storage.table import Table as OwnTables
from syllabot.storage.workers import Worker, workers_since

# What a start with no learners leaves behind. A database that holds nothing else counts as empty.
_BOOKKEEPING = ("workers", "codes", "alerts", "cycles", "stage_days")
_ROWS_AT_ONCE = 500


def back_up(database: Database, file: Path) -> int:
    """Returns the size of the file."""
    if file.exists():
        raise BadInput(f"{file} exists already. Choose another name.")
    with connected(database.url) as source:
        if not database.is_sqlite:
            source.execution_options(isolation_level="REPEATABLE READ")
        revision = revision_of(source)
        if revision is None:
            raise SyllabotError(
                f"There is nothing to back up in {database.url.database}. "
                "Check SYLLABOT_HOME and SYLLABOT_DATABASE_URL."
            )
        with whole_or_absent(file) as draft:
            if database.is_sqlite:
                snapshot(database.file(), draft)
            else:
                with connected(_url(draft)) as target, target.begin():
                    upgrade(target, revision)
                    _copy(source, target)
            add_checksum(draft)
    return file.stat().st_size


def restore(file: Path, database: Database, alive_since: datetime) -> None:
    """All or nothing. A worker whose last sign of life is after `alive_since` is taken to be running."""
    with _up_to_date(file) as source, reshaping(database) as target:
        if revision_of(target):
            _require_unused(target, alive_since)
        upgrade(target)
        for name in _BOOKKEEPING:
            target.execute(delete(OwnTables.metadata.tables[name]))
        _copy(source, target)
        target.execute(delete(Worker))
        # Their workflows stayed behind. Started again, their runs resume and pay for nothing twice.
        interrupted = update(LessonOrder).where(LessonOrder.state == OrderState.MAKING)
        target.execute(interrupted.values(state=OrderState.WANTED))
        forget_workflows(database, target)


@contextmanager
def _up_to_date(file: Path) -> Iterator[Connection]:
    """The backup in this release's schema. The file itself is never changed."""
    if not file.is_file():
        raise BadInput(f"There is no file at {file}. Check the path.")
    require_whole(file)
    with connected(_url(file)) as backup:
        revision = revision_of(backup)
        if revision is None:
            raise SyllabotError(f"{file} is damaged, or is not Syllabot's. Use a sound backup.")
        if revision == revisions()[-1]:
            backup.exec_driver_sql("BEGIN")  # one moment of it, should it be a database in use
            yield backup
            return
    with TemporaryDirectory() as folder:
        snapshot(file, Path(folder, "copy"))
        with connected(_url(Path(folder, "copy"))) as copy:
            upgrade(copy)
            yield copy


def _require_unused(target: Connection, alive_since: datetime) -> None:
    for table in _tables(target):
        if table.name not in _BOOKKEEPING and target.scalar(select(exists().select_from(table))):
            raise SyllabotError(
                f"{target.engine.url.database} already holds data ({table.name}), and restore never overwrites. "
                "Point SYLLABOT_HOME or SYLLABOT_DATABASE_URL at an empty place."
            )
    if target.scalar(workers_since(alive_since)):
        raise SyllabotError("Syllabot is running on this database. Stop it, then restore.")


def _copy(source: Connection, target: Connection) -> None:
    copies = {table.name: table for table in _tables(target)}
    # Checked once at the end, so the order of tables and rows does not matter. SQLite's are off here.
    on_postgres = target.dialect.name == "postgresql"
    references = [key for table in copies.values() for key in table.foreign_key_constraints if on_postgres]
    for key in references:
        target.execute(DropConstraint(key))
    both_sqlite = source.dialect.name == target.dialect.name == "sqlite"
    if both_sqlite:  # so no row passes through Python
        target.exec_driver_sql("ATTACH ? AS source", (source.engine.url.database,))
    for table in _tables(source):
        copy = copies[table.name]
        if both_sqlite:
            attached = table.to_metadata(MetaData(), schema="source")
            target.execute(copy.insert().from_select(table.columns.keys(), select(attached)))
        else:
            with source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
                for batch in rows.mappings().partitions():
                    target.execute(copy.insert(), [dict(row) for row in batch])
        if "id" in table.columns and (last_id := _last_id(source, table.name)):
            _continue_ids(target, table.name, last_id)
    for key in references:
        target.execute(AddConstraint(key))


def _tables(connection: Connection) -> list[Table]:
    """As the database has them, which for an older backup is not as the code has them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in OwnTables.metadata.tables)
    return list(found.tables.values())


def _last_id(connection: Connection, table: str) -> int | None:
    """It may be above the highest id left. Buttons in old messages carry ids, so none is used twice."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if connection.dialect.name == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id'))"
    )
    last_id: int | None = connection.scalar(text(query), {"table": table})
    return last_id


def _continue_ids(connection: Connection, table: str, last_id: int) -> None:
    statements = (
        (
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence VALUES (:table, :id)",
        )
        if connection.dialect.name == "sqlite"
        else ("SELECT setval(pg_get_serial_sequence(:table, 'id'), :id)",)
    )
    for statement in statements:
        connection.execute(text(statement), {"table": table, "id": last_id})


def _url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))
