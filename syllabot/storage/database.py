"""Sessions on SQLite or PostgreSQL. Hold none across a network call, and never nest two writes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine

from syllabot.discovery import modules_in
from syllabot.domain.errors import BadInput
from syllabot.storage import one_trip
from syllabot.storage.shared_commits import Change, Result, SharedCommits

# Failures of the database rather than of the statement: it is down, busy, deadlocked or out of space.
UNAVAILABLE = (OperationalError, InterfaceError, PoolTimeout)
WORKFLOW_SCHEMA = "syllabot_workflows"
POSTED = "posted"  # in the `info` of a session that has posted to the outbox

_SQLITE_PRAGMAS = (
    "busy_timeout=30000",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
)


class Database:
    def __init__(self, url: str | URL) -> None:
        modules_in("syllabot.storage")  # tables refer to each other by name, so all must be known
        self.url = _checked(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            # With the driver's deferred transactions, contended updates are silently lost.
            self.writer = _sqlite_engine(self.url, connections=1, begin="BEGIN IMMEDIATE")
            self.reader = _sqlite_engine(self.url, connections=4, begin=None)
        else:
            self.writer = self.reader = create_async_engine(
                self.url, pool_size=10, max_overflow=0, pool_pre_ping=True, hide_parameters=True
            )
        # Set after a commit that posts to the outbox, so that a sender in this process need not wait for its poll.
        self.posted = asyncio.Event()
        self._shared_commits = SharedCommits(self.writer)
        # Brief changes pass this line, and so wait for one other transaction at most.
        self._line = asyncio.Lock() if self.is_sqlite else nullcontext()

    def file(self, suffix: str = "") -> Path:
        """SQLite's file or, with a suffix, one of those that are kept beside it."""
        return Path(f"{self.url.database}{suffix}")

    @property
    def workflow_url(self) -> URL:
        """Where workflows keep their checkpoints: on SQLite a file of their own, so as not to hold up taps."""
        return self.url.set(database=str(self.file(".workflows"))) if self.is_sqlite else self.url

    def read(self) -> AsyncSession:
        return AsyncSession(self.reader, autoflush=False)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """One transaction. Its rows can still be read after it ends."""
        async with self._line, AsyncSession(self.writer, expire_on_commit=False) as session, session.begin():
            yield session
        self._tell_of_posts(session)

    async def write_briefly(self, change: Change[Result]) -> Result:
        """One transaction of a frequent kind, which touches a few rows by their keys and waits for nothing."""

        async def made(session: AsyncSession) -> tuple[AsyncSession, Result]:
            return session, await change(session)

        if not self.is_sqlite:
            async with self.write() as session:
                return await change(session)
        session, result = await self._shared_commits.make(made)
        self._tell_of_posts(session)
        return result

    async def aclose(self) -> None:
        await self._shared_commits.aclose()
        await self.writer.dispose()
        await self.reader.dispose()

    def _tell_of_posts(self, committed: AsyncSession) -> None:
        if POSTED in committed.info:
            self.posted.set()


def explain(error: Exception) -> str:
    """One of `UNAVAILABLE`, in the operator's words."""
    reason = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0].rstrip(".")
    if any(sign in reason for sign in ("disk is full", "No space left", "disk I/O error")):
        return f"The database cannot be written ({reason}). Free some space on its disk; its data is intact."
    return f"The database is unavailable ({reason}). Check it and SYLLABOT_DATABASE_URL."


def _checked(url: str | URL) -> URL:
    with suppress(ArgumentError, ValueError):
        given = make_url(url)
        if given.get_backend_name() in ("postgresql", "postgres"):
            patience = {"connect_timeout": "10"}
            return given.set(drivername="postgresql+psycopg", query={**patience, **given.query})
        if given.get_backend_name() == "sqlite" and given.database not in (None, "", ":memory:"):
            return given.set(drivername="sqlite")
    raise BadInput(
        "SYLLABOT_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
    )


def _sqlite_engine(url: URL, connections: int, begin: str | None) -> AsyncEngine:
    engine = create_async_engine(
        url.set(drivername="sqlite+aiosqlite"),
        pool_size=connections,
        max_overflow=0,
        pool_timeout=120,
        connect_args={"async_creator_fn": one_trip.connect},
        hide_parameters=True,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    if begin:
        event.listen(engine.sync_engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine
