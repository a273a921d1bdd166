"""Choosing among learnings that make the same point."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from syllabot.domain.learnings import IN_A_PROMPT, RECURRENCES, Learning
from syllabot.text.sentences import terms


def for_prompt(active: Iterable[Learning]) -> list[Learning]:
    """One skill's few that count most, with no point made twice. A learner's own come first."""
    chosen: list[Learning] = []
    for learning in sorted(active, key=lambda learning: (not learning.shared, learning.rank), reverse=True):
        if len(chosen) < IN_A_PROMPT and not any(_alike(learning, other) for other in chosen):
            chosen.append(learning)
    return chosen


def recurring(archived: Sequence[Learning], settled: Sequence[Learning]) -> list[Learning]:
    """The latest wording of each point that keeps being learned, unless the operator has ruled on it."""
    proposed: list[Learning] = []
    for learning in sorted(archived, key=lambda learning: -learning.id):
        known = any(_alike(learning, other) for other in (*settled, *proposed))
        if not known and sum(_alike(learning, other) for other in archived) >= RECURRENCES:
            proposed.append(learning)
    return proposed


def _alike(one: Learning, other: Learning) -> bool:
    ours, theirs = _keywords(one.text), _keywords(other.text)
    return one.skill == other.skill and 2 * len(ours & theirs) > len(ours | theirs)


@lru_cache(maxsize=1024)
def _keywords(text: str) -> frozenset[str]:
    return frozenset(terms(text))
