"""Telling live workers from dead ones, and adopting the jobs of the dead."""

import time
from dataclasses import dataclass
from datetime import datetime

from syllabot.scheduler.workflows import Workflows
from syllabot.storage.workers import beat, last_beats, remove_workers
from syllabot.tutor.context import Tutor


@dataclass(frozen=True)
class _Sighting:
    beat_at: datetime
    first_seen: float


class Heartbeat:
    """A worker is dead when this one has watched its row stand still for the whole timeout.

    So neither a clock that is off nor an outage of the database makes a live worker look dead.
    """

    def __init__(self, workflows: Workflows, worker_id: str, timeout: float) -> None:
        self._workflows, self._worker_id, self._timeout = workflows, worker_id, timeout
        self._sightings: dict[str, _Sighting] = {}
        self._last_look = time.monotonic()

    async def beat(self, tutor: Tutor) -> None:
        async with tutor.db.write() as session:
            await beat(session, self._worker_id, tutor.now())

    async def adopt_orphans(self, tutor: Tutor) -> None:
        # In this order, because a worker writes its row before it takes a job.
        busy = await self._workflows.busy_workers()
        async with tutor.db.read() as session:
            beats = await last_beats(session, but=self._worker_id)
        dead = self._standing_still(beats)
        alive = beats.keys() - dead | {self._worker_id}
        if orphaned := busy - alive:
            await self._workflows.adopt(orphaned)
        if dead:
            async with tutor.db.write() as session:
                await remove_workers(session, dead)

    async def sign_off(self, tutor: Tutor) -> None:
        """Remove this worker's row, so that others adopt its jobs at once."""
        async with tutor.db.write() as session:
            await remove_workers(session, [self._worker_id])

    def _standing_still(self, beats: dict[str, datetime]) -> set[str]:
        now = time.monotonic()
        earlier = self._sightings if now - self._last_look < self._timeout / 2 else {}
        self._last_look, self._sightings = now, {}
        for name, beat_at in beats.items():
            seen = earlier.get(name)
            unchanged = seen if seen and seen.beat_at == beat_at else None
            self._sightings[name] = unchanged or _Sighting(beat_at, now)
        return {name for name, seen in self._sightings.items() if now - seen.first_seen >= self._timeout}
