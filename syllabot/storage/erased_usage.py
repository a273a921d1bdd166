"""What an erased account had used of the day's caps, so that coming back does not start them again.

It is kept until that UTC day ends, in rows of `spending` whose payer is a short hash of the account and the day.
"""

import hashlib
from collections.abc import Collection
from datetime import date

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.budget import Spending
from syllabot.domain.limits import LARGEST_ID
from syllabot.storage.learners import Account, LearnerRow
from syllabot.storage.quota import Quota
from syllabot.storage.spending import EVERYONE, Spend, Unit
from syllabot.storage.table import upsert

Usage = dict[tuple[int, date, Unit], Spending]  # by learner, day and unit


def _payer(account: Account, day: date) -> int:
    digest = hashlib.sha256(f"{day} {account.platform} {account.user_id}".encode()).digest()
    return -1 - int.from_bytes(digest) % LARGEST_ID


async def save_usage(session: AsyncSession, learner_id: int) -> None:
    """Keep today's usage of a learner who is about to be erased. They asked, so they were last seen today."""
    if not (learner := await session.get(LearnerRow, learner_id)):
        return
    today = learner.last_seen_at.date()
    spent = select(Spend).where(
        Spend.payer == learner_id, Spend.day >= today, Spend.unit.in_((Unit.USD, Unit.TOKENS))
    )
    used = [(row.day, row.unit, Spending(row.total, row.scheduled)) for row in await session.scalars(spent)]
    if quota := await session.get(Quota, (learner_id, learner.today(learner.last_seen_at))):
        used.append((today, Unit.QUESTIONS, Spending(quota.used)))
    accounts = await session.scalars(select(Account).where(Account.learner_id == learner_id))
    if rows := [
        {"payer": _payer(account, day), "day": day, "unit": unit, **spending._asdict()}
        for account in accounts
        for day, unit, spending in used
        if spending.total > 0
    ]:
        # A figure from an earlier erasure today is already part of this one.
        keeping = upsert(session, Spend)
        latest = {"total": keeping.excluded.total, "scheduled": keeping.excluded.scheduled}
        await session.execute(
            keeping.on_conflict_do_update(index_elements=["payer", "day", "unit"], set_=latest), rows
        )


async def used_before_erasure(session: AsyncSession, learner_days: Collection[tuple[int, date]]) -> Usage:
    """For each learner and day, what their accounts had used when they were erased on that day."""
    ids = {learner_id for learner_id, _ in learner_days} - {EVERYONE}
    accounts = (await session.scalars(select(Account).where(Account.learner_id.in_(ids)))).all()
    whose = {
        (_payer(account, day), day): account.learner_id
        for day in {day for _, day in learner_days}
        for account in accounts
    }
    # Linked accounts each hold a copy, so the greatest counts.
    kept = select(Spend).where(Spend.payer.in_({payer for payer, _ in whose})).order_by(Spend.total)
    return {
        (whose[row.payer, row.day], row.day, row.unit): Spending(row.total, row.scheduled)
        for row in await session.scalars(kept)
        if (row.payer, row.day) in whose
    }
