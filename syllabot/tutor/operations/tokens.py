"""Which bots' tokens their platforms reject. It is stored, since /health may be served by another process."""

from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.platforms import BOT_SETUP, Platform
from syllabot.settings import Settings
from syllabot.storage.alerts import clear_alert, raise_once, raised_among


def how_to_mend(platform: Platform) -> str:
    return f"{BOT_SETUP[platform].rejected} Restart Syllabot after that."


async def record(session: AsyncSession, platform: Platform, now: datetime, *, rejected: bool) -> None:
    if rejected:
        await raise_once(session, _subject(platform), now, quiet_since=now)
    else:
        await clear_alert(session, _subject(platform))


async def rejected_tokens(session: AsyncSession, settings: Settings) -> list[Platform]:
    platforms = {_subject(platform): platform for platform in settings.bot_tokens}
    return [platforms[subject] for subject in await raised_among(session, platforms)]


def _subject(platform: Platform) -> str:
    return f"token_rejected:{platform}"
