import asyncio
from dataclasses import dataclass

from syllabot.agent.verify.choose import open_verifier
from syllabot.agent.verify.contract import Verifier
from syllabot.models.chat import ChatModel
from syllabot.models.lineup import choose_fallbacks, choose_models, open_chat_model
from syllabot.settings.models import ModelSettings


@dataclass(frozen=True)
class Staff:
    """Who does what. The verifier is never the writer, whose blind spots it would share."""

    writer: ChatModel
    planner: ChatModel
    verifier: Verifier

    async def warm(self) -> None:
        """Import, download and load ahead of the first call, which would otherwise wait for it."""
        for member in (self.writer, self.planner, self.verifier):
            await member.warm()

    async def aclose(self) -> None:
        await asyncio.gather(self.writer.aclose(), self.planner.aclose(), self.verifier.aclose())


def hire(settings: ModelSettings) -> Staff:
    lineup = choose_models(settings)
    fallbacks = choose_fallbacks(lineup, settings)
    chat = {
        name: open_chat_model(name, settings, fallbacks.get(name)) for name in (lineup.writer, lineup.planner)
    }
    verifier = open_verifier(lineup.verifier, settings, fallbacks.get(lineup.verifier))
    return Staff(chat[lineup.writer], chat[lineup.planner], verifier)
