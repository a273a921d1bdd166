import hashlib
from bisect import bisect_right
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from syllabot.domain.record import Record


class SourceKind(StrEnum):
    WEB = "web"
    ENCYCLOPEDIA = "encyclopedia"
    PAPER = "paper"
    FEED = "feed"
    DOCUMENT = "document"
    REFERENCE = "reference"


class Article(Record):
    """Text from a real source. Quotes are always verbatim stretches of `text`."""

    title: str
    url: str
    text: str
    kind: SourceKind
    publisher: str = ""  # shown beside the title: "Wikipedia", a site or a file name
    published_at: datetime | None = None
    private: bool = False  # a learner's own, which nobody else may ever see
    page_starts: tuple[int, ...] = ()  # offsets into `text`, for a PDF
    first_page: int = 1  # the page on which `text` begins

    @cached_property
    def id(self) -> str:
        """Names the content, so the same text under another address is the same article."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:24]

    def excerpt(self, start: int, end: int) -> "Article":
        """The article cut down to `text[start:end]`, with its page numbers still right."""
        later_pages = [offset - start for offset in self.page_starts if start < offset < end]
        return Article(
            **self.model_dump(exclude={"text", "page_starts", "first_page"}),
            text=self.text[start:end],
            page_starts=(0, *later_pages) if self.page_starts else (),
            first_page=self._page_at(start) or 1,
        )

    def _page_at(self, offset: int) -> int | None:
        pages_begun = bisect_right(self.page_starts, offset)
        return self.first_page + pages_begun - 1 if pages_begun else None

    def cite(self, quote: str) -> "Citation":
        return Citation(
            article_id=self.id,
            title=self.title,
            url=self.url,
            publisher=self.publisher,
            quote=quote,
            page=self._page_at(self.text.find(quote)),
        )


class Citation(Record):
    """The receipt for a claim, a quiz or a sentence of an answer."""

    article_id: str
    title: str
    url: str
    publisher: str = ""
    quote: str
    page: int | None = None
