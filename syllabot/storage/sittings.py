"""A sitting is one lesson owed to one learner, from the wish for it until it is handed to the outbox."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, Index, func, or_, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column, relationship

from syllabot.domain.difficulty import Change
from syllabot.domain.errors import ModelError, SourceError, SyllabotError
from syllabot.storage.courses import Enrolment
from syllabot.storage.learners import Addressed
from syllabot.storage.table import Table, part_of, refers_to

# Failures that are worth another try.
PASSING_FAULTS = (ModelError.cause, SourceError.cause, SyllabotError.cause)


class SittingState(StrEnum):
    WANTED = "wanted"  # its job starts at `act_at`
    MAKING = "making"
    READY = "ready"  # released at `act_at`, with its lesson or with the reason why there is none
    RELEASED = "released"


class Occasion(StrEnum):
    SCHEDULED = "scheduled"
    ASKED = "asked"  # the learner is waiting, and is shown the progress
    PRINTED = "printed"  # for the command line: nothing is sent


class Sitting(Addressed, Table):
    __tablename__ = "sittings"
    __table_args__ = (
        Index(None, "state", "act_at"),
        Index(None, "learner_id", "local_date"),
        Index(None, "learner_id", "state"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    enrolment_id: Mapped[int] = part_of("enrolments")
    occasion: Mapped[Occasion]
    state: Mapped[SittingState] = mapped_column(default=SittingState.WANTED)
    local_date: Mapped[date]
    act_at: Mapped[datetime]
    send_at: Mapped[datetime]
    tries: Mapped[int] = mapped_column(default=0)
    lesson_id: Mapped[int | None] = refers_to("lessons")
    reviews_only: Mapped[bool] = mapped_column(default=False)  # a day for which no lesson is made
    change: Mapped[Change | None]
    past_the_scale: Mapped[bool] = mapped_column(default=False)  # `change` was made with no level left
    failure: Mapped[str | None]  # a `SyllabotError.cause`

    enrolment: Mapped[Enrolment] = relationship(lazy="joined", innerjoin=True)

    @property
    def run_id(self) -> str:
        """The same after a restart, so that the run resumes and pays for nothing twice."""
        return f"lesson-{self.id}-{self.tries}"

    @property
    def slot(self) -> str:
        """Names the one message that shows its progress."""
        return f"sitting:{self.id}"


# Listed, since "not released" could not use an index.
UNDER_WAY = or_(*(Sitting.state == state for state in SittingState if state is not SittingState.RELEASED))


async def sittings_of(
    session: AsyncSession, learner_id: int, *conditions: ColumnElement[bool]
) -> list[Sitting]:
    chosen = select(Sitting).where(Sitting.learner_id == learner_id, *conditions)
    return list(await session.scalars(chosen.order_by(Sitting.id)))


async def last_lesson_date(session: AsyncSession, learner_id: int) -> date | None:
    """The latest local date that has had its sitting, or has one on its way."""
    counts = UNDER_WAY | Sitting.lesson_id.is_not(None) | Sitting.reviews_only
    return await session.scalar(
        select(func.max(Sitting.local_date)).where(Sitting.learner_id == learner_id, counts)
    )
