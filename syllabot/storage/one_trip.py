"""An aiosqlite connection that makes one trip to its thread for a statement, where the plain one makes four.

Each trip waits for a turn of the event loop, and SQLite's one writer is held all the while.
"""

import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Self

import aiosqlite

_ROWS_AT_ONCE = 256
_ALL = 2**31 - 1
_staying = ContextVar("staying", default=False)


@contextmanager
def no_trips() -> Iterator[None]:
    """Run statements on the event loop itself. Those that wait, for the lock or for the disk, still travel."""
    token = _staying.set(True)
    try:
        yield
    finally:
        _staying.reset(token)


async def connect(*arguments: Any, **options: Any) -> aiosqlite.Connection:
    connection = _Connection(partial(sqlite3.connect, *arguments, **options), _ROWS_AT_ONCE)
    connection._thread.daemon = True  # as SQLAlchemy sets it, so that an open pool cannot hold up an exit
    return await connection


class _Connection(aiosqlite.Connection):
    def cursor(self) -> "_Cursor":  # type: ignore[override]
        return _Cursor(self._conn, self._execute)

    async def rollback(self) -> None:
        if self.in_transaction:
            await super().rollback()


class _Cursor:
    """Brings a statement's first rows back with it, which for most statements are all."""

    def __init__(self, connection: sqlite3.Connection, in_thread: Callable[..., Awaitable[Any]]) -> None:
        self._connection, self._in_thread = connection, in_thread
        self._rows: list[Any] = []
        self._finished = True
        self._cursor: sqlite3.Cursor | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)  # description, rowcount and lastrowid

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        if sql.startswith("ROLLBACK TO") and not self._connection.in_transaction:
            sql = ""  # SQLite has undone it all, as on a full disk, and a second error would hide the reason
        await self._run(self._connection.execute, sql, parameters)

    async def executemany(self, sql: str, parameters: Iterable[Any]) -> None:
        await self._run(self._connection.executemany, sql, parameters)

    async def fetchall(self) -> list[Any]:
        return await self.fetchmany(_ALL)

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = size or 1
        if len(self._rows) < size and not self._finished:
            await self._in_thread(self._read, size - len(self._rows))
        taken, self._rows = self._rows[:size], self._rows[size:]
        return taken

    async def close(self) -> None:
        if not self._finished:  # an open statement keeps its lock on the file
            await self._in_thread(lambda: self._cursor.close() if self._cursor else None)

    async def _run(self, execute: Callable[[str, Any], sqlite3.Cursor], sql: str, parameters: Any) -> None:
        def run() -> None:
            self._cursor = execute(sql, parameters)
            self._read(_ROWS_AT_ONCE)

        self._rows, self._finished = [], False
        if _staying.get() and (self._connection.in_transaction or sql.startswith("SELECT")):
            run()
        else:
            await self._in_thread(run)

    def _read(self, count: int) -> None:
        assert self._cursor
        rows = self._cursor.fetchmany(count)
        self._rows += rows
        self._finished = len(rows) < count
