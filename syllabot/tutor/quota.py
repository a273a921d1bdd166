from datetime import date

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.errors import OverQuota
from syllabot.domain.people import Role
from syllabot.storage import quota
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor


async def take_quota(tutor: Tutor, session: AsyncSession, learner: Learner) -> date | None:
    """Count one against the learner's day, or raise `OverQuota`.

    Returns the date to `give_back` to if the system fails, or None for an owner, who is exempt.
    """
    if learner.role is Role.OWNER:
        return None
    today = learner.today(tutor.now())
    if not await quota.take(session, learner.id, today, tutor.settings.questions_per_day):
        raise OverQuota("Today's searched questions are used up. They come back at midnight.")
    return today
