"""The processes that run jobs. Each keeps its row fresh, and removes it when it stops in good order."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Select, delete, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, upsert


class Worker(Table):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    beat_at: Mapped[datetime]


async def beat(session: AsyncSession, worker_id: str, now: datetime) -> None:
    fresh = upsert(session, Worker).values(id=worker_id, beat_at=now)
    await session.execute(fresh.on_conflict_do_update(index_elements=[Worker.id], set_={"beat_at": now}))


async def last_beats(session: AsyncSession, *, but: str) -> dict[str, datetime]:
    """When each of the other workers last wrote its row."""
    return {row.id: row.beat_at for row in await session.scalars(select(Worker).where(Worker.id != but))}


async def remove_workers(session: AsyncSession, worker_ids: Collection[str]) -> None:
    await session.execute(delete(Worker).where(Worker.id.in_(worker_ids)))


def workers_since(moment: datetime) -> Select[int]:
    """A query that counts the workers with a heartbeat after `moment`."""
    return select(func.count()).where(Worker.beat_at > moment)
