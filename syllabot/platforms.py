"""The registry of chat platforms. It imports nothing of Syllabot's and no platform's library.

Code that deals with every platform names none of them. It uses:

- `CHAT_PLATFORMS`, for those that the service runs (all but the terminal);
- `settings.bot_tokens`, for those in use, each with its token;
- `BOT_SETUP[platform]`, for the variable that holds a token and what to tell the operator about it;
- `TOKEN_VARIABLES`, to name all those variables in a message;
- `platform.title()`, for the name that people read.

To add a platform, give it a member of `Platform` and an entry in `BOT_SETUP`, and write the package
`syllabot.bot.channels.<name>`, which is imported only when the platform is used.
`syllabot.bot.channels.serve` says what that package must provide.
"""

from dataclasses import dataclass
from enum import StrEnum


class Platform(StrEnum):
    TELEGRAM = "telegram"
    DISCORD = "discord"
    TERMINAL = "terminal"


@dataclass(frozen=True)
class BotSetup:
    """How an operator gives Syllabot a bot on one platform."""

    variable: str  # holds the token
    guide: str  # how to get a token
    rejected: str  # what to do about a token that the platform refuses


BOT_SETUP = {
    Platform.TELEGRAM: BotSetup(
        "TELEGRAM_BOT_TOKEN",
        "Open https://t.me/BotFather, send /newbot, and choose a name. It answers with a token.",
        "Telegram rejects TELEGRAM_BOT_TOKEN. Copy it again from @BotFather, or run `syllabot init`.",
    ),
    Platform.DISCORD: BotSetup(
        "DISCORD_BOT_TOKEN",
        "At https://discord.com/developers/applications choose New Application, then Bot, then Reset Token.",
        "Discord rejects DISCORD_BOT_TOKEN. Reset it in the developer portal, then run `syllabot init`.",
    ),
}
CHAT_PLATFORMS = tuple(BOT_SETUP)
TOKEN_VARIABLES = " or ".join(setup.variable for setup in BOT_SETUP.values())
