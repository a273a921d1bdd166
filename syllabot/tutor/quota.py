"""The daily quota of searched questions, which requests for ideas count against too."""

from datetime import date, datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Role
from syllabot.domain.errors import OverQuota
from syllabot.storage import quota
from syllabot.storage.erased_usage import used_before_erasure
from syllabot.storage.learners import LearnerRow
from syllabot.storage.spending import Unit


async def take_quota(session: AsyncSession, learner: LearnerRow, now: datetime, limit: int) -> date | None:
    """Count one against the learner's day, or raise `OverQuota`.

    Returns the date to `give_back` to if the system fails, or None for an owner, who is exempt.
    """
    if learner.role is Role.OWNER:
        return None
    today = learner.today(now)
    if learner.joined_at.date() == (utc_day := now.date()):
        used = await used_before_erasure(session, [(learner.id, utc_day)])
        if asked := used.get((learner.id, utc_day, Unit.QUESTIONS)):
            await quota.start_at(session, learner.id, today, round(asked.total))
    if not await quota.take(session, learner.id, today, limit):
        raise OverQuota("Today's searched questions are used up. They come back at midnight.")
    return today
