import asyncio

import pytest
from sqlalchemy import select

from syllabot.storage.inbox import Received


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
