"""What a learner does with their sources. Each change reaches the next lesson, even one already prepared."""

from sqlalchemy import delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.courses import Chapter, Course, Enrolment
from syllabot.domain.runs import RunStatus
from syllabot.storage.articles import ArticleRow
from syllabot.storage.courses import EnrolmentRow, ReflectionRow, Topic, enrolment_of, enrolments_of
from syllabot.storage.erasure import owe_scrub
from syllabot.storage.learners import locked
from syllabot.storage.lesson_orders import UNDER_WAY, LessonOrder, orders_of
from syllabot.storage.lessons import Cited, LessonRow
from syllabot.storage.runs import RunRow
from syllabot.storage.sources import Attachment, MutedSite, OwnSource, drop_unfollowed, feed_ids, owned_source
from syllabot.storage.table import upsert
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses.enrolment import enrol
from syllabot.tutor.schedule.timetable import remake, replan


def is_built_from(enrolment: Enrolment | EnrolmentRow, source: OwnSource) -> bool:
    return enrolment.locations == source.locations


async def build_course(tutor: Tutor, source: OwnSource, digest_title: str) -> EnrolmentRow:
    """A document gives a course in its own order. Feeds give one that only keeps up with what is new."""
    enrolment = await enrol(tutor, source.learner_id, source.title, source.locations)
    await set_attached(tutor, source.learner_id, source.id, enrolment.id, attached=True)
    if source.article_id is None:
        digest = Course(chapters=(Chapter(title=digest_title, private=True),), scholarly=True)
        async with tutor.db.write() as session:
            await session.execute(update(Topic).where(Topic.id == enrolment.topic_id).values(course=digest))
            keeping_up = update(EnrolmentRow).values(finished=True, keeps_up=True)
            await session.execute(keeping_up.where(EnrolmentRow.id == enrolment.id))
    return enrolment


async def set_attached(
    tutor: Tutor, learner_id: int, source_id: int, enrolment_id: int, *, attached: bool
) -> bool:
    """False unless both the source and the course are this learner's."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        enrolment = await enrolment_of(session, learner_id, enrolment_id)
        if enrolment is None or not await owned_source(session, learner_id, source_id):
            return False
        pair = {"enrolment_id": enrolment_id, "source_id": source_id}
        if attached:
            await session.execute(upsert(session, Attachment).values(pair).on_conflict_do_nothing())
            enrolment.stalled = False
        else:
            await session.execute(delete(Attachment).filter_by(**pair))
        await replan(session, learner, tutor.now())
    return True


async def remove(tutor: Tutor, learner_id: int, source_id: int) -> OwnSource | None:
    """Erase a source and its text, and stop the course that was built from it. Past lessons stay."""
    using = select(Attachment.enrolment_id).where(Attachment.source_id == source_id)
    async with tutor.db.read() as session:
        if await owned_source(session, learner_id, source_id) is None:
            return None
        unrelated = await orders_of(session, learner_id, UNDER_WAY, LessonOrder.enrolment_id.not_in(using))
    spared = [order.run_id for order in unrelated]
    await tutor.open_runs.stop(learner_id, but=spared)
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        if (source := await owned_source(session, learner_id, source_id)) is None:
            return None
        in_use = set(await session.scalars(using))
        for enrolment in await enrolments_of(session, learner_id):
            enrolment.active = not is_built_from(enrolment, source)
            if enrolment.id in in_use or not enrolment.active:
                await remake(session, learner, enrolment, tutor.now())
        await _erase_what_models_wrote(session, learner_id, in_use, spared)
        feeds = (await session.scalars(feed_ids([source_id]))).all()
        await session.execute(delete(OwnSource).where(OwnSource.id == source_id))
        await session.execute(delete(ArticleRow).where(ArticleRow.id == source.article_id))
        await drop_unfollowed(session, feeds)
        owe_scrub(tutor.db)
    return source


async def _erase_what_models_wrote(
    session: AsyncSession, learner_id: int, enrolment_ids: set[int], spared_runs: list[str]
) -> None:
    """All that the learner has not been shown, and that may repeat the source at first or second hand."""
    topics = select(EnrolmentRow.topic_id).where(EnrolmentRow.id.in_(enrolment_ids))
    private = select(Cited.lesson_id).join(ArticleRow).where(ArticleRow.owner_id == learner_id)
    unsent = (~exists().where(LessonOrder.lesson_id == LessonRow.id), LessonRow.run_id.not_in(spared_runs))
    touched = LessonRow.topic_id.in_(topics) | LessonRow.id.in_(private)
    await session.execute(delete(LessonRow).where(LessonRow.owner_id == learner_id, touched, *unsent))
    await session.execute(delete(ReflectionRow).where(ReflectionRow.owner_id == learner_id))
    # A finished run may be from when its course still had the source.
    at_work = RunRow.id.in_(spared_runs) & (RunRow.status == RunStatus.RUNNING)
    await session.execute(delete(RunRow).where(RunRow.learner_id == learner_id, ~at_work))


async def mute(tutor: Tutor, learner_id: int, site: str) -> None:
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        muting = upsert(session, MutedSite).values(learner_id=learner_id, site=site).on_conflict_do_nothing()
        if await session.scalar(muting.returning(MutedSite.id)):
            await replan(session, learner, tutor.now())


async def unmute(tutor: Tutor, learner_id: int, muted_id: int) -> None:
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        await session.execute(
            delete(MutedSite).where(MutedSite.id == muted_id, MutedSite.learner_id == learner_id)
        )
        for enrolment in await enrolments_of(session, learner_id):
            if enrolment.stalled:
                enrolment.stalled = False
                await remake(session, learner, enrolment, tutor.now())
