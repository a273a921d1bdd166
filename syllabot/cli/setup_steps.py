"""Each token and key that `syllabot init` asks for: where to get it, and how to check it."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from syllabot.bot.channels.checks import check_token
from syllabot.domain.errors import BadInput, SourceError
from syllabot.domain.people import Platform
from syllabot.models.backend import ModelUnavailable
from syllabot.models.lineup import ANTHROPIC_MODELS, OPENAI_MODELS, open_chat_model
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.sources.source import Query


@dataclass(frozen=True)
class Step:
    title: str
    variable: str
    guide: str
    # Gives a bot's link. `BadInput` means that the value is wrong; any other error, that nobody could say.
    check: Callable[[str, Settings], Awaitable[str | None]]


async def _check_model(usual: str, _key: str, settings: Settings) -> None:
    provider = usual.partition(":")[0]
    chosen = (settings.writer, settings.planner, settings.verifier)
    name = next((name for name in chosen if name and name.startswith(f"{provider}:")), usual)
    async with aclosing(open_chat_model(name, settings)) as model:
        try:
            await model.retirement()
        except ModelUnavailable as refusal:
            raise BadInput(str(refusal)) from None


async def _check_tavily(key: str, settings: Settings) -> None:
    from syllabot.sources.tavily import Tavily

    run = Run()
    async with aclosing(Tavily(key, settings.tavily_base_url, fee_usd=0)) as tavily:
        try:
            await tavily.search(run, Query(text="spaced repetition", limit=1))
        except SourceError as error:
            if any(step.detail.get("needs_operator") for step in run.steps):
                raise BadInput(str(error)) from None
            raise


STEPS = (
    Step(
        "Telegram",
        "TELEGRAM_BOT_TOKEN",
        "Open https://t.me/BotFather, send /newbot, and choose a name. It answers with a token.",
        partial(check_token, Platform.TELEGRAM),
    ),
    Step(
        "Discord",
        "DISCORD_BOT_TOKEN",
        "At https://discord.com/developers/applications choose New Application, then Bot, then Reset Token.",
        partial(check_token, Platform.DISCORD),
    ),
    Step(
        "OpenAI",
        "OPENAI_API_KEY",
        "A key from https://platform.openai.com/api-keys. With neither this nor Anthropic's, small models\n"
        "run on this machine: free, but slower, plainer and in English only.",
        partial(_check_model, OPENAI_MODELS[0]),
    ),
    Step(
        "Anthropic",
        "ANTHROPIC_API_KEY",
        "A key from https://console.anthropic.com. With both keys, one company's model checks the other's.",
        partial(_check_model, ANTHROPIC_MODELS[0]),
    ),
    Step(
        "Tavily",
        "TAVILY_API_KEY",
        "A key from https://app.tavily.com adds web search to Wikipedia and arXiv. Checking it takes one credit.",
        _check_tavily,
    ),
)
