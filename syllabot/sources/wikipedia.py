import asyncio
import re
from contextlib import suppress
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.errors import SourceError
from syllabot.domain.genuine import SHORTEST_TEXT
from syllabot.sources.service import KeylessService
from syllabot.sources.source import Query

_MOST_EXTRACTS = 20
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
        # A Korean learner's query may well be in English, which the Korean edition would not match.
        own_edition = not query.text.isascii() and re.fullmatch("[a-z]{2,3}", query.language)
        return self._url.replace("{language}", query.language if own_edition else "en") + "/w/api.php"

    async def _ask(self, endpoint: str, query: Query) -> list[Article]:
        # Quotes, colons, wildcards and capital AND or NOT would be read as search operators.
        words = " ".join(re.findall(r"\w[\w+#']*", query.text.lower()))[:300]
        if not words:
            return []
        # Only one page a request comes whole, so the best match is asked for beside the introductions.
        whole = asyncio.create_task(self._best_page(endpoint, words))
        try:
            found = await self._pages(endpoint, words, gsrlimit=min(query.limit, _MOST_EXTRACTS), exintro=1)
            fuller = {article.url: article for article in await whole}
        finally:
            whole.cancel()
        return [fuller.get(article.url, article) for article in found][: query.limit]

    async def _best_page(self, endpoint: str, words: str) -> list[Article]:
        pace = self._fetcher.pace(endpoint)
        if pace is None or pace.spare > 0.5:
            with suppress(SourceError):
                return await self._pages(endpoint, words, gsrlimit=1)
        return []

    async def _pages(self, endpoint: str, words: str, **extent: int) -> list[Article]:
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
        reply = await self._fetcher.get(endpoint, params=params, trusting=endpoint, seconds=10)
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


def _prose(extract: str) -> str:
    def inline(block: re.Match[str]) -> str:
        formula = _TEX.search(block[0])
        return f" {formula[1]} " if formula else block[0]

    body = _INDENTED.sub(inline, _APPENDIX.split(extract)[0])
    body = _RUN_TOGETHER.sub("\n", body)
    return "\n\n".join(" ".join(line.split()) for line in body.splitlines() if line.strip())
