"""Who uses the bot, and who has been invited to."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, select

from syllabot.domain.accounts import Role
from syllabot.storage.codes import Code, Purpose
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.groups import Group
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.spending import Spend, Unit
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses.enrolment import stop_following
from syllabot.tutor.schedule.preferences import set_paused

PAGE = 50


class Enrolled(NamedTuple):
    learner: LearnerRow
    topics: list[str]
    usd_today: float


class Users(NamedTuple):
    counts: dict[Role, int]
    page: list[Enrolled]  # newest first
    invitations: Sequence[Code]


async def users(tutor: Tutor, *, before_id: int | None, name: str) -> Users:
    now = tutor.now()
    chosen = select(LearnerRow).where(LearnerRow.name.icontains(name, autoescape=True))
    if before_id:
        chosen = chosen.where(LearnerRow.id < before_id)
    unused = select(Code).where(Code.purpose == Purpose.INVITE, Code.expires_at > now)
    async with tutor.db.read() as session:
        learners = (await session.scalars(chosen.order_by(LearnerRow.id.desc()).limit(PAGE))).all()
        topics: dict[int, list[str]] = {learner.id: [] for learner in learners}
        followed = select(EnrolmentRow.learner_id, EnrolmentRow.title).where(
            EnrolmentRow.learner_id.in_(topics), EnrolmentRow.active
        )
        for learner_id, title in await session.execute(followed.order_by(EnrolmentRow.id)):
            topics[learner_id].append(title)
        today = select(Spend.payer, Spend.total).where(
            Spend.payer.in_(topics), Spend.day == now.date(), Spend.unit == Unit.USD
        )
        usd = dict((await session.execute(today)).all())
        return Users(
            counts=dict(
                (await session.execute(select(LearnerRow.role, func.count()).group_by(LearnerRow.role))).all()
            ),
            page=[Enrolled(learner, topics[learner.id], usd.get(learner.id, 0.0)) for learner in learners],
            invitations=(await session.scalars(unused.order_by(Code.expires_at.desc()).limit(PAGE))).all(),
        )


async def revoke_invitation(tutor: Tutor, digest: str) -> None:
    async with tutor.db.write() as session:
        await session.execute(delete(Code).where(Code.purpose == Purpose.INVITE, Code.digest == digest))


async def remove_access(tutor: Tutor, learner_id: int) -> None:
    """Their history stays, so a new invitation and /resume let them go on where they stopped.

    The courses of groups that they opened stop too, or they could go on asking there.
    """
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        if learner.role is not Role.MEMBER:
            return
        learner.role = Role.GUEST
        opened = select(Group.learner_id).where(Group.opened_by == learner_id)
        courses = (
            await session.scalars(select(EnrolmentRow).where(EnrolmentRow.learner_id.in_(opened)))
        ).all()
    await set_paused(tutor, learner_id, True)
    for course in courses:
        await stop_following(tutor, course.learner_id, course.id)
