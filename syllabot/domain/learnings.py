"""Learnings, which are lines of advice for writers' prompts.

One never changes: its state follows from its rulings.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from syllabot.domain.record import Record

IN_A_PROMPT = 5
LONGEST = 240  # characters
LIFESPAN, EARLY_LIFESPAN, EARLY_PERIOD = timedelta(90), timedelta(60), timedelta(91)
RECURRENCES = 3
FEWEST_RUNS, FEWEST_CHECKS = 3, 30  # on each side of a comparison of pass rates


class Origin(StrEnum):
    """Where a learning came from."""

    SELF_REVIEW = "self-review"
    CROSS_MODEL = "cross-model"
    HUMAN_FEEDBACK = "human-feedback"
    ONLINE_EXPERT = "online-expert"
    GITHUB_LEARN = "github-learn"
    CHAMPION_BATTLE = "champion-battle"


# People, then a guide that the operator chose, then what a second model saw, then a model's own view.
_AUTHORITY = {Origin.HUMAN_FEEDBACK: 3, Origin.GITHUB_LEARN: 2, Origin.SELF_REVIEW: 0}


class Ruling(StrEnum):
    """A decision on a learning, by the operator or by the daily upkeep."""

    APPROVE = "approve"  # a learner's correction, for everyone
    PROMOTE = "promote"  # never to be archived again
    DECLINE = "decline"  # whichever of those two was proposed
    RESTORE = "restore"
    RETIRE = "retire"


class State(StrEnum):
    """Whether a learning is in use, too old, or taken out of use."""

    ACTIVE = "active"
    ARCHIVED = "archived"
    RETIRED = "retired"


class Insight(NamedTuple):
    """A learning before it is stored."""

    origin: Origin
    text: str


class Event(Record):
    """A ruling, with its date."""

    ruling: Ruling
    on: date
    reason: str = ""


class Learning(Record):
    """One line of advice for one skill."""

    id: int
    skill: str
    origin: Origin
    text: str
    learned_on: date
    learner_id: int | None = None  # whose correction it is
    basis: str = ""  # the diff, address or contest that it came from
    events: tuple[Event, ...] = ()  # oldest first

    def has(self, *rulings: Ruling) -> bool:
        return any(event.ruling in rulings for event in self.events)

    @property
    def shared(self) -> bool:
        return self.learner_id is None or self.has(Ruling.APPROVE)

    def state(self, today: date, installed_on: date) -> State:
        changes = [e for e in self.events if e.ruling in (Ruling.RETIRE, Ruling.RESTORE, Ruling.PROMOTE)]
        if changes and changes[-1].ruling is Ruling.RETIRE:
            return State.RETIRED
        if self.origin is Origin.HUMAN_FEEDBACK or self.has(Ruling.PROMOTE):
            return State.ACTIVE
        early_end = self._active_since + EARLY_LIFESPAN
        end = early_end if early_end <= installed_on + EARLY_PERIOD else self._active_since + LIFESPAN
        return State.ARCHIVED if today >= end else State.ACTIVE

    @property
    def _active_since(self) -> date:
        return max((e.on for e in self.events if e.ruling is Ruling.RESTORE), default=self.learned_on)

    @property
    def rank(self) -> tuple[int, date, int]:
        """A sort key by which the learnings that count most come last."""
        vouched = self.has(Ruling.PROMOTE, Ruling.RESTORE)
        return max(_AUTHORITY.get(self.origin, 1), 2 * vouched), self._active_since, self.id


class PassRate(NamedTuple):
    """How one run's drafts of one skill fared at the verifier."""

    skill: str
    on: date
    learnings: frozenset[int]
    passed: int
    checked: int


def harm_done(learning: Learning, rates: Sequence[PassRate]) -> str | None:
    """Why to retire `learning`, if the runs that used it clearly did worse than those before it."""
    rates = [rate for rate in rates if rate.skill == learning.skill]
    before = [rate for rate in rates if learning.id not in rate.learnings and rate.on <= learning.learned_on]
    after = [rate for rate in rates if learning.id in rate.learnings]
    if any(
        len(side) < FEWEST_RUNS or sum(r.checked for r in side) < FEWEST_CHECKS for side in (before, after)
    ):
        return None
    (old, old_variance), (new, new_variance) = _share(before), _share(after)
    # Three standard errors, because the question is asked again every day.
    if old - new >= max(0.1, 3 * (old_variance + new_variance) ** 0.5):
        return f"the verifier's pass rate fell from {old:.0%} to {new:.0%}"
    return None


def _share(rates: Sequence[PassRate]) -> tuple[float, float]:
    """The share that passed, and its variance. Claims of one run fail together, so runs are the units."""
    checked = sum(rate.checked for rate in rates)
    share = sum(rate.passed for rate in rates) / checked
    between_runs = sum((rate.passed - share * rate.checked) ** 2 for rate in rates) / checked**2
    return share, max(between_runs * len(rates) / (len(rates) - 1), share * (1 - share) / checked)
