"""How many searched questions each learner has had on each of their own dates."""

from datetime import date

from sqlalchemy import exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, part_of, upsert


class Quota(Table):
    __tablename__ = "quotas"

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    local_date: Mapped[date] = mapped_column(primary_key=True)
    used: Mapped[int]


async def take(session: AsyncSession, learner_id: int, day: date, limit: int) -> bool:
    """Count one question, unless the limit is reached.

    One statement both checks and counts, so questions that arrive together cannot pass the limit.
    """
    taking = (
        upsert(session, Quota)
        .values(learner_id=learner_id, local_date=day, used=1)
        .on_conflict_do_update(
            index_elements=["learner_id", "local_date"],
            set_={"used": Quota.used + 1},
            where=Quota.used < limit,
        )
    )
    return limit > 0 and await session.scalar(taking.returning(Quota.used)) is not None


async def start_at(session: AsyncSession, learner_id: int, day: date, used: int) -> None:
    """Open the count of a learner who has none on any date."""
    if not await session.scalar(select(exists().where(Quota.learner_id == learner_id))):
        opening = upsert(session, Quota).values(learner_id=learner_id, local_date=day, used=used)
        await session.execute(opening.on_conflict_do_nothing())


async def give_back(session: AsyncSession, learner_id: int, day: date) -> None:
    taken = (Quota.learner_id == learner_id, Quota.local_date == day, Quota.used > 0)
    await session.execute(update(Quota).where(*taken).values(used=Quota.used - 1))
