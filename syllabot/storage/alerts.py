from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table, upsert


class Alert(Table):
    __tablename__ = "alerts"

    subject: Mapped[str] = mapped_column(primary_key=True)
    raised_at: Mapped[datetime]


async def raise_once(session: AsyncSession, subject: str, now: datetime, quiet_since: datetime) -> bool:
    """False if it has been raised after `quiet_since`. Of several workers that try at once, one gets True."""
    raising = (
        upsert(session, Alert)
        .values(subject=subject, raised_at=now)
        .on_conflict_do_update(
            index_elements=[Alert.subject], set_={"raised_at": now}, where=Alert.raised_at <= quiet_since
        )
    )
    return await session.scalar(raising.returning(Alert.subject)) is not None
