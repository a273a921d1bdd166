"""Articles, which are the texts that lessons and answers are made from, and citations of them."""

import hashlib
from bisect import bisect_right
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from pydantic import Field

from syllabot.domain.record import Record


class SourceKind(StrEnum):
    WEB = "web"
    ENCYCLOPEDIA = "encyclopedia"
    PAPER = "paper"
    FEED = "feed"
    DOCUMENT = "document"
    REFERENCE = "reference"


class Article(Record):
    """Text from a real source. Quotes are always verbatim parts of `text`."""

    title: str
    url: str
    text: str
    kind: SourceKind
    publisher: str = ""  # shown beside the title: "Wikipedia", a site or a file name
    published_at: datetime | None = None
    private: bool = False  # added by a learner, so nobody else may ever see it
    page_starts: tuple[int, ...] = ()  # offsets into `text`, for a PDF
    # Paragraphs that its site puts around other posts too. They are found by comparing, and never stored.
    boilerplate: frozenset[str] = Field(frozenset(), exclude=True)

    @cached_property
    def id(self) -> str:
        """A hash of the text, so the same text under another address is the same article."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:24]

    def cite(self, quote: str) -> "Citation":
        page = bisect_right(self.page_starts, self.text.find(quote)) or None
        return Citation(
            article_id=self.id,
            title=self.title,
            url=self.url,
            publisher=self.publisher,
            quote=quote,
            page=page,
        )


class Citation(Record):
    """The quotation, and its source, that supports a claim, an exercise or a sentence of an answer."""

    article_id: str
    title: str
    url: str
    publisher: str = ""
    quote: str
    page: int | None = None
