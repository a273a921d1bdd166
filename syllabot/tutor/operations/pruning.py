"""Removing what has served its purpose. Lessons, attempts and everything else that learners own stay."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import InstrumentedAttribute

from syllabot.storage.codes import Code
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.storage.runs import RunRow
from syllabot.storage.schema import expire_upgrade_backups
from syllabot.storage.spending import EVERYONE, Spend
from syllabot.tutor.context import Tutor

_ROWS_AT_ONCE = 50  # a run takes its steps with it, and taps wait for each batch


async def prune(tutor: Tutor) -> None:
    now = tutor.now()
    old = now - timedelta(days=tutor.settings.trace_days)
    expire_upgrade_backups(tutor.db, before=now - timedelta(days=tutor.settings.backup_days))
    await _remove(tutor, RunRow.id, RunRow.started_at < old)
    await _remove(tutor, Outgoing.id, Outgoing.state.in_(Delivery) & (Outgoing.finished_at < old))
    await _remove(tutor, Code.digest, Code.expires_at < now)
    async with tutor.db.write() as session:
        # Caps look back one day. Only the overall figure is kept as history.
        yesterday = now.date() - timedelta(days=1)
        await session.execute(delete(Spend).where(Spend.payer != EVERYONE, Spend.day < yesterday))
        await session.execute(
            delete(Spend).where(Spend.payer < EVERYONE, Spend.day < now.date())
        )  # the erased


async def _remove(tutor: Tutor, key: InstrumentedAttribute[Any], outdated: ColumnElement[bool]) -> None:
    while True:
        async with tutor.db.write() as session:
            batch = (await session.scalars(select(key).where(outdated).limit(_ROWS_AT_ONCE))).all()
            if not batch:
                return
            await session.execute(delete(key.class_).where(key.in_(batch)))
