"""Bringing a database up to this release's schema."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, inspect
from sqlalchemy.exc import DatabaseError

from syllabot.domain.errors import SyllabotError
from syllabot.storage.database import WORKFLOW_SCHEMA, Database
from syllabot.storage.snapshots import snapshot

log = logging.getLogger(__name__)

_UPGRADE_BACKUP = ".before-upgrade-"
_MIGRATIONS = Path(__file__).with_name("migrations")
_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


def revisions() -> list[str]:
    """The schema's revisions, oldest first. Read from file names, since importing Alembic is slow."""
    return sorted(file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


async def migrate(database: Database) -> None:
    await asyncio.to_thread(_migrate, database)


def expire_upgrade_backups(database: Database, before: datetime) -> None:
    """Delete old pre-upgrade backups, whose learners may since have asked to be forgotten."""
    for revision in revisions() if database.is_sqlite else ():
        backup = database.file(f"{_UPGRADE_BACKUP}{revision}")
        with suppress(FileNotFoundError):
            if backup.stat().st_mtime < before.timestamp():
                backup.unlink()


def revision_of(connection: Connection) -> str | None:
    """The database's revision, or None if it is empty. One from a newer release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in revisions():
        raise SyllabotError(
            f"This data is from a newer Syllabot (schema {found}; this one knows up to {revisions()[-1]}). "
            "Upgrade Syllabot, or restore a backup from before the upgrade."
        )
    return found


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, revision)


@contextmanager
def connected(url: URL) -> Iterator[Connection]:
    """A plain connection. On SQLite its foreign keys are off, so rebuilding a table erases no children."""
    try:
        with create_engine(url, poolclass=NullPool, hide_parameters=True).connect() as connection:
            yield connection
    except DatabaseError as error:
        if type(error) is not DatabaseError:
            raise
        raise SyllabotError(
            f"{url.database} is damaged, or is not Syllabot's ({error.orig}). Use a sound backup."
        ) from None


@contextmanager
def reshaping(database: Database) -> Iterator[Connection]:
    """A transaction for changing the schema, which other processes that are starting wait for."""
    if not database.is_sqlite:
        with connected(database.url) as connection, connection.begin():
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('syllabot schema'))")
            yield connection
        return
    with FileLock(database.file(".schema.lock")), connected(database.url) as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("PRAGMA busy_timeout=30000")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
        connection.commit()


def forget_workflows(database: Database, connection: Connection) -> None:
    """Delete all checkpoints. They are named after row ids, so another database's would pass for ours."""
    if database.is_sqlite:
        for suffix in ("", "-wal", "-shm"):
            database.file(f".workflows{suffix}").unlink(missing_ok=True)
    else:
        connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {WORKFLOW_SCHEMA} CASCADE")


def _migrate(database: Database) -> None:
    latest = revisions()[-1]
    with connected(database.url) as connection:
        if revision_of(connection) == latest:
            return
    with reshaping(database) as connection:
        found = revision_of(connection)
        if found == latest:
            return
        if found is None:
            forget_workflows(database, connection)
        elif database.is_sqlite:
            backup = database.file(f"{_UPGRADE_BACKUP}{found}")
            snapshot(database.file(), backup)
            log.info("Upgrading the database. %s holds it as it was", backup)
        upgrade(connection)
