"""Opening the verifier that a model name stands for."""

from syllabot.agent.verify.chat import ChatVerifier
from syllabot.agent.verify.contract import Verifier
from syllabot.agent.verify.embedded import MULTILINGUAL_MODEL, EmbeddedVerifier
from syllabot.models.entailment import EntailmentModel
from syllabot.models.selection import open_chat_model
from syllabot.settings.models import ModelSettings


def open_verifier(name: str, settings: ModelSettings, fallback: str | None = None) -> Verifier:
    """The verifier for `openai:MODEL`, `anthropic:MODEL` or `local:HUB_ID`. Nothing loads before use."""
    provider, _, hub_id = name.partition(":")
    if provider == "local":
        return EmbeddedVerifier(EntailmentModel(hub_id), EntailmentModel(MULTILINGUAL_MODEL))
    return ChatVerifier(open_chat_model(name, settings, fallback))
