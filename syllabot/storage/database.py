"""Sessions on SQLite or PostgreSQL. Hold none across a network call, and never nest two writes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, event, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine

from syllabot.discovery import modules_in

_ASYNC_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
}
_SQLITE_PRAGMAS = ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON")


class Database:
    def __init__(self, url: str | URL) -> None:
        modules_in("syllabot.storage")  # tables refer to each other by name, so all must be known
        given = make_url(url)
        self.url = given.set(drivername=_ASYNC_DRIVERS[given.get_backend_name()])
        self.is_sqlite = given.get_backend_name() == "sqlite"
        if self.is_sqlite:
            # With the driver's deferred transactions, contended updates are silently lost.
            self.writer = _sqlite_engine(self.url, connections=1, begin="BEGIN IMMEDIATE")
            self.reader = _sqlite_engine(self.url, connections=4, begin=None)
        else:
            self.writer = self.reader = create_async_engine(
                self.url, pool_pre_ping=True, hide_parameters=True
            )

    def read(self) -> AsyncSession:
        return AsyncSession(self.reader, autoflush=False)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """One transaction. Its rows can still be read after it ends."""
        async with AsyncSession(self.writer, expire_on_commit=False) as session, session.begin():
            yield session

    async def aclose(self) -> None:
        await self.writer.dispose()
        await self.reader.dispose()


def _sqlite_engine(url: URL, connections: int, begin: str | None) -> AsyncEngine:
    engine = create_async_engine(
        url, pool_size=connections, max_overflow=0, pool_timeout=120, hide_parameters=True
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    if begin:
        event.listen(engine.sync_engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine
