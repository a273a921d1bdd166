"""Checks a bot's token with its platform, for `init` and `doctor`."""

from importlib import import_module

from syllabot.platforms import Platform
from syllabot.settings import Settings


async def check_token(platform: Platform, token: str, settings: Settings) -> str:
    """The link by which people reach the bot. Raises `BadInput` for a wrong token, `ChannelError` for no answer."""
    client = import_module(f"syllabot.bot.channels.{platform}.client")  # only the library that is needed
    return str(await client.invite_link(token, settings))
