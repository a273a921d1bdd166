import asyncio

import pytest
from sqlalchemy import text

COUNT_TO = text(
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :last) SELECT i FROM n"
)


@pytest.mark.parametrize("last", [1, 255, 256, 257, 1000])
async def test_every_row_arrives_whether_fetched_or_streamed(tutor, last):
    async with tutor.db.read() as session:
        fetched = (await session.scalars(COUNT_TO, {"last": last})).all()
        stream = await session.stream_scalars(COUNT_TO.execution_options(yield_per=100), {"last": last})
        assert fetched == [number async for number in stream] == list(range(1, last + 1))


async def test_a_write_cancelled_at_any_point_leaves_nothing_and_frees_the_writer(tutor):
    async def write():
        async with tutor.db.write() as session:
            await session.execute(text("INSERT INTO inbox VALUES ('k', '2027-01-01', NULL, 0)"))
            await session.execute(COUNT_TO, {"last": 5000})
            await asyncio.Event().wait()

    for turns in range(0, 400, 20):
        writing = asyncio.create_task(write())
        for _ in range(turns):
            await asyncio.sleep(0)
        writing.cancel()
        assert isinstance((await asyncio.gather(writing, return_exceptions=True))[0], asyncio.CancelledError)
    async with tutor.db.write() as session:
        assert await session.scalar(text("SELECT count(*) FROM inbox")) == 0
