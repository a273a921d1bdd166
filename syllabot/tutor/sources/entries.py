"""Feed entries as articles, and whether a learner has had them. Lessons and /sources share this rule."""

from collections.abc import Sequence, Set

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.sources import Entry
from syllabot.text.chunks import cut
from syllabot.text.fingerprints import Story, with_boilerplate
from syllabot.text.links import arxiv_id, site

ENTRIES_PER_LESSON = 120  # how many are considered


def as_articles(entries: Sequence[tuple[Entry, str]]) -> list[Article]:
    """Turn entries, each with its feed's title, into articles.

    Those of one site are compared to find their boilerplate.
    """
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
    """Whether any of the article is missing from the fingerprints in `seen`."""
    if chunks := cut(article):
        return not all(chunk.is_in(seen) for chunk in chunks)
    return not Story(article).is_in(seen)


def is_repeat(article: Article, seen: Set[str]) -> bool:
    """Whether the article is left out because the learner has had the same story from another."""
    return not Story(article).was_had(seen) and not is_new(article, seen)
