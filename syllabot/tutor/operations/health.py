"""How the service is doing right now. The console, the metrics, the alerts and `doctor` all read this."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Platform
from syllabot.domain.runs import RunStatus
from syllabot.domain.schedule import Trigger, midnight
from syllabot.settings import Settings
from syllabot.storage.lesson_orders import TRANSIENT_FAILURES, LessonOrder, OrderState
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.storage.runs import RunRow, StepRow
from syllabot.storage.spending import EVERYONE, Unit, spent
from syllabot.storage.workers import workers_since
from syllabot.tutor.operations.tokens import rejected_tokens
from syllabot.tutor.tick import CHAT_PLATFORMS

LATE_AFTER = timedelta(minutes=15)
_RECENT = timedelta(minutes=15)
_LATEST_FAILURES = 500


@dataclass(frozen=True)
class Health:
    workers: int
    usd: float
    tokens: float
    cap_reached: bool
    unmade_lessons: int
    unsent_lessons: int
    missed_lessons: int
    waiting_messages: int
    oldest_waiting: datetime | None
    broken: dict[str, str]  # what each model or search service that needs the operator said
    rejected_tokens: list[Platform]

    @property
    def late_lessons(self) -> int:
        return self.unmade_lessons + self.unsent_lessons + self.missed_lessons


async def health(session: AsyncSession, settings: Settings, now: datetime) -> Health:
    due = (
        Outgoing.state.in_((Delivery.WAITING, Delivery.SENDING)),
        Outgoing.platform.in_(CHAT_PLATFORMS),
        Outgoing.due_at <= now,
    )
    waiting, oldest = (
        await session.execute(select(func.count(), func.min(Outgoing.due_at)).where(*due))
    ).one()
    unsent = select(func.count()).where(
        *due, Outgoing.notice.endswith("cards"), Outgoing.due_at < now - LATE_AFTER
    )
    unmade = select(func.count()).where(
        LessonOrder.state.in_((OrderState.WANTED, OrderState.MAKING, OrderState.READY)),
        LessonOrder.platform.in_(CHAT_PLATFORMS),
        LessonOrder.trigger == Trigger.SCHEDULED,
        LessonOrder.send_at < now - LATE_AFTER,
    )
    missed = select(func.count()).where(
        LessonOrder.state == OrderState.RELEASED,
        LessonOrder.act_at > now - timedelta(hours=1),
        LessonOrder.trigger == Trigger.SCHEDULED,
        LessonOrder.failure.in_(TRANSIENT_FAILURES),
    )
    refused = exists().where(
        RunRow.started_at >= midnight(now.date()),
        RunRow.status == RunStatus.OVER_BUDGET,
        RunRow.error.contains("SYLLABOT_DAILY_BUDGET"),  # as opposed to one learner's own cap
    )
    return Health(
        workers=await session.scalar(workers_since(now - settings.worker_timeout)) or 0,
        usd=(await spent(session, EVERYONE, now.date(), Unit.USD)).total,
        tokens=(await spent(session, EVERYONE, now.date(), Unit.TOKENS)).total,
        cap_reached=bool(await session.scalar(select(refused))),
        unmade_lessons=await session.scalar(unmade) or 0,
        unsent_lessons=await session.scalar(unsent) or 0,
        missed_lessons=await session.scalar(missed) or 0,
        waiting_messages=waiting,
        oldest_waiting=oldest,
        broken=await _broken(session, now),
        rejected_tokens=await rejected_tokens(session, settings),
    )


async def _broken(session: AsyncSession, now: datetime) -> dict[str, str]:
    failures = select(StepRow.body).where(StepRow.at > now - _RECENT, StepRow.needs_operator)
    steps = await session.scalars(failures.order_by(StepRow.at.desc()).limit(_LATEST_FAILURES))
    return {step.tool: step.fallback_reason or "" for step in steps}
