import asyncio
from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import select

from syllabot.domain.articles import Article
from syllabot.domain.runs import DataSource
from syllabot.run import Run
from syllabot.storage.articles import ArticleRow
from syllabot.storage.sources import OwnSource
from syllabot.text.chunks import excerpt, passage_spans
from syllabot.text.ranking import KeywordIndex
from syllabot.tutor.context import Tutor
from syllabot.tutor.library import RESULTS, Library


class DocumentLibrary(Library):
    """Only the documents that came with a question, whatever else the learner's library holds."""

    def __init__(self, tutor: Tutor, articles: Sequence[Article]) -> None:
        super().__init__(tutor.db, None)
        self.reranker, self._articles = tutor.library.reranker, articles
        self._searching = asyncio.Lock()

    @classmethod
    async def of(cls, tutor: Tutor, sources: Sequence[OwnSource]) -> "DocumentLibrary":
        bodies = select(ArticleRow.body).where(ArticleRow.id.in_([source.article_id for source in sources]))
        async with tutor.db.read() as session:
            return cls(tutor, list(await session.scalars(bodies.order_by(ArticleRow.id))))

    async def search(self, run: Run, learner_id: int, query: str) -> Sequence[Article]:
        """Where few passages share a keyword, as with "What is this about?", the openings fill the places."""
        async with run.step("answer/library", "keywords", DataSource.LOCAL) as step, self._searching:
            found = await asyncio.to_thread(self._best, query)
            step.items_returned = len(found)
            return found

    def prepare(self, learner_id: int) -> asyncio.Task[None]:
        """There are no embeddings to wait for."""
        return asyncio.create_task(asyncio.sleep(0))

    def _best(self, query: str) -> list[Article]:
        passages, index = self._indexed
        best = (passages[position] for position in (-index.scores(query)).argsort(kind="stable")[:RESULTS])
        return [excerpt(article, start, article.text[start:end]) for article, start, end in best]

    @cached_property
    def _indexed(self) -> tuple[list[tuple[Article, int, int]], KeywordIndex]:
        passages = [
            (article, start, end) for article in self._articles for start, end in passage_spans(article.text)
        ]
        passages.sort(key=lambda passage: passage[1])
        return passages, KeywordIndex([article.text[start:end] for article, start, end in passages])
