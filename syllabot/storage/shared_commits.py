"""Group commit for SQLite: brief changes that queue for the writer share one transaction and one disk sync.

They run on the event loop, over a plain `sqlite3` connection. Through aiosqlite each statement would wait for four
turns of a busy loop, with the writer held all the while. Only BEGIN and COMMIT can block, and they run in a thread.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, ExitStack
from contextvars import Context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncSession

Result = TypeVar("Result")
Change = Callable[[AsyncSession], Awaitable[Result]]

_CHANGES_A_TURN = 16  # of the event loop, which a change never yields to


class _Request(NamedTuple):
    change: Change[Any]
    outcome: asyncio.Future[Any]

    def fail(self, error: Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)


class _InlineSession(AsyncSession):
    """A savepoint on a plain connection, behind the interface that every query takes."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(expire_on_commit=False, join_transaction_mode="create_savepoint")
        self.sync_session.bind = connection

    async def execute(self, *arguments: Any, **options: Any) -> Any:
        return self.sync_session.execute(*arguments, **options)  # the inherited one expects an async cursor


class SharedCommits:
    def __init__(self, engine: Engine, hold_writer: Callable[[], AbstractAsyncContextManager[Any]]) -> None:
        """`hold_writer` keeps this process's other writes out while a batch is being made."""
        self.engine, self._hold_writer = engine, hold_writer
        self._thread = ThreadPoolExecutor(1)  # its own, so that a commit never queues behind other work
        self._waiting: list[_Request] = []
        self._committing: asyncio.Task[None] | None = None
        event.listen(engine, "do_execute", _skip_lost_savepoint)

    async def make(self, change: Change[Result]) -> Result:
        """Return the change's result once it is committed."""
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(change, outcome))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting(), context=Context())
        return await outcome

    async def aclose(self) -> None:
        if self._committing:
            await self._committing
        self._thread.shutdown()
        self.engine.dispose()

    async def _commit_waiting(self) -> None:
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._thread)
        while self._waiting:
            batch: list[_Request] = []
            try:
                async with self._hold_writer():
                    with ExitStack() as transaction:
                        connection = await in_thread(transaction.enter_context, self.engine.begin())
                        batch = self._take()  # only now, so that all who came during the wait are in it
                        results = []
                        for request in batch:
                            results.append(await _attempt(connection, request))
                            if len(results) % _CHANGES_A_TURN == 0:
                                await asyncio.sleep(0)
                        await in_thread(transaction.pop_all().close)
                    for request, result in zip(batch, results, strict=True):
                        if not request.outcome.done():
                            request.outcome.set_result(result)
            except Exception as error:
                for request in batch or self._take():
                    request.fail(error)
            except asyncio.CancelledError:
                for request in (*batch, *self._waiting):
                    request.outcome.cancel()
                raise

    def _take(self) -> list[_Request]:
        # All of them, since any left over would wait out another long transaction.
        batch, self._waiting = self._waiting, []
        return [request for request in batch if not request.outcome.cancelled()]


async def _attempt(connection: Connection, request: _Request) -> Any:
    """Make one change in a savepoint, so that its failure takes no other with it."""
    session = _InlineSession(connection)
    try:
        with session.sync_session as plain, plain.begin():
            return await request.change(session)
    except OperationalError:
        raise  # on a full disk SQLite may have undone the whole transaction
    except Exception as error:
        request.fail(error)
    except asyncio.CancelledError:
        if (batcher := asyncio.current_task()) and batcher.cancelling():
            raise
        request.outcome.cancel()  # the change raised it, so it is for that caller alone


def _skip_lost_savepoint(cursor: Any, statement: str, *_: object) -> bool:
    """Once SQLite has undone everything, as on a full disk, "no such savepoint" would hide the reason."""
    return statement.startswith("ROLLBACK TO") and not cursor.connection.in_transaction
