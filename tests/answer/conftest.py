import asyncio

import pytest

from syllabot.domain.articles import Article, SourceKind
from syllabot.storage.articles import keep_articles, shelve


@pytest.fixture
def give(tutor):
    """Put a text in a person's library."""

    async def shelve_for(person, text, *, title="Tides", private=False, **fields):
        if not await person.learner():
            await person.send("/help")
        learner = await person.learner()
        url = "" if private else f"https://example.org/{title}"
        article = Article(title=title, url=url, text=text, kind=SourceKind.WEB, private=private, **fields)
        async with tutor.db.write() as session:
            await shelve(session, learner.id, await keep_articles(session, [article], learner.id))
        return article

    return shelve_for


@pytest.fixture
def until():
    async def wait_for(condition):
        async with asyncio.timeout(60):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    return wait_for
