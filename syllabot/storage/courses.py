from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column, relationship

from syllabot.domain.course import Course
from syllabot.domain.lesson import Reflection
from syllabot.domain.pacing import Change
from syllabot.storage.table import Stored, Table, part_of


class Topic(Table):
    """An interest and its course. Learners who type the same interest share one, unless it has an owner."""

    __tablename__ = "topics"

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    owner_id: Mapped[int | None] = part_of("learners")
    interest: Mapped[str]
    language: Mapped[str]
    # Files, folders and URLs from the command line, which stand in for the public sources.
    locations: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]), default=())
    course: Mapped[Course | None] = mapped_column(Stored(Course))


class Enrolment(Table):
    """A learner's place in a course."""

    __tablename__ = "enrolments"
    __table_args__ = (UniqueConstraint("learner_id", "topic_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    topic_id: Mapped[int] = part_of("topics")
    title: Mapped[str]  # the interest as this learner typed it
    active: Mapped[bool] = mapped_column(default=True)
    finished: Mapped[bool] = mapped_column(default=False)
    chapter: Mapped[int] = mapped_column(default=0)
    lessons_on_chapter: Mapped[int] = mapped_column(default=0)
    level_shift: Mapped[int] = mapped_column(default=0)  # from each chapter's own level
    change: Mapped[Change | None]  # what the next lesson has to announce
    last_taught_on: Mapped[date | None]

    topic: Mapped[Topic] = relationship(lazy="joined", innerjoin=True)


class ReflectionRow(Table):
    __tablename__ = "reflections"
    __table_args__ = (Index(None, "topic_id", "owner_id", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    topic_id: Mapped[int] = part_of("topics", index=False)
    owner_id: Mapped[int | None] = part_of("learners")  # set when its run held anything personal
    run_id: Mapped[str] = mapped_column(unique=True)
    body: Mapped[Reflection] = mapped_column(Stored(Reflection))
    created_at: Mapped[datetime]


async def enrolments_of(session: AsyncSession, learner_id: int) -> list[Enrolment]:
    """The topics a learner follows, oldest first."""
    followed = select(Enrolment).where(Enrolment.learner_id == learner_id, Enrolment.active)
    return list(await session.scalars(followed.order_by(Enrolment.id)))


async def last_reflections(
    session: AsyncSession, topic_id: int, owner_id: int | None
) -> tuple[Reflection, ...]:
    visible = ReflectionRow.owner_id.is_(None) | (ReflectionRow.owner_id == owner_id)
    newest = select(ReflectionRow.body).where(ReflectionRow.topic_id == topic_id, visible)
    return tuple(await session.scalars(newest.order_by(ReflectionRow.id.desc()).limit(3)))
