import asyncio
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import delete, func, select, text

from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import SyllabotError
from syllabot.settings import Settings
from syllabot.storage.backups import back_up, restore
from syllabot.storage.database import Database
from syllabot.storage.learners import Account, LearnerRow
from syllabot.storage.schema import reshaping, revisions, upgrade
from syllabot.storage.table import Table
from syllabot.storage.workers import beat
from tests.databases import on_both, on_sqlite
from tests.school import School
from tests.storage.populate import KEPT, populate

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


async def contents(database):
    async with database.read() as session:
        return {
            name: (await session.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in Table.metadata.tables.items()
        }


@on_both
@pytest.mark.parametrize("into", ["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
async def test_a_restored_installation_is_the_same_and_carries_on(
    into, school, tutor, clock, request, tmp_path
):
    ada = await populate(school)
    await (gone := school.person("Gone")).send("/help")
    gone_id = (await gone.learner()).id
    async with tutor.db.write() as session:
        await session.execute(delete(LearnerRow).where(LearnerRow.id == gone_id))
    url = (
        f"sqlite:///{tmp_path}/new.db" if into == "sqlite" else request.getfixturevalue("postgres").database()
    )

    back_up(tutor.db, tmp_path / "backup")
    restore(tmp_path / "backup", Database(url), LONG_AGO)

    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0
    async with open_tutor(Settings(**dict(tutor.settings) | {"database_url": url}), clock) as restored:
        assert await contents(restored.db) == await contents(tutor.db)
        moved = School(restored, clock)
        ada_again = moved.person(user_id=ada.sender.user_id)
        await moved.wait(days=1)
        assert "tides · chapter 2" in ada_again.cards.text
        await (newcomer := moved.person("New")).send("/help")
        assert (await newcomer.learner()).id > gone_id
        with pytest.raises(SyllabotError, match="never overwrites"):
            restore(tmp_path / "backup", restored.db, LONG_AGO)
        assert await newcomer.learner()


@on_both
async def test_a_backup_is_of_one_moment_while_others_write(school, tutor, tmp_path):
    await school.person().send("/help")
    backing_up = asyncio.create_task(asyncio.to_thread(back_up, tutor.db, tmp_path / "backup"))
    while not backing_up.done():
        await school.person().send("/help")  # a learner and their account, in one transaction
    await backing_up

    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        counts = [
            backup.execute(f"SELECT count(*) FROM {t.__tablename__}").fetchone()[0]
            for t in (LearnerRow, Account)
        ]
    assert counts[0] == counts[1] > 0


@on_both
async def test_an_older_backup_goes_into_a_database_that_was_only_started(tutor, clock, tmp_path):
    with reshaping(Database(f"sqlite:///{tmp_path}/backup")) as old:
        upgrade(old, revisions()[0])
        old.execute(text("INSERT INTO spending VALUES (0, '2027-01-01', 'USD', 1.5, 0)"))
    async with tutor.db.write() as session:
        await beat(session, "local", clock())

    with pytest.raises(SyllabotError, match="is running"):
        restore(tmp_path / "backup", tutor.db, LONG_AGO)
    restore(tmp_path / "backup", tutor.db, alive_since=clock())

    async with tutor.db.read() as session:
        assert await session.scalar(select(func.sum(text("total"))).select_from(text("spending"))) == 1.5


async def test_bad_files_are_refused_and_nothing_is_overwritten(tutor, tmp_path):
    back_up(tutor.db, sound := tmp_path / "sound")
    whole = sound.read_bytes()
    for name, content in {
        "empty": b"",
        "text": b"a shopping list" * 99,
        "cut": whole[: len(whole) // 2],
    }.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(SyllabotError, match="damaged, or is not Syllabot's"):
            restore(tmp_path / name, tutor.db, LONG_AGO)
        with pytest.raises(SyllabotError, match="exists already"):
            back_up(tutor.db, tmp_path / name)
        assert (tmp_path / name).read_bytes() == content
    with pytest.raises(SyllabotError, match="no file"):
        restore(tmp_path / "absent", tutor.db, LONG_AGO)
    with pytest.raises(SyllabotError, match="could not be written"):
        back_up(tutor.db, tmp_path / "absent" / "backup")
    with pytest.raises(SyllabotError, match="nothing to back up"):
        back_up(Database(f"sqlite:///{tmp_path}/unused.db"), tmp_path / "backup")


def first_releases_backup(file):
    """As 0.1.0 wrote them: with no checksum."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript((KEPT / "0003.sql").read_text("utf-8"))
        connection.execute("VACUUM INTO ?", (str(file),))


def assert_refused(damaged, tmp_path):
    (tmp_path / "damaged").write_bytes(damaged)
    with pytest.raises(SyllabotError, match="damaged"):
        restore(tmp_path / "damaged", Database(f"sqlite:///{tmp_path}/new.db"), LONG_AGO)
    assert not (tmp_path / "new.db").exists()


@on_both
async def test_any_damage_is_refused(school, tutor, tmp_path):
    await populate(school)
    back_up(tutor.db, tmp_path / "backup")
    whole, rng = (tmp_path / "backup").read_bytes(), random.Random(0)
    for lacking in (1, 2, 100, 1000, 4095, 4096):
        assert_refused(whole[:-lacking], tmp_path)
        assert_refused(whole[:-lacking] + b"\xff" * lacking, tmp_path)
    assert_refused(whole + bytes(4096), tmp_path)
    for at in (*range(100), *rng.sample(range(len(whole)), 100)):
        assert_refused(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :], tmp_path)


async def test_a_backup_with_no_checksum_restores_only_if_it_is_whole(tmp_path):
    first_releases_backup(backup := tmp_path / "backup")
    whole = backup.read_bytes()
    for lacking in (*range(1, 1001), 4096):
        assert_refused(whole[:-lacking], tmp_path)
    in_a_lesson = whole.index(b'"claims":')
    assert_refused(whole[:in_a_lesson] + bytes(8) + whole[in_a_lesson + 8 :], tmp_path)
    assert_refused(whole[:-4096] + bytes(4096), tmp_path)

    restore(backup, Database(f"sqlite:///{tmp_path}/new.db"), LONG_AGO)
    with closing(sqlite3.connect(backup)) as old, closing(sqlite3.connect(tmp_path / "new.db")) as new:
        lessons = "SELECT id, cards FROM lessons"
        assert new.execute(lessons).fetchall() == old.execute(lessons).fetchall() != []


@on_sqlite
async def test_the_database_file_itself_can_be_restored(school, tutor, tmp_path):
    await school.person().send("/help")
    restore(tutor.db.file(), Database(f"sqlite:///{tmp_path}/new.db"), LONG_AGO)
    with closing(sqlite3.connect(tmp_path / "new.db")) as new:
        assert new.execute("SELECT name FROM learners").fetchall() == [("Ada",)]
