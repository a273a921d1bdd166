"""Work that only one process may do at a time. A lease ends with its process, so a restart never waits."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from filelock import FileLock, Timeout
from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from syllabot.cancelling import cancel_all
from syllabot.storage.database import Database

_HEARTBEAT_SECONDS = 5
# The server ends the lease of a machine that vanishes, well after its holder would have given it up.
_SERVER_TIMEOUT = text("SET idle_session_timeout = '30s'")


class LeaseTaken(Exception):
    """Another process holds the lease."""


@asynccontextmanager
async def lease(db: Database, name: str) -> AsyncIterator[None]:
    """Hold the lease, or raise `LeaseTaken` at once. If it is lost, the work inside is cancelled."""
    async with _on_file(db, name) if db.is_sqlite else _on_server(db, name):
        yield


@asynccontextmanager
async def _on_file(db: Database, name: str) -> AsyncIterator[None]:
    lock = FileLock(f"{db.url.database}.{name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LeaseTaken from None
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def _on_server(db: Database, name: str) -> AsyncIterator[None]:
    async with db.writer.connect() as connection:
        await connection.execution_options(isolation_level="AUTOCOMMIT")
        if not await connection.scalar(select(func.pg_try_advisory_lock(zlib.crc32(name.encode())))):
            raise LeaseTaken
        try:
            await connection.execute(_SERVER_TIMEOUT)
            async with asyncio.timeout(None) as expiry:
                heartbeat = asyncio.create_task(_keep_alive(connection, expiry))
                try:
                    yield
                finally:
                    await cancel_all([heartbeat])
        finally:
            await connection.invalidate()  # closed, not pooled, so that the lock goes with it


async def _keep_alive(connection: AsyncConnection, expiry: asyncio.Timeout) -> None:
    clock = asyncio.get_running_loop().time
    while True:
        expiry.reschedule(clock() + 4 * _HEARTBEAT_SECONDS)
        await asyncio.sleep(_HEARTBEAT_SECONDS)
        try:
            await connection.execute(select(1))
        except Exception:
            expiry.reschedule(clock())
            return
