"""A temporary database, for searching articles that belong in no learner's library."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import chunked
from sqlalchemy import URL

from syllabot.domain.accounts import Address, Role
from syllabot.domain.articles import Article
from syllabot.platforms import Platform
from syllabot.storage.articles import add_to_library, save_articles
from syllabot.storage.database import Database
from syllabot.storage.learners import LearnerRow
from syllabot.storage.table import Table

_AT_ONCE = 500


@asynccontextmanager
async def scratch_database(articles: Sequence[Article]) -> AsyncIterator[tuple[Database, int]]:
    """A database of one learner who has just these articles, and that learner's id."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = Database(URL.create("sqlite", database=str(folder / "library.db")))
        stack.push_async_callback(database.aclose)
        async with database.writer.begin() as connection:
            await connection.run_sync(Table.metadata.create_all)
        async with database.write() as session:
            learner = LearnerRow(role=Role.OWNER, joined_at=datetime.now(UTC), last_seen_at=datetime.now(UTC))
            learner.address = Address(platform=Platform.TERMINAL, chat_id="")
            session.add(learner)
            await session.flush()
            for batch in chunked(articles, _AT_ONCE):
                await add_to_library(session, learner.id, await save_articles(session, batch, learner.id))
        yield database, learner.id
