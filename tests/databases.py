import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from syllabot.storage.database import Database
from syllabot.storage.schema import migrate


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('template') / 'syllabot.db'}")
    with ThreadPoolExecutor() as beside_the_test_loop:
        beside_the_test_loop.submit(asyncio.run, migrate(database)).result()
    return database.file()


@pytest.fixture
def database_url(sqlite_template, tmp_path):
    """None stands for the default, SQLite in the data folder."""
    (tmp_path / "home").mkdir(mode=0o700, exist_ok=True)
    shutil.copy(sqlite_template, tmp_path / "home")
