"""Removing what has served its purpose. Lessons, attempts and everything else that learners own stay."""

from datetime import timedelta

from syllabot.storage.pruning import delete_outdated
from syllabot.storage.schema import expire_upgrade_backups
from syllabot.tutor.context import Tutor


async def prune(tutor: Tutor) -> None:
    now = tutor.now()
    expire_upgrade_backups(tutor.db, before=now - timedelta(days=tutor.settings.backup_days))
    await delete_outdated(tutor.db, now, traces_before=now - timedelta(days=tutor.settings.trace_days))
