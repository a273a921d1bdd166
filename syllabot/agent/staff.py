from dataclasses import dataclass

from syllabot.agent.verify.contract import Verifier
from syllabot.models.chat import ChatModel


@dataclass(frozen=True)
class Staff:
    """Who does what. The verifier is never the writer, whose blind spots it would share."""

    writer: ChatModel
    planner: ChatModel
    verifier: Verifier
