"""Brief changes that queue for SQLite's writer share one commit, since a commit waits for the disk."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, AsyncSession

from syllabot.storage.one_trip import no_trips

Result = TypeVar("Result")
Change = Callable[[AsyncSession], Awaitable[Result]]

_MOST_IN_A_COMMIT = 16  # the event loop does not turn between them


class _Request(NamedTuple):
    change: Change[Any]
    outcome: asyncio.Future[Any]

    def fail(self, error: Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)


class SharedCommits:
    def __init__(self, writer: AsyncEngine) -> None:
        self._writer = writer
        self._waiting: list[_Request] = []
        self._committing: asyncio.Task[None] | None = None

    async def make(self, change: Change[Result]) -> Result:
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(change, outcome))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        return await outcome

    async def aclose(self) -> None:
        if self._committing:
            await self._committing

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch: list[_Request] = []
            try:
                async with self._writer.begin() as connection:
                    batch = self._take()  # only now, so that all who came during the wait are in it
                    results = [await _attempt(connection, request) for request in batch]
            except Exception as error:
                for request in batch or self._take():
                    request.fail(error)
            else:
                for request, result in zip(batch, results, strict=True):
                    if not request.outcome.done():
                        request.outcome.set_result(result)

    def _take(self) -> list[_Request]:
        batch, self._waiting = self._waiting[:_MOST_IN_A_COMMIT], self._waiting[_MOST_IN_A_COMMIT:]
        return [request for request in batch if not request.outcome.cancelled()]


async def _attempt(connection: AsyncConnection, request: _Request) -> Any:
    """In a savepoint, so that a change that fails takes no other with it."""
    session = AsyncSession(connection, expire_on_commit=False, join_transaction_mode="create_savepoint")
    try:
        with no_trips():
            async with session, session.begin():
                return await request.change(session)
    except OperationalError:
        raise  # on a full disk SQLite may have undone the whole transaction
    except Exception as error:
        request.fail(error)
