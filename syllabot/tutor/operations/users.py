"""The operator's ways to take access away: from an unused invitation, or from a member."""

from syllabot.domain.accounts import Role
from syllabot.storage.database import Database
from syllabot.storage.learners import locked
from syllabot.storage.users import delete_invitation, enrolments_of_groups_opened_by
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses.enrolment import stop_following
from syllabot.tutor.schedule.preferences import set_paused


async def revoke_invitation(database: Database, digest: str) -> None:
    async with database.write() as session:
        await delete_invitation(session, digest)


async def remove_access(tutor: Tutor, learner_id: int) -> None:
    """Make a member a guest, and pause their lessons.

    Their history stays, so a new invitation and /resume let them go on where they stopped.
    The courses of groups that they opened stop too, or they could go on asking there.
    """
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        if learner.role is not Role.MEMBER:
            return
        learner.role = Role.GUEST
        courses = await enrolments_of_groups_opened_by(session, learner_id)
    await set_paused(tutor, learner_id, True)
    for course in courses:
        await stop_following(tutor, course.learner_id, course.id)
