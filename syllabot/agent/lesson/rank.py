"""Chooses what to teach before anything is paid for writing about it."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from datetime import UTC, datetime

from syllabot.agent.lesson.stretches import Stretch, cut
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.course import Level
from syllabot.domain.lesson import Assignment
from syllabot.domain.links import is_on
from syllabot.domain.stories import with_boilerplate
from syllabot.domain.text import KeywordIndex, terms

# How well each kind of source suits a first chapter, and a last one.
_SUITS = {
    SourceKind.DOCUMENT: (1.5, 1.5),
    SourceKind.ENCYCLOPEDIA: (1.3, 0.8),
    SourceKind.WEB: (1.1, 1.0),
    SourceKind.FEED: (0.9, 1.0),
    SourceKind.REFERENCE: (0.9, 1.1),
    SourceKind.PAPER: (0.4, 1.5),
}
_NEWS_HALF_LIFE_DAYS = 7
_UNDATED_DAYS = 30
# Words of a course's scaffolding, which say nothing about its subject.
_SCAFFOLDING = frozenset(
    terms(
        "introduction intro overview basics fundamentals understanding getting started beginner guide "
        "tutorial explained advanced topics concepts key learn want course chapter part new latest news"
    )
)


@dataclass
class Harvest:
    """What is worth teaching, best first, and why the rest is not."""

    stretches: list[Stretch] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def articles(self) -> int:
        return len({stretch.article.id for stretch in self.stretches})


def subject_terms(phrase: str) -> frozenset[str]:
    return frozenset(terms(phrase)) - _SCAFFOLDING


def covers(keywords: Set[str], wanted: Set[str]) -> bool:
    """Both of two words, or most of more."""
    return bool(wanted) and len(wanted & keywords) >= 0.6 * len(wanted)


def is_about(article: Article, phrases: Iterable[str]) -> bool:
    """A passing mention in a long article does not count."""
    counts = Counter(terms(article.text))
    keywords = {term for term, count in counts.items() if count * 8000 >= len(article.text)}
    keywords.update(terms(f"{article.title} {article.publisher}"))
    return any(covers(keywords, subject_terms(phrase)) for phrase in phrases)


def rank(articles: Sequence[Article], assignment: Assignment) -> Harvest:
    """`articles` come in the order in which their sources rank them."""
    harvest = Harvest()
    stretches: list[Stretch] = []
    for article in with_boilerplate([*{article.id: article for article in articles}.values()]):
        if is_on(article.url, assignment.muted_sites):
            harvest.skipped["muted"] += 1
        elif found := cut(article):
            stretches += found
        else:
            harvest.skipped["too short"] += 1
    by_id = {stretch.id: stretch for stretch in stretches}
    planned = [by_id[mark] for mark in assignment.chapter.material if mark in by_id]
    # The reference is indexed under the words that learners use, which its own text often lacks.
    only_reference = all(stretch.article.kind is SourceKind.REFERENCE for stretch in stretches)
    fitting = planned or (
        stretches if only_reference else _best_first(_relevant(stretches, assignment), assignment)
    )
    harvest.skipped["off topic"] = _count_articles(stretches) - _count_articles(fitting)
    taken = set(assignment.seen)
    for stretch in fitting:
        if stretch.is_in(taken):
            harvest.skipped["already seen"] += 1
        else:
            harvest.stretches.append(stretch)
            taken |= stretch.marks
    if not planned and not only_reference:
        harvest.stretches = _varied(harvest.stretches)
    return harvest


def _count_articles(stretches: Iterable[Stretch]) -> int:
    return len({stretch.article.id for stretch in stretches})


def _relevant(stretches: Sequence[Stretch], assignment: Assignment) -> list[Stretch]:
    """The article must be about the interest, and the stretch about what sets this chapter apart."""
    chapter, interest = assignment.chapter, subject_terms(assignment.interest)
    if assignment.follows_own_feeds:
        return list(stretches)
    articles = {stretch.article.id: stretch.article for stretch in stretches}
    subjects = (assignment.interest, *chapter.search_hints)
    on_topic = {key for key, article in articles.items() if is_about(article, subjects)}
    stretches = [stretch for stretch in stretches if stretch.article.id in on_topic]
    phrases = [subject_terms(p) - interest for p in (chapter.title, *chapter.concepts, *chapter.search_hints)]
    if assignment.recent or not phrases[0]:
        return stretches
    titles = {key: frozenset(terms(article.title)) for key, article in articles.items()}
    return [s for s in stretches if any(covers(s.keywords | titles[s.article.id], p) for p in phrases)]


def _best_first(stretches: Sequence[Stretch], assignment: Assignment) -> list[Stretch]:
    if not stretches:
        return []
    chapter = assignment.chapter
    wanted = " ".join((chapter.title, *chapter.concepts, *chapter.search_hints, assignment.interest))
    index = KeywordIndex(
        [f"{s.article.title}\n{s.heading}\n{s.heading}\n{s.passage.text}" for s in stretches]
    )
    matches = index.scores(wanted) + index.scores(" ".join(assignment.missed_concepts)) / 2
    best = float(matches.max()) or 1.0
    places = {key: place for place, key in enumerate(dict.fromkeys(s.article.id for s in stretches))}
    scores = [
        (0.5 + match / best) * _suitability(stretch, assignment) / (1 + places[stretch.article.id] / 25)
        for stretch, match in zip(stretches, matches, strict=True)
    ]
    return [stretches[i] for i in sorted(range(len(stretches)), key=lambda i: -scores[i])]


def _suitability(stretch: Stretch, assignment: Assignment) -> float:
    if assignment.recent:
        published = stretch.article.published_at
        days = max((datetime.now(UTC) - published).days, 0) if published else _UNDATED_DAYS
        return float(0.5 ** (days / _NEWS_HALF_LIFE_DAYS)) / (1 + stretch.position)
    depth = (assignment.level - Level.FIRST_STEPS) / (Level.EXPERT - Level.FIRST_STEPS)
    first, last = _SUITS[stretch.article.kind]
    # An article explains itself in its opening, which a beginner needs most.
    opening = 1 + 0.6 * (1 - depth) / (1 + stretch.position)
    return (first + (last - first) * depth) * opening


def _varied(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Each article's best stretch comes before any article's second best."""
    turns: Counter[str] = Counter()
    order: list[tuple[int, int]] = []
    for stretch in stretches:
        order.append((turns[stretch.article.id], len(order)))
        turns[stretch.article.id] += 1
    return [stretches[position] for _, position in sorted(order)]
