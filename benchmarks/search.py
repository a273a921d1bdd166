"""Library search over 50,000 passages of generated text, beside other learners' libraries.

Queries are embedded by the real model. The passages' stored vectors are random, since computing them takes
over an hour and their values do not change the time that a search takes.
"""

import time
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import select, update

from syllabot.cli.wiring import open_tutor
from syllabot.domain.articles import Article, SourceKind
from syllabot.models.embedding import open_embedder
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.storage.articles import add_to_library, save_articles
from syllabot.storage.passages import PassageRow, read_passages
from syllabot.tutor.library import Library
from tests.school import Clock, School

VOCABULARY, WORDS_A_PASSAGE, PASSAGES_AN_ARTICLE, OTHER_LEARNERS = 60_000, 150, 10, 20
LUCK = np.random.default_rng(0)
WORDS = np.array(["".join(LUCK.choice(list("abcdefghiklmnoprstuw"), 6)) for _ in range(VOCABULARY)])
COMMONNESS = np.cumsum(1 / np.arange(10, VOCABULARY + 10))  # Zipf's law, without the stopwords


async def measure(passages=50_000, others=20_000, queries=300):
    with TemporaryDirectory() as home:
        settings = Settings(home=home, open_to_all=True, openai_api_key="unused")
        async with open_tutor(settings, Clock()) as tutor:
            school, keywords = School(tutor, tutor.now), Library(tutor.db, None)
            for _ in range(OTHER_LEARNERS):
                await keywords.prepare(await _learner_with(school, others // OTHER_LEARNERS))
            reader = await _learner_with(school, passages)
            figures = {
                "index_s": await _seconds(keywords.prepare(reader)),
                "after_restart_s": await _seconds(Library(tutor.db, None).prepare(reader)),
                "keywords_p95_ms": await _p95_ms(keywords, reader, queries),
            }
            if embedder := open_embedder(settings):
                await _store_vectors(tutor.db, embedder)
                figures["vectors_after_restart_s"] = await _seconds(tutor.library.prepare(reader))
            return {
                "search_p95_ms": await _p95_ms(tutor.library, reader, queries),
                "embeddings": bool(embedder),
            } | figures


def _words(count):
    return " ".join(WORDS[COMMONNESS.searchsorted(LUCK.random(count) * COMMONNESS[-1])])


async def _learner_with(school, passages):
    person = school.person()
    await person.send("/help")
    learner = await person.learner()
    for start in range(0, passages, 1000):
        texts = (
            "\n\n".join(_words(WORDS_A_PASSAGE) for _ in range(PASSAGES_AN_ARTICLE))
            for _ in range(min(1000, passages - start) // PASSAGES_AN_ARTICLE)
        )
        articles = [Article(title=_words(3), url="", text=text, kind=SourceKind.WEB) for text in texts]
        async with school.tutor.db.write() as session:
            await add_to_library(session, learner.id, await save_articles(session, articles, learner.id))
    return learner.id


async def _store_vectors(database, embedder):
    dimension = await embedder.dimension()
    async with database.write() as session:
        ids = list(await session.scalars(select(PassageRow.id)))
        for start in range(0, len(ids), 1000):
            rows = [
                {
                    "id": passage.id,
                    "embedding_key": embedder.key(passage.embedded_text, "passage", dimension),
                    "embedding": (LUCK.standard_normal(dimension) / dimension**0.5).astype("<f2").tobytes(),
                }
                for passage in await read_passages(session, ids[start : start + 1000])
            ]
            await session.execute(update(PassageRow), rows)


async def _seconds(work):
    started = time.perf_counter()
    await work
    return round(time.perf_counter() - started, 4)


async def _p95_ms(library, reader, queries):
    times = [
        await _seconds(library.search(Run(), reader, _words(LUCK.integers(3, 10)))) for _ in range(queries)
    ]
    return round(float(np.percentile(times, 95)) * 1000, 1)
