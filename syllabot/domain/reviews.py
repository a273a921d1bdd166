"""How well a learner remembers a skill, by FSRS, and which due reviews to ask first."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

import fsrs
from more_itertools import interleave_longest

RETENTION = 0.9
_LEVEL_STABILITIES = (1, 5, 21, 90)  # days
HIGHEST_LEVEL = len(_LEVEL_STABILITIES)
_FADED_BELOW = (0.7, 0.8)  # each of these chances of recall costs a level
_KEPT_AFTER = timedelta(days=2)  # FSRS's first interval
_SHORTEST_DELAY = timedelta(hours=4)  # so that a repeat just across midnight is still a repeat

# Lessons come once a day, so there are no steps of minutes. Without fuzz, a replay gives the same dates.
_SCHEDULER = fsrs.Scheduler(
    desired_retention=RETENTION, learning_steps=(), relearning_steps=(), enable_fuzzing=False
)


class Aid(StrEnum):
    """How much help an answer had. The names are stored."""

    NONE = "none"
    HINTED = "hinted"  # a hint, the tutor's help, a further try, or their own marking
    TOLD = "told"  # the answer was given away


_RATINGS = {Aid.NONE: fsrs.Rating.Good, Aid.HINTED: fsrs.Rating.Hard, Aid.TOLD: fsrs.Rating.Again}


class Rung(IntEnum):
    """How much a skill's next review demands. The names are stored."""

    RECOGNISE = 0
    RECALL = 1
    APPLY = 2


class Memory(NamedTuple):
    stability: float
    difficulty: float
    reviewed_on: date  # dates are local, so that 08:05 and the next day's 08:00 are a day apart
    reviewed_at: datetime
    due_on: date
    missed: bool
    rung: Rung
    met_on: date | None  # since when every answer has been right and unaided

    @property
    def is_kept(self) -> bool:
        """Whether it was met unaided, and again days later."""
        return self.met_on is not None and self.reviewed_on - self.met_on >= _KEPT_AFTER

    def is_fresh(self, at: datetime, day: date) -> bool:
        """Whether it was reviewed too recently for another attempt to show anything about recall."""
        return day <= self.reviewed_on or at - self.reviewed_at < _SHORTEST_DELAY

    def recall(self, day: date) -> float:
        return _recall(self.stability, day - self.reviewed_on)

    def level(self, day: date) -> int:
        """The level of mastery. It rises with recall after longer delays, and falls with a miss or neglect."""
        if self.missed:
            return 0
        earned, recall = bisect_right(_LEVEL_STABILITIES, self.stability), self.recall(day)
        faded = len(_FADED_BELOW) - bisect_right(_FADED_BELOW, recall)
        # What will probably be recalled must not look the same as a miss.
        return max(earned - faded, min(earned, 1) if recall >= _FADED_BELOW[0] else 0)


def remembered(before: Memory | None, correct: bool, at: datetime, day: date, aid: Aid = Aid.NONE) -> Memory:
    """A skill climbs a rung with an unaided answer after a delay, stays with a hinted one, and drops with a miss."""
    rung, met_on, climb = (before.rung, before.met_on, 1) if before else (Rung.RECOGNISE, None, 1)
    if before and before.is_fresh(at, day):
        at, day, climb = before.reviewed_at, before.reviewed_on, 0
    rating = _RATINGS[aid] if correct else fsrs.Rating.Again
    card = _card(before) if before else fsrs.Card(card_id=0, due=_midnight(day))
    card, _ = _SCHEDULER.review_card(card, rating, _midnight(day))
    assert card.stability and card.difficulty
    unaided, missed = rating is fsrs.Rating.Good, rating is fsrs.Rating.Again
    rung = Rung(min(max(rung + climb * unaided - missed, Rung.RECOGNISE), Rung.APPLY))
    met_on = (met_on or day) if unaided else None
    return Memory(card.stability, card.difficulty, day, at, card.due.date(), missed, rung, met_on)


class ReviewCandidate(NamedTuple):
    skill_id: int
    topic_id: int | None
    memory: Memory


def choose_reviews(candidates: Sequence[ReviewCandidate], places: int, day: date) -> list[ReviewCandidate]:
    """Pick the reviews to ask. Topics take turns, with misses first and then the likeliest to be recalled.

    When there is a backlog, that order saves the most memories and keeps a return encouraging. The last
    place goes to the skill that has waited longest, so that none waits for ever.
    """
    queues: defaultdict[int | None, list[ReviewCandidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda c: (not c.memory.missed, -c.memory.recall(day))):
        queues[candidate.topic_id].append(candidate)
    in_turn = list(interleave_longest(*queues.values()))
    if len(in_turn) <= places or places <= 1:
        return in_turn[: max(places, 0)]
    return [*in_turn[: places - 1], min(in_turn[places - 1 :], key=lambda c: c.memory.due_on)]


@lru_cache(maxsize=8192)  # skills with the same history have the same stability, and there are thousands
def _recall(stability: float, elapsed: timedelta) -> float:
    then = _midnight(date(2000, 1, 1))
    card = fsrs.Card(card_id=0, state=fsrs.State.Review, stability=stability, due=then, last_review=then)
    return _SCHEDULER.get_card_retrievability(card, then + elapsed)


def _card(memory: Memory) -> fsrs.Card:
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review,
        stability=memory.stability,
        difficulty=memory.difficulty,
        due=_midnight(memory.due_on),
        last_review=_midnight(memory.reviewed_on),
    )


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
