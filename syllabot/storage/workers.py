"""The processes that run jobs. Each keeps its row fresh, and removes it when it stops in good order."""

from datetime import datetime

from sqlalchemy import Select, func, select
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


def workers_since(moment: datetime) -> Select[int]:
    """Counts those that have shown a sign of life."""
    return select(func.count()).where(Worker.beat_at > moment)
