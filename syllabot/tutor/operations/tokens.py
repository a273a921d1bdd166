"""Which bots' tokens their platforms reject. It is stored, since /health may be served by another process."""

from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Platform
from syllabot.settings import Settings
from syllabot.storage.alerts import Alert, raise_once

REJECTED = {
    Platform.TELEGRAM: "Telegram rejects TELEGRAM_BOT_TOKEN. Copy it again from @BotFather, or run `syllabot init`.",
    Platform.DISCORD: "Discord rejects DISCORD_BOT_TOKEN. Reset it in the developer portal, then run `syllabot init`.",
}


def platforms_in_use(settings: Settings) -> list[Platform]:
    tokens = {Platform.TELEGRAM: settings.telegram_bot_token, Platform.DISCORD: settings.discord_bot_token}
    return [platform for platform, token in tokens.items() if token]


def how_to_mend(platform: Platform) -> str:
    return f"{REJECTED[platform]} Restart Syllabot after that."


async def record(session: AsyncSession, platform: Platform, now: datetime, *, rejected: bool) -> None:
    if rejected:
        await raise_once(session, _subject(platform), now, quiet_since=now)
    else:
        await session.execute(delete(Alert).where(Alert.subject == _subject(platform)))


async def rejected_tokens(session: AsyncSession, settings: Settings) -> list[Platform]:
    platforms = {_subject(platform): platform for platform in platforms_in_use(settings)}
    raised = select(Alert.subject).where(Alert.subject.in_(platforms)).order_by(Alert.subject)
    return [platforms[subject] for subject in await session.scalars(raised)]


def _subject(platform: Platform) -> str:
    return f"token_rejected:{platform}"
