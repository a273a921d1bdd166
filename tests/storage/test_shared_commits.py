import asyncio

import pytest
from sqlalchemy import event, insert, select, text

from syllabot.storage.database import UNAVAILABLE, explain
from syllabot.storage.inbox import Received
from tests.databases import on_both


def noting(tutor, key, then=None):
    async def change(session):
        session.add(Received(key=key, received_at=tutor.now()))
        await session.flush()
        if then:
            raise then
        return key

    return tutor.db.write_briefly(change)


async def keys(tutor):
    async with tutor.db.read() as session:
        return set(await session.scalars(select(Received.key)))


async def test_a_change_that_fails_is_undone_and_takes_no_other_with_it(tutor):
    changes = [noting(tutor, str(n), ValueError(n) if n % 7 == 0 else None) for n in range(40)]
    outcomes = await asyncio.gather(*changes, return_exceptions=True)
    assert [isinstance(outcome, ValueError) for outcome in outcomes] == [n % 7 == 0 for n in range(40)]
    assert await keys(tutor) == {str(n) for n in range(40) if n % 7}


@on_both
async def test_a_change_that_raises_a_cancellation_is_undone_and_holds_up_no_other(tutor):
    changes = (noting(tutor, "a"), noting(tutor, "b", asyncio.CancelledError()), noting(tutor, "c"))
    first, cancelled, last = await asyncio.gather(*changes, return_exceptions=True)
    assert (first, type(cancelled), last) == ("a", asyncio.CancelledError, "c")
    assert await keys(tutor) == {"a", "c"}


async def test_changes_that_come_together_share_a_commit(tutor):
    if not tutor.db.is_sqlite:
        pytest.skip("only SQLite shares commits")
    commits = []
    event.listen(tutor.db.shared_commits.engine, "commit", commits.append)
    await asyncio.gather(*(noting(tutor, str(n)) for n in range(10)))
    assert (len(commits), len(await keys(tutor))) == (1, 10)


async def test_a_change_is_stored_by_the_time_it_returns(tutor):
    async def note_and_look(key):
        return await noting(tutor, key) in await keys(tutor)

    assert all(await asyncio.gather(*(note_and_look(str(n)) for n in range(20))))


async def test_a_change_cancelled_in_the_queue_is_not_made(tutor):
    if not tutor.db.is_sqlite:
        pytest.skip("only SQLite has the queue")
    async with tutor.db.write() as session:
        await session.connection()
        dropped, kept = (asyncio.create_task(noting(tutor, key)) for key in ("dropped", "kept"))
        await asyncio.sleep(0)
        dropped.cancel()
    await kept
    assert await keys(tutor) == {"kept"}


@pytest.mark.parametrize("as_a_statement", [False, True])
async def test_a_full_disk_fails_the_whole_commit_and_is_named(tutor, as_a_statement):
    if not tutor.db.is_sqlite:
        pytest.skip("only SQLite shares commits")
    # No more pages than it has.
    await tutor.db.write_briefly(lambda session: session.execute(text("PRAGMA max_page_count = 1")))
    row = {"key": "large" * 10**6, "received_at": tutor.now()}
    large = (
        tutor.db.write_briefly(lambda session: session.execute(insert(Received).values(row)))
        if as_a_statement
        else noting(tutor, row["key"])
    )
    outcomes = await asyncio.gather(noting(tutor, "a"), large, noting(tutor, "b"), return_exceptions=True)
    assert all(isinstance(error, UNAVAILABLE) and "Free some space" in explain(error) for error in outcomes)
    await noting(tutor, "later")
    assert await keys(tutor) == {"later"}
