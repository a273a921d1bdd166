"""Telling live workers from dead ones, and adopting the jobs of the dead."""

import time
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

from syllabot.scheduler.workflows import Workflows
from syllabot.storage.workers import Worker, beat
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
            workers = list(await session.scalars(select(Worker).where(Worker.id != self._worker_id)))
        dead = self._standing_still(workers)
        alive = {worker.id for worker in workers} - dead | {self._worker_id}
        if orphaned := busy - alive:
            await self._workflows.adopt(orphaned)
        if dead:
            async with tutor.db.write() as session:
                await session.execute(delete(Worker).where(Worker.id.in_(dead)))

    async def sign_off(self, tutor: Tutor) -> None:
        """Without its row, a worker's jobs are adopted at once."""
        async with tutor.db.write() as session:
            await session.execute(delete(Worker).where(Worker.id == self._worker_id))

    def _standing_still(self, workers: list[Worker]) -> set[str]:
        now = time.monotonic()
        earlier = self._sightings if now - self._last_look < self._timeout / 2 else {}
        self._last_look, self._sightings = now, {}
        for worker in workers:
            seen = earlier.get(worker.id)
            unchanged = seen if seen and seen.beat_at == worker.beat_at else None
            self._sightings[worker.id] = unchanged or _Sighting(worker.beat_at, now)
        return {name for name, seen in self._sightings.items() if now - seen.first_seen >= self._timeout}
