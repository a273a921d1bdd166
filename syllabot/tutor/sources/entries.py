"""Which of a feed's entries a learner has had. Lessons and /sources go by the one rule."""

from collections.abc import Sequence, Set

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.sources import Entry
from syllabot.text.chunks import cut
from syllabot.text.fingerprints import Story, with_boilerplate
from syllabot.text.links import arxiv_id, site

LOOKED_AT = 120  # entries, for one lesson


def as_articles(entries: Sequence[tuple[Entry, str]]) -> list[Article]:
    """Each entry comes with its feed's title. Those of one site show what is boilerplate in each other."""
    return with_boilerplate(
        [
            entry.article(
                SourceKind.PAPER if arxiv_id(entry.url) else SourceKind.FEED,
                publisher or site(entry.url),
                private=True,
            )
            for entry, publisher in entries
        ]
    )


def is_new(article: Article, seen: Set[str]) -> bool:
    if chunks := cut(article):
        return not all(chunk.is_in(seen) for chunk in chunks)
    return not Story(article).is_in(seen)


def is_repeat(article: Article, seen: Set[str]) -> bool:
    """Whether it is left out for the sake of another article."""
    return not Story(article).was_had(seen) and not is_new(article, seen)
