"""Searching Wikipedia, in the edition that fits the query's language."""

import asyncio
import re
from contextlib import suppress
from urllib.parse import quote

import regex  # type: ignore[import-untyped]
from pydantic import BaseModel, Field, ValidationError

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.errors import SourceError
from syllabot.sources.service import KeylessService, Results
from syllabot.sources.source import Query
from syllabot.text.block_pages import SHORTEST_TEXT
from syllabot.text.languages import likely_languages
from syllabot.text.sentences import terms

_MOST_EXTRACTS = 20
_EDITION_OF = {"nb": "no", "fil": "tl", "yue": "zh-yue", "gsw": "als", "bho": "bh"}
# Unlike the standard library's, this `\w` keeps the vowel signs of Hindi, Thai and Tamil in their words.
_WORD = regex.compile(r"\w[\w+#']*")
_GOOD_MATCH = 0.75
_INTRODUCTION = 2000  # characters; further down, any edition quotes the titles of English books
_APPENDIX = re.compile(
    r"^== (See also|Notes|References|Further reading|External links|같이 보기|각주|외부 링크) ==$",
    re.MULTILINE,
)
# A formula comes as one indented line for each symbol, and then its TeX.
_INDENTED = re.compile(r"\n(?:  .*\n\n?)++ ?")
# The service drops the break after a paragraph that ends in a footnote.
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{3}\.)(?=[A-Z][a-z]* )")
_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}")


class _Page(BaseModel):
    title: str
    extract: str = ""
    index: int = 0
    fullurl: str = ""
    pageprops: dict[str, str] = Field(default_factory=dict)


class _Results(BaseModel):
    pages: dict[str, _Page] = Field(default_factory=dict)


class _Failure(BaseModel):
    code: str


class _Reply(BaseModel):
    query: _Results = _Results()
    error: _Failure | None = None


class Wikipedia(KeylessService):
    name = "Wikipedia"
    kind = SourceKind.ENCYCLOPEDIA

    def _endpoint(self, query: Query) -> str:
        return self._endpoints(query)[0]

    def _endpoints(self, query: Query) -> list[str]:
        editions = (_EDITION_OF.get(code, code) for code in likely_languages(query.text, query.language))
        addresses = (self._url.replace("{language}", edition) for edition in editions)
        return [f"{address}/w/api.php" for address in dict.fromkeys(addresses)]

    async def _ask(self, query: Query, queued: bool) -> Results:
        """From the first edition with a page that holds the query's words, or else the one that comes closest."""
        # Quotes, colons, wildcards and capital AND or NOT would be read as search operators.
        words = " ".join(_WORD.findall(query.text.lower()))[:300]
        if not words:
            return Results([], self._endpoint(query))
        tried, failure = [], None
        for endpoint in self._endpoints(query):
            try:
                results = await self._ask_edition(endpoint, words, query.limit, queued)
            except SourceError as error:
                failure = error
                continue
            if (match := _match(words, results.articles)) >= _GOOD_MATCH:
                return results._replace(thin=results.thin or failure is not None)
            tried.append((match, results))
        if failure:
            raise failure
        return max(tried, key=lambda pair: (pair[0], bool(pair[1].articles)))[1]

    async def _ask_edition(self, endpoint: str, words: str, limit: int, queued: bool) -> Results:
        # Only one page a request comes whole, so the best match is asked for beside the introductions.
        whole = asyncio.create_task(self._best_page(endpoint, words))
        try:
            found = await self._pages(endpoint, words, queued, gsrlimit=min(limit, _MOST_EXTRACTS), exintro=1)
            best = await whole
        finally:
            whole.cancel()
        fuller = {article.url: article for article in best or ()}
        return Results([fuller.get(one.url, one) for one in found][:limit], endpoint, thin=best is None)

    async def _best_page(self, endpoint: str, words: str) -> list[Article] | None:
        """None if it fails, or if the limit has no room for it."""
        limit = self._fetcher.rate_limit(endpoint)
        if limit is None or limit.spare > 0.5:
            with suppress(SourceError):
                return await self._pages(endpoint, words, False, gsrlimit=1)
        return None

    async def _pages(self, endpoint: str, words: str, queued: bool, **extent: int) -> list[Article]:
        params: dict[str, str | int] = {
            "action": "query",
            "format": "json",
            "generator": "search",
            "gsrsearch": words,
            "prop": "extracts|info|pageprops",
            "explaintext": 1,
            "inprop": "url",
            "ppprop": "disambiguation",
            **extent,
        }
        reply = await self._fetcher.get(endpoint, params=params, built_in=True, queued=queued, seconds=10)
        return await asyncio.to_thread(self._articles, reply.body, endpoint.removesuffix("/w/api.php"))

    def _articles(self, body: bytes, edition: str) -> list[Article]:
        try:
            reply = _Reply.model_validate_json(body)
        except ValidationError:
            raise SourceError("Wikipedia's reply could not be read.") from None
        if reply.error:
            raise SourceError(f"Wikipedia refused the search ({reply.error.code}).")
        return [
            Article(
                title=page.title,
                url=page.fullurl or f"{edition}/wiki/{quote(page.title.replace(' ', '_'), safe='()')}",
                text=text,
                kind=self.kind,
                publisher=self.name,
            )
            for page in sorted(reply.query.pages.values(), key=lambda page: page.index)
            if "disambiguation" not in page.pageprops and len(text := _prose(page.extract)) >= SHORTEST_TEXT
        ]


def _match(words: str, articles: list[Article]) -> float:
    """The largest share of the keywords that one article opens with."""
    wanted = set(terms(words))
    openings = (terms(f"{article.title} {article.text[:_INTRODUCTION]}") for article in articles)
    return max((len(wanted.intersection(opening)) / (len(wanted) or 1) for opening in openings), default=0)


def _prose(extract: str) -> str:
    def inline(block: re.Match[str]) -> str:
        formula = _TEX.search(block[0])
        return f" {formula[1]} " if formula else block[0]

    body = _INDENTED.sub(inline, _APPENDIX.split(extract)[0])
    body = _RUN_TOGETHER.sub("\n", body)
    return "\n\n".join(" ".join(line.split()) for line in body.splitlines() if line.strip())
