"""What the operator is shown: backlogs, delivery, failing services and runs, each read across tables."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.channels import Delivery
from syllabot.domain.notices import OrderNotice
from syllabot.domain.runs import RunStatus, Step
from syllabot.domain.schedule import DAY, Trigger
from syllabot.platforms import CHAT_PLATFORMS
from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.feeds import Feed
from syllabot.storage.lesson_orders import TRANSIENT_FAILURES, LessonOrder, OrderState
from syllabot.storage.outbox import Outgoing
from syllabot.storage.runs import RunRow, StepRow, latest_runs
from syllabot.storage.workers import workers_since

_LATEST_LESSONS = 1000
_LATEST_FAILURES = 50
_LATEST_FAILED_STEPS = 500
_LATEST_SEARCHES = 1000
_WORST_FEEDS = 50
_GIVEN_UP = (Delivery.FAILED, Delivery.UNKNOWN)


class Backlog(NamedTuple):
    unmade_lessons: int
    unsent_lessons: int
    missed_lessons: int  # given up in the last hour
    waiting_messages: int
    oldest_waiting: datetime | None


@dataclass(frozen=True)
class DeliveryReport:
    lags: list[float]  # seconds from the learner's hour to their cards, shortest first
    outcomes: dict[Delivery, int]  # of the last 24 hours
    failures: Sequence[Outgoing]
    closed_chats: int

    def lag_of(self, share: float) -> float | None:
        """The lag within which this share of the lessons arrived."""
        return self.lags[min(int(share * len(self.lags)), len(self.lags) - 1)] if self.lags else None


class SearchHealth(NamedTuple):
    name: str
    searches: int
    failed: int
    empty: int
    median_seconds: float
    last_failure: str | None


class FeedHealth(NamedTuple):
    feeds: int
    failing: int
    worst: Sequence[Feed]


async def responds(session: AsyncSession) -> bool:
    return bool(await session.scalar(select(1)))


def is_intact(sqlite: Connection) -> bool:
    return bool(sqlite.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok")


async def live_workers(session: AsyncSession, since: datetime) -> int:
    return await session.scalar(workers_since(since)) or 0


async def backlog(session: AsyncSession, now: datetime, late_after: timedelta) -> Backlog:
    """The messages that are due, and the scheduled lessons that are late."""
    due = (
        Outgoing.state.in_((Delivery.WAITING, Delivery.SENDING)),
        Outgoing.platform.in_(CHAT_PLATFORMS),
        Outgoing.due_at <= now,
    )
    waiting, oldest = (
        await session.execute(select(func.count(), func.min(Outgoing.due_at)).where(*due))
    ).one()
    unsent = select(func.count()).where(
        *due, Outgoing.notice.endswith("cards"), Outgoing.due_at < now - late_after
    )
    unmade = select(func.count()).where(
        LessonOrder.state.in_((OrderState.WANTED, OrderState.MAKING, OrderState.READY)),
        LessonOrder.platform.in_(CHAT_PLATFORMS),
        LessonOrder.trigger == Trigger.SCHEDULED,
        LessonOrder.send_at < now - late_after,
    )
    missed = select(func.count()).where(
        LessonOrder.state == OrderState.RELEASED,
        LessonOrder.act_at > now - timedelta(hours=1),
        LessonOrder.trigger == Trigger.SCHEDULED,
        LessonOrder.failure.in_(TRANSIENT_FAILURES),
    )
    return Backlog(
        unmade_lessons=await session.scalar(unmade) or 0,
        unsent_lessons=await session.scalar(unsent) or 0,
        missed_lessons=await session.scalar(missed) or 0,
        waiting_messages=waiting,
        oldest_waiting=oldest,
    )


async def cap_refused_a_run(session: AsyncSession, since: datetime) -> bool:
    refused = exists().where(
        RunRow.started_at >= since,
        RunRow.status == RunStatus.OVER_BUDGET,
        RunRow.error.contains("SYLLABOT_DAILY_BUDGET"),  # as opposed to one learner's own cap
    )
    return bool(await session.scalar(select(refused)))


async def broken_services(session: AsyncSession, since: datetime) -> dict[str, str]:
    """What each model or search service said, if it failed in a way that only the operator can mend."""
    failures = select(StepRow.body).where(StepRow.at > since, StepRow.needs_operator)
    steps = await session.scalars(failures.order_by(StepRow.at.desc()).limit(_LATEST_FAILED_STEPS))
    return {step.tool: step.fallback_reason or "" for step in steps}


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
    """Seconds from each lesson's hour to its arrival. Counted from its posting, a late one would look prompt."""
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


async def search_health(session: AsyncSession, since: datetime) -> list[SearchHealth]:
    latest = select(StepRow.body).where(StepRow.at >= since, StepRow.name == "search")
    by_source: defaultdict[str, list[Step]] = defaultdict(list)
    for step in await session.scalars(latest.order_by(StepRow.at.desc()).limit(_LATEST_SEARCHES)):
        by_source[step.tool].append(step)
    return [
        SearchHealth(
            name,
            searches=len(steps),
            failed=sum(not step.ok for step in steps),
            empty=sum(step.ok and not step.items_returned for step in steps),
            median_seconds=median(step.seconds for step in steps),
            last_failure=next((step.fallback_reason for step in steps if not step.ok), None),
        )
        for name, steps in sorted(by_source.items(), key=lambda item: -len(item[1]))
    ]


async def feed_health(session: AsyncSession) -> FeedHealth:
    feeds, failing = (await session.execute(select(func.count(), func.count(Feed.fault)))).one()
    worst = select(Feed).where(Feed.fault.is_not(None)).order_by(Feed.failures.desc(), Feed.id)
    return FeedHealth(feeds, failing, (await session.scalars(worst.limit(_WORST_FEEDS))).all())


async def runs_page(
    session: AsyncSession, count: int, *, status: RunStatus | None, learner_id: int | None, skip: int
) -> list[RunRow]:
    """The latest runs, of one status or learner if given."""
    conditions = [
        *([RunRow.status == status] if status else []),
        *([RunRow.learner_id == learner_id] if learner_id else []),
    ]
    return await latest_runs(session, count, *conditions, skip=skip)


async def unexported_runs(
    session: AsyncSession, since: datetime, until: datetime, count: int
) -> Sequence[RunRow]:
    """Finished runs that OpenTelemetry has not been sent, oldest first."""
    ended = select(RunRow).where(
        RunRow.started_at.between(since, until), RunRow.status != RunStatus.RUNNING, ~RunRow.exported
    )
    return (await session.scalars(ended.order_by(RunRow.started_at).limit(count))).all()


async def mark_exported(session: AsyncSession, run_ids: Collection[str]) -> None:
    await session.execute(update(RunRow).where(RunRow.id.in_(run_ids)).values(exported=True))
