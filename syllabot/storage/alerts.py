"""When each alert was last raised, so that the owners are told once."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, upsert


class Alert(Table):
    __tablename__ = "alerts"

    subject: Mapped[str] = mapped_column(primary_key=True)
    raised_at: Mapped[datetime]


async def raise_once(session: AsyncSession, subject: str, now: datetime, quiet_since: datetime) -> bool:
    """Record an alert. False if it was raised after `quiet_since`, or if another worker wins the race."""
    raising = (
        upsert(session, Alert)
        .values(subject=subject, raised_at=now)
        .on_conflict_do_update(
            index_elements=[Alert.subject], set_={"raised_at": now}, where=Alert.raised_at <= quiet_since
        )
    )
    return await session.scalar(raising.returning(Alert.subject)) is not None


async def clear_alert(session: AsyncSession, subject: str) -> None:
    await session.execute(delete(Alert).where(Alert.subject == subject))


async def raised_among(session: AsyncSession, subjects: Collection[str]) -> list[str]:
    raised = select(Alert.subject).where(Alert.subject.in_(subjects)).order_by(Alert.subject)
    return list(await session.scalars(raised))
