"""Searching one learner's library. Each has an index of its own, so nobody else's articles slow or skew it."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from more_itertools import chunked
from sqlalchemy.exc import SQLAlchemyError

from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Article
from syllabot.domain.errors import ModelError, SourceError
from syllabot.domain.passages import Span, cut
from syllabot.domain.ranking import Floats, Keywords, best, postings
from syllabot.domain.runs import DataSource
from syllabot.models.embedding import Embedder
from syllabot.models.reranking import Reranker
from syllabot.run import Run
from syllabot.storage import passages as store
from syllabot.storage.database import Database

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

RESULTS = 5
_PASSAGES_IN_MEMORY = 100_000  # about 2 KB each, over all learners
_LIBRARIES_IN_MEMORY = 500
_ARTICLES_AT_ONCE = 100
_PASSAGES_AT_ONCE = 250  # so that no transaction, and no turn of the event loop, is long
_STORED_VECTOR = np.dtype("<f2")


@dataclass
class _Index:
    extent: store.Extent = field(default_factory=store.Extent)
    keywords: Keywords = field(default_factory=Keywords)
    passage_ids: list[int] = field(default_factory=list)
    vectors: Floats | None = None  # the first `embedded` rows are filled
    embedded: int = 0

    def search(self, query: str, meaning: Floats | None) -> list[int]:
        cosines = np.empty(0, np.float32)
        if meaning is not None and self.vectors is not None:
            cosines = np.vecdot(self.vectors[: self.embedded], meaning)  # unlike `@`, on one thread
        return [self.passage_ids[i] for i in best(self.keywords.scores(query), cosines, RESULTS)]


@dataclass
class _Shelf:
    learner_id: int
    preparing: asyncio.Task[None] | None = None
    index: _Index = field(default_factory=_Index)
    updating: asyncio.Lock = field(default_factory=asyncio.Lock)


class Library:
    """Keywords are indexed when first needed. Embeddings take longer, and join in as they are ready."""

    def __init__(self, database: Database, embedder: Embedder | None) -> None:
        self._database, self._embedder = database, embedder
        self.reranker = Reranker()
        self._shelves: dict[int, _Shelf] = {}
        self._tasks: set[asyncio.Task[object]] = set()
        self._one_at_a_time = asyncio.Lock()

    async def search(self, run: Run, learner_id: int, query: str) -> Sequence[Article]:
        """Excerpts, best first. Raises `SourceError`."""
        async with run.step("answer/library", "keywords", DataSource.LOCAL) as step:
            try:
                # Indexing goes on if its question is dropped, so that the next one finds it done.
                index = await asyncio.shield(self._start(self._index(self._shelf(learner_id))))
                meaning = None
                if self._embedder and index.embedded:
                    step.tool, meaning = "keywords and embeddings", await self._embedder.embed_query(query)
                elif index.passage_ids:
                    step.fallback_reason = "not embedded yet" if self._embedder else "no embedding model"
                ids = await asyncio.to_thread(index.search, query, meaning)
                async with self._database.read() as session:
                    found = [passage.excerpt for passage in await store.read_passages(session, ids)]
            except SQLAlchemyError as error:
                raise SourceError(f"The library could not be read ({type(error).__name__}).") from error
            step.items_returned = len(found)
            return found

    def prepare(self, learner_id: int) -> asyncio.Task[None]:
        """Index and embed in the background whatever is new. Nobody need wait for it."""
        shelf = self._shelf(learner_id)
        if shelf.preparing is None or shelf.preparing.done():
            shelf.preparing = self._start(self._prepare(shelf))
        return shelf.preparing

    async def forget(self, learner_id: int) -> None:
        if (shelf := self._shelves.pop(learner_id, None)) and shelf.preparing:
            shelf.preparing.cancel()
            await asyncio.wait([shelf.preparing])

    async def aclose(self) -> None:
        await cancel_all(self._tasks)

    def _start(self, work: Coroutine[None, None, Item]) -> asyncio.Task[Item]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _shelf(self, learner_id: int) -> _Shelf:
        """Those searched longest ago make room for it. They are quick to read again."""
        shelves = self._shelves
        shelf = shelves[learner_id] = shelves.pop(learner_id, _Shelf(learner_id))
        held = sum(len(other.index.passage_ids) for other in shelves.values())
        while len(shelves) > 1 and (held > _PASSAGES_IN_MEMORY or len(shelves) > _LIBRARIES_IN_MEMORY):
            held -= len(shelves.pop(next(iter(shelves))).index.passage_ids)
        return shelf

    async def _index(self, shelf: _Shelf) -> _Index:
        async with shelf.updating:
            async with self._database.read() as session:
                extent = await store.extent_of(session, shelf.learner_id)
            if extent != shelf.index.extent:
                shelf.index = await self._updated(shelf.learner_id, shelf.index, extent)
            return shelf.index

    async def _updated(self, learner_id: int, old: _Index, extent: store.Extent) -> _Index:
        async with self._database.read() as session:
            added = await store.shelved_between(session, learner_id, old.extent, extent)
            if old.extent.articles + len(added) != extent.articles:  # something was taken off the shelf
                old = _Index()
                added = await store.shelved_between(session, learner_id, old.extent, extent)
        articles, passage_ids = [], list(old.passage_ids)
        for batch in chunked(added, _ARTICLES_AT_ONCE):
            await self._cut_up(batch)
            async with self._database.read() as session:
                stored, ids = await store.keywords_of(session, batch)
            if sum(count for _, count in stored) != len(ids):
                raise SourceError("The library changed while it was being read.")
            articles += stored
            passage_ids += ids
        keywords = await asyncio.to_thread(old.keywords.extended, articles)
        return _Index(extent, keywords, passage_ids, old.vectors, old.embedded)

    async def _cut_up(self, article_ids: Sequence[int]) -> None:
        async with self._database.read() as session:
            articles = await store.not_indexed(session, article_ids)
        if not articles:
            return
        passages, keywords = await asyncio.to_thread(_analyse, articles)
        for batch in chunked(passages, _PASSAGES_AT_ONCE):
            async with self._database.write() as session:
                await store.keep_passages(session, batch)
        async with self._database.write() as session:
            await store.keep_keywords(session, keywords)

    async def _prepare(self, shelf: _Shelf) -> None:
        try:
            while (index := await self._index(shelf)).embedded < len(index.passage_ids) and self._embedder:
                await self._embed_some(index, self._embedder)
        except (ModelError, SourceError, SQLAlchemyError) as error:
            logger.warning("Library search is using keywords alone for now: %s", error)

    async def _embed_some(self, index: _Index, embedder: Embedder) -> None:
        dimension = await embedder.dimension()
        if index.vectors is None or len(index.vectors) < len(index.passage_ids):
            grown = np.zeros((len(index.passage_ids), dimension), np.float32)
            if index.vectors is not None:
                await asyncio.to_thread(np.copyto, grown[: index.embedded], index.vectors[: index.embedded])
            index.vectors = grown
        ids = index.passage_ids[index.embedded : index.embedded + _PASSAGES_AT_ONCE]
        async with self._database.read() as session:
            passages = {passage.id: passage for passage in await store.read_passages(session, ids)}
        for passage_id in ids:
            if passage := passages.get(passage_id):
                embedding = await self._embedding_of(passage, embedder, dimension)
                index.vectors[index.embedded] = np.frombuffer(embedding, _STORED_VECTOR)
            index.embedded += 1

    async def _embedding_of(self, passage: store.StoredPassage, embedder: Embedder, dimension: int) -> bytes:
        text = passage.embedded_text
        key = embedder.key(text, "passage", dimension)
        if passage.embedding and passage.embedding_key == key:
            return passage.embedding
        async with self._one_at_a_time:
            async with self._database.read() as session:
                embedding = await store.cached_embedding(session, key)
            embedding = embedding or (await embedder.embed_passage(text)).astype(_STORED_VECTOR).tobytes()
            async with self._database.write() as session:
                await store.keep_embedding(session, passage.id, key, embedding)
        return embedding


def _analyse(
    articles: dict[int, Article],
) -> tuple[list[tuple[int, Article, Span]], list[tuple[int, Article, int, bytes]]]:
    passages, keywords = [], []
    for article_id, article in articles.items():
        spans = cut(article.text)
        passages += [(article_id, article, span) for span in spans]
        texts = (article.text[start:end] for start, end in spans)
        keywords.append((article_id, article, len(spans), postings(article.title, texts)))
    return passages, keywords
