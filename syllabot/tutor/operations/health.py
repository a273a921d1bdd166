"""How the service is doing right now. The console, the metrics, the alerts and `doctor` all read this."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.schedule import midnight
from syllabot.platforms import Platform
from syllabot.settings import Settings
from syllabot.storage import monitoring
from syllabot.storage.spending import EVERYONE, Unit, spent
from syllabot.tutor.operations.tokens import rejected_tokens

LATE_AFTER = timedelta(minutes=15)
_RECENT = timedelta(minutes=15)


@dataclass(frozen=True)
class ServiceHealth:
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


async def health(session: AsyncSession, settings: Settings, now: datetime) -> ServiceHealth:
    return ServiceHealth(
        **(await monitoring.backlog(session, now, LATE_AFTER))._asdict(),
        workers=await monitoring.live_workers(session, now - settings.worker_timeout),
        usd=(await spent(session, EVERYONE, now.date(), Unit.USD)).total,
        tokens=(await spent(session, EVERYONE, now.date(), Unit.TOKENS)).total,
        cap_reached=await monitoring.cap_refused_a_run(session, midnight(now.date())),
        broken=await monitoring.broken_services(session, now - _RECENT),
        rejected_tokens=await rejected_tokens(session, settings),
    )
