"""Which of a feed's entries a learner has had. Lessons and /sources go by the one rule."""

from collections.abc import Sequence, Set

from syllabot.agent.lesson.stretches import cut
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.links import arxiv_id, site
from syllabot.domain.reading import Entry
from syllabot.domain.stories import Story, with_boilerplate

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
    if stretches := cut(article):
        return not all(stretch.is_in(seen) for stretch in stretches)
    return not Story(article).is_in(seen)


def is_repeat(article: Article, seen: Set[str]) -> bool:
    """Whether it is left out for the sake of another article."""
    return not Story(article).was_had(seen) and not is_new(article, seen)
