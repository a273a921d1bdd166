"""What the keyless search services share: a trace step for each query, and a short memory of replies."""

import time
from abc import ABC, abstractmethod

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.runs import DataSource
from syllabot.run import Run
from syllabot.sources.fetcher import Fetcher
from syllabot.sources.source import Query

_FRESH_SECONDS = 3600
_MOST_REPLIES = 128


class KeylessService(ABC):
    name: str
    kind: SourceKind
    remote = True

    def __init__(self, fetcher: Fetcher, url: str) -> None:
        self._fetcher = fetcher
        self._url = url
        self._replies: dict[Query, tuple[float, list[Article]]] = {}

    @abstractmethod
    def _endpoint(self, query: Query) -> str: ...

    @abstractmethod
    async def _ask(self, endpoint: str, query: Query) -> list[Article]: ...

    def forget(self) -> None:
        self._replies.clear()

    async def search(self, run: Run, query: Query) -> list[Article]:
        endpoint = self._endpoint(query)
        async with run.step("search", self.name, DataSource.REAL_API, endpoint=endpoint) as step:
            fresh_until, articles = self._replies.get(query, (0.0, []))
            if fresh_until > time.monotonic():
                step.data_source = DataSource.CACHE
            else:
                articles = await self._ask(endpoint, query)
                self._replies[query] = (time.monotonic() + _FRESH_SECONDS, articles)
                if len(self._replies) > _MOST_REPLIES:
                    del self._replies[next(iter(self._replies))]
            step.items_returned = len(articles)
            return list(articles)
