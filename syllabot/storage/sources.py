"""What learners bring themselves, the courses it serves, and the sites they have muted."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Select, UniqueConstraint, delete, exists, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.sources import Format
from syllabot.storage.feeds import Feed
from syllabot.storage.table import Table, part_of

OWN = "own:"  # starts the location of a topic that was built from one of a learner's sources


class OwnSource(Table):
    """A document, or else one feed or a whole list of them."""

    __tablename__ = "own_sources"
    __table_args__ = (UniqueConstraint("learner_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    key: Mapped[str]  # names the content, so that sending it twice adds it once
    format: Mapped[Format]
    title: Mapped[str]
    article_id: Mapped[int | None] = part_of("articles")
    pages: Mapped[int] = mapped_column(default=0)
    site_feed: Mapped[str | None]  # one that a page advertised

    @property
    def locations(self) -> tuple[str]:
        """Those of a topic that is built from it."""
        return (f"{OWN}{self.id}",)


class Subscription(Table):
    __tablename__ = "subscriptions"
    __table_args__ = (UniqueConstraint("source_id", "feed_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    source_id: Mapped[int] = part_of("own_sources", index=False)
    feed_id: Mapped[int] = part_of("feeds")


class Attachment(Table):
    __tablename__ = "attachments"
    __table_args__ = (UniqueConstraint("enrolment_id", "source_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    enrolment_id: Mapped[int] = part_of("enrolments", index=False)
    source_id: Mapped[int] = part_of("own_sources")


class MutedSite(Table):
    __tablename__ = "muted_sites"
    __table_args__ = (UniqueConstraint("learner_id", "site"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    site: Mapped[str]


class Health(NamedTuple):
    feeds: int
    checked: int
    failing: int


async def owned_source(session: AsyncSession, learner_id: int, source_id: int) -> OwnSource | None:
    source = await session.get(OwnSource, source_id)
    return source if source and source.learner_id == learner_id else None


async def sources_of(session: AsyncSession, learner_id: int) -> Sequence[OwnSource]:
    """Newest first."""
    owned = select(OwnSource).where(OwnSource.learner_id == learner_id)
    return (await session.scalars(owned.order_by(OwnSource.id.desc()))).all()


async def attached_to(session: AsyncSession, enrolment_id: int) -> Sequence[OwnSource]:
    attached = select(OwnSource).join(Attachment).where(Attachment.enrolment_id == enrolment_id)
    return (await session.scalars(attached.order_by(Attachment.id))).all()


async def muted_by(session: AsyncSession, learner_id: int) -> Sequence[MutedSite]:
    muted = select(MutedSite).where(MutedSite.learner_id == learner_id)
    return (await session.scalars(muted.order_by(MutedSite.site))).all()


def feed_ids(source_ids: Sequence[int]) -> "Select[int]":
    return select(Subscription.feed_id).where(Subscription.source_id.in_(source_ids))


async def health_of(session: AsyncSession, source_id: int) -> Health:
    counts = select(func.count(), func.count(Feed.checked_at), func.count(Feed.fault))
    return Health(*(await session.execute(counts.where(Feed.id.in_(feed_ids([source_id]))))).one())


async def drop_unfollowed(session: AsyncSession, candidates: Sequence[int]) -> None:
    """A feed's address can be a secret, so it does not outlast its subscribers."""
    followed = exists().where(Subscription.feed_id == Feed.id)
    await session.execute(delete(Feed).where(Feed.id.in_(candidates), ~followed))
