"""What every use case works with."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Protocol, TypeVar, cast
from weakref import WeakValueDictionary

from syllabot.agent.models import Models
from syllabot.models.call_queue import in_background
from syllabot.settings import Settings
from syllabot.sources.catalog import Catalog
from syllabot.storage.database import Database
from syllabot.storage.usage import UsageWriter
from syllabot.tutor.library import Library
from syllabot.tutor.stopping import OpenRuns

Part = TypeVar("Part")


@dataclass(frozen=True)
class Job:
    """Work on one stored subject that has to survive a restart.

    A finished step never runs again. The one in flight does, so each step must be safe to repeat.
    """

    name: str
    steps: tuple[Callable[["Tutor", int], Awaitable[None]], ...]
    in_background: bool = False  # it takes no lesson's place, in a worker or on a model that has few

    async def take_step(self, position: int, tutor: "Tutor", subject: int) -> None:
        """Call it in a task of the job's own."""
        in_background.set(self.in_background)
        await self.steps[position](tutor, subject)


@dataclass(frozen=True)
class PeriodicTask:
    """Quick, periodic work that any worker may do, several at once included. Slow work starts a `Job`."""

    work: Callable[["Tutor"], Awaitable[None]]
    every: timedelta


class Runner(Protocol):
    async def start(self, job: Job, subject: int, *, attempt: int = 0, urgent: bool = False) -> None:
        """Begin `job`, once per subject and attempt. An `urgent` one has a person waiting for it."""


class Advice(Protocol):
    """A learning, as far as prompts need to know it."""

    @property
    def id(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def shared(self) -> bool: ...


class LearningSource(Protocol):
    """Where prompts get their learnings, so that the core need not import self-improvement."""

    async def __call__(
        self, db: Database, today: date, skills: Sequence[str], learner_id: int | None
    ) -> Mapping[str, Sequence[Advice]]: ...


@dataclass
class Tutor:
    settings: Settings
    db: Database
    models: Models
    catalog: Catalog
    now: Callable[[], datetime]
    learnings: LearningSource
    library: Library = field(init=False)
    jobs: Runner = field(init=False)
    open_runs: OpenRuns = field(default_factory=OpenRuns)
    _parts: dict[object, object] = field(default_factory=dict)
    _locks: WeakValueDictionary[Hashable, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    @cached_property
    def usage_writer(self) -> UsageWriter:
        return UsageWriter(self.db)

    def once(self, make: Callable[["Tutor"], Part]) -> Part:
        """The one object that `make` gives for this tutor, for features that the core does not know."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return cast(Part, self._parts[make])

    def one_at_a_time(self, subject: Hashable) -> asyncio.Lock:
        """Lets work that many learners want be done once in this process, and found by the rest."""
        return self._locks.setdefault(subject, asyncio.Lock())
