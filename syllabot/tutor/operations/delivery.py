"""How promptly lessons arrive, and what has gone wrong with messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.notices import OrderNotice
from syllabot.domain.schedule import DAY, Trigger
from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.tutor.tick import CHAT_PLATFORMS

_LATEST_LESSONS = 1000
_LATEST_FAILURES = 50
_GIVEN_UP = (Delivery.FAILED, Delivery.UNKNOWN)


@dataclass(frozen=True)
class DeliveryReport:
    lags: list[float]  # seconds from the learner's hour to their cards, shortest first
    outcomes: dict[Delivery, int]  # of the last 24 hours
    failures: Sequence[Outgoing]
    closed_chats: int

    def lag_of(self, share: float) -> float | None:
        """The lag within which this share of the lessons arrived."""
        return self.lags[min(int(share * len(self.lags)), len(self.lags) - 1)] if self.lags else None


async def delivery_report(session: AsyncSession, now: datetime) -> DeliveryReport:
    since, in_chats = now - 7 * DAY, Outgoing.platform.in_(CHAT_PLATFORMS)
    lately = select(func.count()).where(in_chats, Outgoing.finished_at >= now - DAY)
    outcomes = {
        state: await session.scalar(lately.where(Outgoing.state == state)) or 0
        for state in (Delivery.SENT, *_GIVEN_UP)
    }
    given_up = select(Outgoing).where(in_chats, Outgoing.finished_at >= since, Outgoing.state.in_(_GIVEN_UP))
    retrying = select(Outgoing).where(Outgoing.state == Delivery.WAITING, Outgoing.failure.is_not(None))
    failures = [
        row
        for query in (retrying, given_up)
        for row in await session.scalars(query.order_by(Outgoing.due_at.desc()).limit(_LATEST_FAILURES))
    ]
    return DeliveryReport(
        lags=await _lags(session, since),
        outcomes=outcomes,
        failures=failures,
        closed_chats=await session.scalar(select(func.count()).select_from(ClosedChat)) or 0,
    )


async def _lags(session: AsyncSession, since: datetime) -> list[float]:
    """Counted from the hour and not from the posting, so that a lesson made late shows as late."""
    cards = select(Outgoing.arguments, Outgoing.finished_at).where(
        Outgoing.finished_at >= since, Outgoing.state == Delivery.SENT, Outgoing.notice.endswith("cards")
    )
    latest = await session.execute(cards.order_by(Outgoing.finished_at.desc()).limit(_LATEST_LESSONS))
    arrived = {OrderNotice.model_validate(arguments).order_id: at for arguments, at in latest}
    hours = select(LessonOrder.id, LessonOrder.send_at).where(
        LessonOrder.id.in_(arrived),
        LessonOrder.trigger == Trigger.SCHEDULED,
        LessonOrder.platform.in_(CHAT_PLATFORMS),
    )
    return sorted(
        max((at - hour).total_seconds(), 0)
        for order_id, hour in await session.execute(hours)
        if (at := arrived[order_id])
    )
