"""Chooses what to teach before anything is paid for writing about it."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from datetime import UTC, datetime

from syllabot.agent.lesson.readings import Reading, cut
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.course import Level
from syllabot.domain.lesson import Assignment
from syllabot.domain.links import is_on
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

    readings: list[Reading] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def articles(self) -> int:
        return len({reading.article.id for reading in self.readings})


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
    readings: list[Reading] = []
    for article in {article.id: article for article in articles}.values():
        if is_on(article.url, assignment.muted_sites):
            harvest.skipped["muted"] += 1
        elif found := cut(article):
            readings += found
        else:
            harvest.skipped["too short"] += 1
    by_id = {reading.id: reading for reading in readings}
    planned = [by_id[mark] for mark in assignment.chapter.material if mark in by_id]
    # The reference is indexed under the words that learners use, which its own text often lacks.
    only_reference = all(reading.article.kind is SourceKind.REFERENCE for reading in readings)
    fitting = planned or (
        readings if only_reference else _best_first(_relevant(readings, assignment), assignment)
    )
    harvest.skipped["off topic"] = _count_articles(readings) - _count_articles(fitting)
    taken = set(assignment.seen)
    for reading in fitting:
        if reading.is_in(taken):
            harvest.skipped["already seen"] += 1
        else:
            harvest.readings.append(reading)
            taken |= reading.marks
    if not planned and not only_reference:
        harvest.readings = _varied(harvest.readings)
    return harvest


def _count_articles(readings: Iterable[Reading]) -> int:
    return len({reading.article.id for reading in readings})


def _relevant(readings: Sequence[Reading], assignment: Assignment) -> list[Reading]:
    """The article must be about the interest, and the reading about what sets this chapter apart."""
    chapter, interest = assignment.chapter, subject_terms(assignment.interest)
    articles = {reading.article.id: reading.article for reading in readings}
    subjects = (assignment.interest, *chapter.search_hints)
    on_topic = {key for key, article in articles.items() if is_about(article, subjects)}
    readings = [reading for reading in readings if reading.article.id in on_topic]
    phrases = [subject_terms(p) - interest for p in (chapter.title, *chapter.concepts, *chapter.search_hints)]
    if assignment.recent or not phrases[0]:
        return readings
    titles = {key: frozenset(terms(article.title)) for key, article in articles.items()}
    return [r for r in readings if any(covers(r.keywords | titles[r.article.id], p) for p in phrases)]


def _best_first(readings: Sequence[Reading], assignment: Assignment) -> list[Reading]:
    if not readings:
        return []
    chapter = assignment.chapter
    wanted = " ".join((chapter.title, *chapter.concepts, *chapter.search_hints, assignment.interest))
    index = KeywordIndex([f"{r.article.title}\n{r.heading}\n{r.heading}\n{r.passage.text}" for r in readings])
    matches = index.scores(wanted) + index.scores(" ".join(assignment.missed_concepts)) / 2
    best = float(matches.max()) or 1.0
    places = {key: place for place, key in enumerate(dict.fromkeys(r.article.id for r in readings))}
    scores = [
        (0.5 + match / best) * _suitability(reading, assignment) / (1 + places[reading.article.id] / 25)
        for reading, match in zip(readings, matches, strict=True)
    ]
    return [readings[i] for i in sorted(range(len(readings)), key=lambda i: -scores[i])]


def _suitability(reading: Reading, assignment: Assignment) -> float:
    if assignment.recent:
        published = reading.article.published_at
        days = max((datetime.now(UTC) - published).days, 0) if published else _UNDATED_DAYS
        return float(0.5 ** (days / _NEWS_HALF_LIFE_DAYS)) / (1 + reading.position)
    depth = (assignment.level - Level.FIRST_STEPS) / (Level.EXPERT - Level.FIRST_STEPS)
    first, last = _SUITS[reading.article.kind]
    # An article explains itself in its opening, which a beginner needs most.
    opening = 1 + 0.6 * (1 - depth) / (1 + reading.position)
    return (first + (last - first) * depth) * opening


def _varied(readings: Sequence[Reading]) -> list[Reading]:
    """Each article's best reading comes before any article's second best."""
    turns: Counter[str] = Counter()
    order: list[tuple[int, int]] = []
    for reading in readings:
        order.append((turns[reading.article.id], len(order)))
        turns[reading.article.id] += 1
    return [readings[position] for _, position in sorted(order)]
