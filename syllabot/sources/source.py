"""What every source of articles offers: a search."""

from datetime import date
from typing import Protocol, runtime_checkable

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.record import Record
from syllabot.run import Run


class Query(Record):
    text: str
    language: str = "en"
    since: date | None = None
    until: date | None = None  # the last day, for a source that would otherwise give only the newest
    interests: tuple[str, ...] = ()  # what the text may take for granted; never given to a remote source
    limit: int = 8


class Source(Protocol):
    name: str
    kind: SourceKind
    remote: bool  # a query leaves this machine

    async def search(self, run: Run, query: Query) -> list[Article]:
        """Articles with their text, best first, traced as a step of `run`.

        Raises `SourceError`, or `OverBudget` for a paid search.
        """


@runtime_checkable
class QueuedSource(Protocol):
    """A source whose rate limit can be waited out."""

    async def search_in_turn(self, run: Run, query: Query) -> list[Article]:
        """As `Source.search`, for work that can wait minutes for its turn. It keeps deadlines of its own."""
