import asyncio
import os
import sqlite3
from contextlib import aclosing, closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.settings import Settings
from syllabot.storage.database import Database
from syllabot.storage.learners import LearnerRow
from syllabot.storage.schema import connected, migrate, reshaping, revisions, upgrade
from syllabot.storage.table import Table
from tests.databases import on_both
from tests.school import School
from tests.storage.populate import KEPT


def differences(database):
    with connected(database.url) as connection:
        return compare_metadata(
            MigrationContext.configure(connection, opts={"compare_type": False}), Table.metadata
        )


@on_both
async def test_the_migrations_make_the_tables_that_the_code_expects(tutor):
    assert differences(tutor.db) == []


@pytest.mark.skipif(not KEPT.exists(), reason="No schema has been released.")
def test_the_latest_schema_has_a_populated_database():
    assert (KEPT / f"{revisions()[-1]}.sql").exists(), "Run `python -m tests.storage.populate`."


@pytest.mark.parametrize("dump", sorted(KEPT.glob("*.sql")), ids=lambda dump: dump.stem)
async def test_a_released_database_is_upgraded_and_its_learner_carries_on(dump, settings, clock, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript("PRAGMA synchronous=OFF;" + dump.read_text("utf-8"))
    async with open_tutor(
        Settings(**dict(settings) | {"database_url": f"sqlite:///{tmp_path}/old.db"}), clock
    ) as tutor:
        assert differences(tutor.db) == []
        async with tutor.db.read() as session:
            for table in Table.metadata.tables.values():
                (await session.execute(select(table))).all()  # every stored record still parses
            chat_id = await session.scalar(select(LearnerRow.chat_id))
        school = School(tutor, clock)
        ada = school.person(user_id=chat_id)
        await school.wait(days=1)
        assert "tides · chapter 2" in ada.cards.text


async def test_an_upgrade_keeps_a_backup_for_thirty_days(tmp_path):
    settings, old = Settings(database_url=f"sqlite:///{tmp_path}/old.db"), revisions()[0]
    with reshaping(Database(settings.database)) as connection:
        upgrade(connection, old)
    backup, now = tmp_path / f"old.db.before-upgrade-{old}", datetime.now(UTC)

    async with open_tutor(settings, lambda: now + timedelta(days=29)):
        with closing(sqlite3.connect(backup)) as kept:
            assert kept.execute("SELECT * FROM alembic_version").fetchall() == [(old,)]
    async with open_tutor(settings, lambda: now + timedelta(days=31)):
        assert not backup.exists()


@on_both
async def test_a_database_from_a_newer_release_is_refused(tutor):
    async with tutor.db.write() as session:
        await session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SyllabotError, match="newer Syllabot"):
        await migrate(tutor.db)


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
async def test_several_first_starts_at_once_all_succeed(kind, request, tmp_path):
    url = (
        f"sqlite:///{tmp_path}/new.db" if kind == "sqlite" else request.getfixturevalue("postgres").database()
    )
    await asyncio.gather(*(migrate(Database(url)) for _ in range(4)))
    assert differences(Database(url)) == []


async def test_data_files_are_their_owners_alone(tmp_path):
    os.umask(0o022)
    async with open_tutor(Settings(home=tmp_path / "new")) as tutor, tutor.db.write() as session:
        await session.execute(select(LearnerRow))
        modes = {
            path.name: path.stat().st_mode & 0o077
            for path in (tmp_path / "new", *(tmp_path / "new").iterdir())
        }
    assert "syllabot.db-wal" in modes
    assert not any(modes.values())


@pytest.mark.parametrize(
    "url", ["mysql://me:hunter2hunter2@host/db", "nonsense", "sqlite://", "postgresql://h:port/x"]
)
def test_a_wrong_database_url_is_named_and_not_repeated(url):
    with pytest.raises(BadInput, match="SYLLABOT_DATABASE_URL must") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


async def test_a_full_disk_is_named_and_damages_nothing(tmp_path):
    settings, note = Settings(home=tmp_path), text("INSERT INTO workers VALUES (:id, '2027-01-01')")
    with pytest.raises(SyllabotError, match=r"disk is full.*Free some space"):
        async with open_tutor(settings) as tutor:
            async with tutor.db.write() as session:
                await session.execute(note, {"id": "kept"})
            async with tutor.db.write() as session:
                await session.execute(text("PRAGMA max_page_count = 1"))  # it can grow no further
                await session.execute(note, {"id": "undone"})
                await session.execute(note, {"id": "x" * 10**6})

    async with aclosing(Database(settings.database)) as database, database.read() as session:
        assert await session.scalar(text("PRAGMA integrity_check")) == "ok"
        assert list(await session.scalars(text("SELECT id FROM workers"))) == ["kept"]
