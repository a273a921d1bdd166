"""Making one learner of two, with nothing lost where both have the same document or course."""

from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Role
from syllabot.storage.articles import ArticleRow, article_key
from syllabot.storage.attempts import exercises_tried_by
from syllabot.storage.closed_chats import ClosedChat
from syllabot.storage.courses import EnrolmentRow, Topic
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.merging import absorb, add_up
from syllabot.storage.quota import Quota
from syllabot.storage.sources import OwnSource, sources_of
from syllabot.storage.spending import Spend
from syllabot.tutor.courses.enrolment import subject
from syllabot.tutor.exercises.attempts import rebuild
from syllabot.tutor.schedule.timetable import replan


async def merge_accounts(session: AsyncSession, kept: LearnerRow, joining: LearnerRow, now: datetime) -> None:
    if joining.role is Role.OWNER:
        kept.role = Role.OWNER
    if joining.zone_chosen and not kept.zone_chosen:
        kept.zone, kept.zone_chosen, kept.lesson_time = joining.zone, True, joining.lesson_time
    kept.name = kept.name or joining.name
    await _merge_articles(session, kept.id, joining.id)
    await _merge_sources(session, kept.id, joining.id)
    await _merge_courses(session, kept.id, joining.id)
    await add_up(session, Spend, "payer", kept.id, joining.id)
    await add_up(session, Quota, "learner_id", kept.id, joining.id)
    await session.execute(delete(ClosedChat).where(ClosedChat.learner_id == joining.id))
    tried_by_both = (
        await session.scalars(exercises_tried_by(kept.id).intersect(exercises_tried_by(joining.id)))
    ).all()
    await absorb(session, LearnerRow, kept.id, joining.id)
    session.expunge_all()
    merged = await locked(session, kept.id)
    await rebuild(session, merged, tried_by_both)
    await replan(session, merged, now)


async def _merge_articles(session: AsyncSession, kept_id: int, joining_id: int) -> None:
    """A second copy of a document would be cited twice, and would outlast the removal of the first."""
    private = select(ArticleRow.key, ArticleRow.id)
    held = {row.key: row.id for row in await session.execute(private.filter_by(owner_id=kept_id))}
    for old_key, row_id in (await session.execute(private.filter_by(owner_id=joining_id))).all():
        key = article_key(old_key.partition(":")[0], kept_id)
        if key in held:
            await absorb(session, ArticleRow, held[key], row_id)
        else:
            await session.execute(update(ArticleRow).where(ArticleRow.id == row_id).values(key=key))


async def _merge_sources(session: AsyncSession, kept_id: int, joining_id: int) -> None:
    held = {source.key: source for source in await sources_of(session, kept_id)}
    topics = (await session.scalars(select(Topic).where(Topic.owner_id == joining_id))).all()
    for source in await sources_of(session, joining_id):
        if twin := held.get(source.key):
            for topic in topics:
                if topic.locations == source.locations:
                    topic.locations = twin.locations
            await absorb(session, OwnSource, twin.id, source.id)


async def _merge_courses(session: AsyncSession, kept_id: int, joining_id: int) -> None:
    both = await session.scalars(
        select(EnrolmentRow).where(EnrolmentRow.learner_id.in_((kept_id, joining_id)))
    )
    furthest: dict[tuple[str, ...], EnrolmentRow] = {}
    by_topic: dict[int, EnrolmentRow] = {}
    for enrolment in sorted(both, key=lambda e: (e.finished, e.position), reverse=True):
        ahead = furthest.setdefault((subject(enrolment.title), *enrolment.topic.locations), enrolment)
        if ahead is not enrolment:
            ahead.active, enrolment.active = ahead.active or enrolment.active, False
        # One that was planned apart, as in another language, only stops: its lessons belong to its own chapters.
        same_plan = by_topic.setdefault(enrolment.topic_id, enrolment)
        if same_plan is not enrolment:
            same_plan.done |= enrolment.done
            await absorb(session, EnrolmentRow, same_plan.id, enrolment.id)
