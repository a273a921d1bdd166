"""Searching arXiv."""

import asyncio
import re

from syllabot.domain.articles import SourceKind
from syllabot.domain.errors import SourceError
from syllabot.sources.readers.feeds import read_feed
from syllabot.sources.service import KeylessService, Results
from syllabot.sources.source import Query
from syllabot.text.sentences import terms

_MOST_KEYWORDS = 5  # all of them must match, so more would find nothing


class Arxiv(KeylessService):
    """Finds papers. Their text is the abstract."""

    name = "arXiv"
    kind = SourceKind.PAPER

    def _endpoint(self, query: Query) -> str:
        return f"{self._url}/api/query"

    async def _ask(self, query: Query, queued: bool) -> Results:
        endpoint = self._endpoint(query)
        words = dict.fromkeys(word for word in re.findall("[a-z0-9]+", query.text.lower()) if terms(word))
        if not words:
            return Results([], endpoint)
        clauses = [f"all:{word}" for word in words][:_MOST_KEYWORDS]
        if query.since:
            clauses.append(f"submittedDate:[{query.since:%Y%m%d}0000 TO 999912312359]")
        params: dict[str, str | int] = {
            "search_query": " AND ".join(clauses),
            "sortBy": "relevance",
            "max_results": query.limit,
        }
        reply = await self._fetcher.get(endpoint, params=params, built_in=True, queued=queued, seconds=15)
        papers = (await asyncio.to_thread(read_feed, reply.body, reply.url)).entries
        if papers and "/api/errors" in papers[0].url:
            raise SourceError(f"arXiv refused the search: {papers[0].text}")
        return Results([paper.article(self.kind, self.name) for paper in papers if paper.text], endpoint)
