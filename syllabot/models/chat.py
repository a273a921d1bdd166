"""What agents may ask of a chat model."""

from collections.abc import AsyncGenerator
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from syllabot.prompts import Prompt
from syllabot.run import Run

Shape = TypeVar("Shape", bound=BaseModel)


class ChatModel(Protocol):
    """Every call has a deadline and bounded retries, reserves its cost first, and is a step of `run`.

    Calls raise `ModelError` or `OverBudget`. Reasoning never appears in what they return.
    """

    name: str  # "openai:gpt-6-luna"
    context_tokens: int
    small: bool  # an embedded model: give it the smallest jobs, and few of them

    def writes(self, language: str) -> bool: ...

    async def ask(self, run: Run, prompt: Prompt, shape: type[Shape], *, max_tokens: int) -> Shape:
        """A validated reply, after one repair at most."""

    def ask_partially(
        self, run: Run, prompt: Prompt, shape: type[Shape], *, max_tokens: int
    ) -> AsyncGenerator[dict[str, Any] | Shape, None]:
        """The JSON so far, without unfinished strings, each time it grows; last, the validated reply."""

    def stream(self, run: Run, prompt: Prompt, *, max_tokens: int) -> AsyncGenerator[str, None]:
        """Pieces of plain text. A reply that is cut short ends in `ModelError`."""
