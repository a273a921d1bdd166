"""Each value that `syllabot init` asks for: where to get it, and how to check it."""

import re
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from syllabot.bot.channels.checks import check_token
from syllabot.domain.errors import BadInput, ModelError, SourceError
from syllabot.models.backend import TransientError, WorkspaceNeeded
from syllabot.models.selection import ANTHROPIC_MODELS, OPENAI_MODELS, open_chat_model
from syllabot.platforms import BOT_SETUP
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.sources.source import Query


@dataclass(frozen=True)
class SetupStep:
    title: str
    variable: str
    guide: str
    # Gives a bot's link. `BadInput` means that the value is wrong; any other error, that nobody could say.
    check: Callable[[str, Settings], Awaitable[str | None]]
    secret: bool = True
    is_bot: bool = False
    accepted: str = "It works."


def named_models(provider: str, settings: Settings) -> list[str]:
    chosen = dict.fromkeys((settings.writer, settings.planner, settings.verifier))
    return [name for name in chosen if name and name.startswith(f"{provider}:")]


async def prove_model(name: str, settings: Settings) -> None:
    async with aclosing(open_chat_model(name, settings)) as model:
        await model.prove()


async def _check_model(usual: str, _value: str, settings: Settings) -> None:
    try:
        for name in named_models(usual.partition(":")[0], settings) or [usual]:
            await prove_model(name, settings)
    except (TransientError, WorkspaceNeeded):
        raise
    except ModelError as refusal:
        raise BadInput(str(refusal)) from None


async def _check_contact(contact: str, _settings: Settings) -> None:
    if not re.search(r"\S@\S+\.\w|https?://\S+\.\w", contact):
        raise BadInput("Give an e-mail address, or a site's whole address with its https://.")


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
    *(
        SetupStep(platform.title(), bot.variable, bot.guide, partial(check_token, platform), is_bot=True)
        for platform, bot in BOT_SETUP.items()
    ),
    SetupStep(
        "OpenAI",
        "OPENAI_API_KEY",
        "A key from https://platform.openai.com/api-keys. With neither this nor Anthropic's, small models\n"
        "run on this machine: free, but slower, plainer and in only a few languages.",
        partial(_check_model, OPENAI_MODELS[0]),
    ),
    SetupStep(
        "Anthropic",
        "ANTHROPIC_API_KEY",
        "A key from https://console.anthropic.com. With both keys, one company's model checks the other's.",
        partial(_check_model, ANTHROPIC_MODELS[0]),
    ),
    SetupStep(
        "Tavily",
        "TAVILY_API_KEY",
        "A key from https://app.tavily.com adds web search to Wikipedia and arXiv. Checking it takes one credit.",
        _check_tavily,
    ),
    SetupStep(
        "Wikipedia",
        "SYLLABOT_CONTACT",
        "Your e-mail address or site. Wikipedia allows 200 requests a minute to a program that names one, and\n"
        "10 to others, which keeps a class waiting. Sites that the bot reads will see it.",
        _check_contact,
        secret=False,
        accepted="It is noted.",
    ),
)
# Asked for only when Anthropic says that the key needs it.
WORKSPACE = SetupStep(
    "Anthropic workspace",
    "ANTHROPIC_WORKSPACE_ID",
    "This key belongs to no single workspace, so Anthropic needs to be told which one pays. Its ID starts with\n"
    "wrkspc_, and is under Settings, Workspaces in the Claude Console.",
    partial(_check_model, ANTHROPIC_MODELS[0]),
    secret=False,
)
