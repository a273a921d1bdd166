"""A large database: twenty learners live five days through the real program, and the rest are their copies.

Each has 20 attempts, today's quiz still open, and the next lesson due at `NEXT_LESSON`. Learner `n` is
`user_id(n)` on both Telegram and Discord.
"""

import asyncio
import hashlib
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy.schema import CreateIndex, CreateTable

from syllabot.cli.wiring import open_tutor
from syllabot.discovery import modules_in
from syllabot.domain.people import Platform
from syllabot.settings import Settings
from syllabot.storage.learners import Account
from syllabot.storage.table import Table
from tests.school import Clock, School, letter
from tests.standins.providers import Providers
from tests.standins.web import WebStandIn

NOW = datetime(2027, 1, 8, 12, tzinfo=UTC)
NEXT_LESSON = datetime(2027, 1, 9, 8, tzinfo=UTC)
ACTIVE = 2000  # only these first learners have a library, and their next lesson made already

_TOPICS = [
    "tides",
    "chess",
    "sleep",
    "glaciers",
    "jazz",
    "baking",
    "bridges",
    "poetry",
    "bees",
    "maps",
    "coffee",
    "comets",
    "sailing",
    "pottery",
    "forests",
    "clocks",
    "whales",
    "origami",
    "volcanoes",
    "cinema",
]
_FIRST_USER = 10**9
_COPIED = ("learners", "accounts", "enrolments", "sittings", "rounds", "questions", "attempts", "reviews")
_COPIED_FOR_ACTIVE = ("seen", "shelves")
_ATTEMPTS_A_DAY = 5


def user_id(learner_id):
    return _FIRST_USER + learner_id


@contextmanager
def data_folder(database):
    """A data folder with its own copy of `database`."""
    with tempfile.TemporaryDirectory() as home:
        shutil.copy(database, Path(home) / "syllabot.db")
        yield Path(home)


async def population(learners=100_000):
    """The database's file, which is built once for each schema. Use it through `data_folder`."""
    folder = Path(tempfile.gettempdir()) / "syllabot-benchmarks"
    file = folder / f"population-{learners}-{_version()}.db"
    if not file.exists():
        print(f"Building a database of {learners:,} learners in {folder}", file=sys.stderr)
        folder.mkdir(mode=0o700, exist_ok=True)
        for outdated in folder.glob(f"population-{learners}-*.db"):
            outdated.unlink()
        with tempfile.TemporaryDirectory(dir=folder) as home:
            await _live_five_days(Path(home))
            await asyncio.to_thread(_multiply, Path(home) / "syllabot.db", learners)
            (Path(home) / "syllabot.db").rename(file)
    return file


def _version():
    modules_in("syllabot.storage")
    tables = Table.metadata.sorted_tables
    indexes = sorted(str(CreateIndex(index)) for table in tables for index in table.indexes)
    recipe = [*(str(CreateTable(table)) for table in tables), *indexes, Path(__file__).read_text("utf-8")]
    return hashlib.sha256("".join(recipe).encode()).hexdigest()[:12]


async def _live_five_days(home):
    own = {
        "home": home,
        "database_url": None,
        "open_to_all": True,
        "embedder": "none",
        "daily_budget_usd": 1000,
    }
    with WebStandIn() as web:
        async with (
            Providers() as providers,
            open_tutor(Settings(**providers.settings() | web.settings() | own), clock := Clock()) as tutor,
        ):
            school, clock.now = School(tutor, clock), NOW - timedelta(days=4)
            people = [
                await school.student(topic, user_id=str(user_id(n))) for n, topic in enumerate(_TOPICS, 1)
            ]
            for _day in range(4):
                for person in people:
                    await _answer_five(person)
                clock.now += timedelta(days=1)
                await school.tick()
            clock.now = NEXT_LESSON - timedelta(minutes=30)
            await school.tick()
            async with tutor.db.write() as session:
                session.add_all(
                    Account(platform=Platform.DISCORD, user_id=str(user_id(n)), learner_id=n)
                    for n in range(1, len(people) + 1)
                )


async def _answer_five(person):
    quiz = person.quiz
    for position in range(_ATTEMPTS_A_DAY):
        await person.press(letter(quiz, right=position > 0), quiz, wait=False)


def _multiply(file, learners):
    with closing(sqlite3.connect(file)) as db:
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000")
        db.execute("DELETE FROM outbox")
        db.execute("CREATE TEMP TABLE copies (copy INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO copies VALUES (?)", ((n,) for n in range(1, learners // len(_TOPICS))))
        names = (*_COPIED, *_COPIED_FOR_ACTIVE)
        numbered = [name for name in names if "id" in Table.metadata.tables[name].columns]
        strides = {name: db.execute(f"SELECT max(id) FROM {name}").fetchone()[0] for name in numbered}
        for name in names:
            _copy(db, Table.metadata.tables[name], strides)
        db.commit()
        db.execute("PRAGMA journal_mode=WAL")


def _copy(db, table, strides):
    """Each copy's ids, and its references to copied rows, lie one stride beyond the last copy's."""

    def value(column):
        owner = (
            table.name
            if column.name == "id"
            else next((k.column.table.name for k in column.foreign_keys), None)
        )
        if column.name in ("chat_id", "user_id"):
            owner = "learners"
        return f'"{column.name}" + copy * {strides[owner]}' if owner in strides else f'"{column.name}"'

    active = f"copy < {ACTIVE // len(_TOPICS)}"
    wanted = {"sittings": f"{active} OR state = 'RELEASED'"} | dict.fromkeys(_COPIED_FOR_ACTIVE, active)
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    db.execute(f"CREATE TEMP TABLE originals AS SELECT * FROM {table.name}")
    db.execute(
        f"INSERT INTO {table.name} ({columns}) SELECT {', '.join(map(value, table.columns))} "
        f"FROM copies CROSS JOIN originals WHERE {wanted.get(table.name, 'true')}"
    )
    db.execute("DROP TABLE originals")
