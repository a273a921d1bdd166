"""Articles, and a source that holds them."""

import asyncio
from dataclasses import dataclass, field

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.courses import Chapter
from syllabot.domain.errors import SourceError
from syllabot.domain.lessons import LessonSpec
from tests.fakes.web_prose import stories

CHAPTER = Chapter(title="Tide tables", concepts=("tables",), search_hints=("tides tables",))


def spec(**changes):
    return LessonSpec(**{"interest": "tides", "chapter": CHAPTER} | changes)


def articles(topic="tides tables", count=5, kind=SourceKind.WEB, **changes):
    return [
        Article(
            **{"title": s.title, "url": f"https://{s.slug}.example/a", "text": s.text, "kind": kind} | changes
        )
        for s in stories(topic, count)
    ]


def long_article(topics, kind=SourceKind.ENCYCLOPEDIA, **changes):
    """A section for each topic."""
    sections = (f"## Section {n}\n\n{stories(topic, 1, seed=n)[0].text}" for n, topic in enumerate(topics, 1))
    return Article(
        title="Tides", url="https://long.example/tides", text="\n\n".join(sections), kind=kind, **changes
    )


@dataclass(eq=False)
class Shelf:
    holds: object  # articles, or a function from the query's text to articles
    name: str = "shelf"
    kind: SourceKind = SourceKind.WEB
    remote: bool = True
    fault: str = ""  # "down" or "hangs"
    queries: list = field(default_factory=list)

    async def search(self, run, query):
        self.queries.append(query)
        if self.fault == "down":
            raise SourceError("it answered 503")
        if self.fault == "hangs":
            await asyncio.Event().wait()
        return list(self.holds(query.text) if callable(self.holds) else self.holds)
