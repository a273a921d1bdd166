"""A temporary library, for commands and evaluations."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import chunked
from sqlalchemy import URL

from syllabot.domain.accounts import Address, Platform, Role
from syllabot.domain.articles import Article
from syllabot.models.embedding import open_embedder
from syllabot.settings.questions import AnswerSettings
from syllabot.storage.articles import save_articles, shelve
from syllabot.storage.database import Database
from syllabot.storage.learners import LearnerRow
from syllabot.storage.table import Table
from syllabot.tutor.library import Library

_AT_ONCE = 500


@asynccontextmanager
async def scratch_library(
    settings: AnswerSettings, articles: Sequence[Article]
) -> AsyncIterator[tuple[Library, int]]:
    """A temporary library of just these articles, and the learner id to search it with."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = Database(URL.create("sqlite", database=str(folder / "library.db")))
        stack.push_async_callback(database.aclose)
        async with database.writer.begin() as connection:
            await connection.run_sync(Table.metadata.create_all)
        async with database.write() as session:
            reader = LearnerRow(role=Role.OWNER, joined_at=datetime.now(UTC), last_seen_at=datetime.now(UTC))
            reader.address = Address(platform=Platform.TERMINAL, chat_id="")
            session.add(reader)
            await session.flush()
            for batch in chunked(articles, _AT_ONCE):
                await shelve(session, reader.id, await save_articles(session, batch, reader.id))
        library = Library(database, open_embedder(settings))
        stack.push_async_callback(library.aclose)
        yield library, reader.id
