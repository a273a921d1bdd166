"""A temporary library, for commands and evaluations."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager

from syllabot.domain.articles import Article
from syllabot.models.embedding import open_embedder
from syllabot.settings.questions import AnswerSettings
from syllabot.storage.scratch import scratch_database
from syllabot.tutor.library import Library


@asynccontextmanager
async def scratch_library(
    settings: AnswerSettings, articles: Sequence[Article]
) -> AsyncIterator[tuple[Library, int]]:
    """A temporary library of just these articles, and the learner id to search it with."""
    async with (
        scratch_database(articles) as (database, learner_id),
        aclosing(Library(database, open_embedder(settings))) as library,
    ):
        yield library, learner_id
