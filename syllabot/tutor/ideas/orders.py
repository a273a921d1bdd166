"""Ordering ideas, making them, and what a learner does with one."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.ideas.propose import propose_ideas
from syllabot.domain import limits, notices
from syllabot.domain.accounts import Address
from syllabot.domain.errors import PolicyBlocked, TooLong
from syllabot.domain.ideas import Briefing, Idea, IdeaSpec, NoTrends, Study, Wish
from syllabot.domain.runs import RunStatus
from syllabot.domain.schedule import Trigger
from syllabot.run import Run
from syllabot.storage import outbox, quota
from syllabot.storage.courses import EnrolmentRow, enrolments_of
from syllabot.storage.ideas import IdeaOrder, IdeaRow, ideas_of
from syllabot.storage.learners import LearnerRow, locked, locked_own
from syllabot.tutor.context import Job, Tutor
from syllabot.tutor.failures import failure_noted
from syllabot.tutor.guidance import advice_for
from syllabot.tutor.ideas.trends import scout_of
from syllabot.tutor.quota import take_quota
from syllabot.tutor.runs import recorded

_CHAPTERS_PER_TOPIC = 3


@dataclass(frozen=True)
class Offer:
    """One idea, among those that came with it."""

    id: int
    idea: Idea
    saved: bool
    order: IdeaOrder
    siblings: list[int]

    @property
    def position(self) -> int:
        return self.siblings.index(self.id)


async def order_ideas(
    tutor: Tutor, learner_id: int, address: Address, wish: Wish, trigger: Trigger = Trigger.ASKED
) -> tuple[IdeaOrder, bool]:
    """The order, and whether it is new: asking again while one is under way orders nothing."""
    if len(wish.theme) > limits.INTEREST_CHARACTERS:
        raise TooLong("theme", limits.INTEREST_CHARACTERS)
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        asked = select(IdeaOrder).filter_by(learner_id=learner_id, finished=False, trigger=Trigger.ASKED)
        if trigger is Trigger.ASKED and (under_way := await session.scalar(asked)):
            return under_way, False
        order = new_order(learner_id, address, wish, trigger)
        order.quota_date = await take_quota(tutor, session, learner)
        session.add(order)
        await session.flush()
        if trigger is Trigger.ASKED:
            await _announce(tutor, session, order, notices.IdeasProgress(order_id=order.id))
    return order, True


def new_order(learner_id: int, address: Address, wish: Wish, trigger: Trigger) -> IdeaOrder:
    order = IdeaOrder(learner_id=learner_id, trigger=trigger, wish=wish, run_id=Run().id)
    order.address = address
    return order


async def make_ideas(tutor: Tutor, order_id: int) -> None:
    async with tutor.db.read() as session:
        order = await session.get(IdeaOrder, order_id)
        if order is None or order.finished:
            return
        idea_spec = await _idea_spec(session, order)
    briefing = Briefing(ideas=())
    with failure_noted(order.run_id) as failure:
        async with recorded(tutor, "ideas", order.wish.theme, order.learner_id, run_id=order.run_id) as run:
            idea_spec = idea_spec.model_copy(update={"learnings": await advice_for(tutor, run, "ideas")})
            briefing = await propose_ideas(run, tutor.models, scout_of(tutor), idea_spec)
            run.status = RunStatus.OK if briefing.complete else RunStatus.PARTIAL
    if isinstance(failure.error, NoTrends):
        briefing = Briefing(ideas=(), gaps=failure.error.gaps)
    await _settle(tutor, order_id, briefing, failure.cause)


MAKE_IDEAS = Job("ideas", (make_ideas,))


async def order_of(tutor: Tutor, learner_id: int, order_id: int) -> IdeaOrder | None:
    async with tutor.db.read() as session:
        return await session.scalar(select(IdeaOrder).filter_by(id=order_id, learner_id=learner_id))


async def offer_of(tutor: Tutor, learner_id: int, idea_id: int) -> Offer | None:
    """None unless the idea is this learner's."""
    async with tutor.db.read() as session:
        row = await session.get(IdeaRow, idea_id)
        if row is None or row.learner_id != learner_id:
            return None
        siblings = await ideas_of(session, learner_id, IdeaRow.order_id == row.order_id)
        order = await session.get_one(IdeaOrder, row.order_id)
    return Offer(row.id, row.body, row.saved, order, [sibling.id for sibling in siblings])


async def set_saved(tutor: Tutor, learner_id: int, idea_id: int, saved: bool) -> None:
    async with tutor.db.write() as session:
        for row in await ideas_of(session, learner_id, IdeaRow.id == idea_id):
            row.saved = saved


async def _idea_spec(session: AsyncSession, order: IdeaOrder) -> IdeaSpec:
    learner = await session.get_one(LearnerRow, order.learner_id)
    return IdeaSpec(
        wish=order.wish,
        language=learner.language,
        studies=tuple(study for e in await enrolments_of(session, learner.id) for study in _studies(e)),
        offered=tuple(row.body for row in await ideas_of(session, learner.id)),
    )


def _studies(enrolment: EnrolmentRow) -> list[Study]:
    """The latest chapters. Keywords go to outside searches, so none worded from private material is used."""
    # An interest with no course yet may not have passed the guard.
    if enrolment.course is None or enrolment.is_private:
        return []
    reached = enrolment.course.chapters[: enrolment.position + 1][::-1][:_CHAPTERS_PER_TOPIC]
    public = [Study(topic=enrolment.title, chapter=c.title) for c in reached if not c.private]
    return public or [Study(topic=enrolment.title)]


async def _settle(tutor: Tutor, order_id: int, briefing: Briefing, failure: str | None) -> None:
    async with tutor.db.write() as session:
        order = await locked_own(session, IdeaOrder, order_id)
        if order is None or order.finished:
            return
        # Another of this learner's orders may have ended while this one ran.
        offered = [row.body for row in await ideas_of(session, order.learner_id)]
        ideas = [idea for idea in briefing.ideas if not idea.repeats(offered)]
        session.add_all(IdeaRow(learner_id=order.learner_id, order_id=order.id, body=idea) for idea in ideas)
        order.finished, order.failure, order.gaps = True, failure, briefing.gaps
        if order.quota_date and not ideas and failure != PolicyBlocked.cause:
            await quota.give_back(session, order.learner_id, order.quota_date)
        if order.trigger is not Trigger.PRINTED:
            await _announce(tutor, session, order, notices.IdeasReady(order_id=order.id))


async def _announce(tutor: Tutor, session: AsyncSession, order: IdeaOrder, notice: notices.Notice) -> None:
    await outbox.post(
        session,
        order.learner_id,
        order.address,
        notice,
        key=f"{notice.kind}:{order.id}",
        slot=f"ideas:{order.id}",
        due_at=tutor.now(),
        urgent=order.trigger is Trigger.ASKED,
    )
