"""Choosing learnings: those that go into a prompt, and those that recur enough to be proposed."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from syllabot.domain.learnings import IN_A_PROMPT, LIFESPAN, RECURRENCES, Learning, State
from syllabot.storage.champions import installed_on
from syllabot.storage.database import Database
from syllabot.storage.learnings import candidates_for
from syllabot.text.sentences import terms


async def active_learnings(
    db: Database, today: date, skills: Sequence[str], learner_id: int | None
) -> dict[str, list[Learning]]:
    """The learnings that go into each skill's prompt today. This is the tutor's `LearningSource`."""
    async with db.read() as session:
        candidates = await candidates_for(session, learner_id, today - LIFESPAN)
        installed = await installed_on(session, today) if candidates else today
    active = [learning for learning in candidates if learning.state(today, installed) is State.ACTIVE]
    return {skill: for_prompt(found for found in active if found.skill == skill) for skill in skills}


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
