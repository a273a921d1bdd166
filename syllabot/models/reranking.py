"""The embedded models that say which text answers a question."""

import asyncio
from collections.abc import Sequence

from syllabot.domain.runs import DataSource
from syllabot.models.embedding import Encoder
from syllabot.run import Run


class Reranker:
    """Each model is fetched only when it is needed. Both methods raise `ModelError`."""

    def __init__(self) -> None:
        self._english = Encoder("cross-encoder/ms-marco-MiniLM-L6-v2")
        self._multilingual = Encoder("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
        self._reader = Encoder("deepset/tinyroberta-squad2")

    async def relevance(self, run: Run, question: str, texts: Sequence[str], *, english: bool) -> list[float]:
        """The log odds that each text is what the question is after."""
        encoder = self._english if english else self._multilingual
        async with run.step("answer/rerank", f"local:{encoder.hub_id}", DataSource.LOCAL) as step:
            step.items_returned = len(texts)
            return await asyncio.to_thread((await encoder.loaded()).relevance, question, texts)

    async def answerability(self, run: Run, question: str, text: str) -> float:
        """The log odds that an English text answers the question as put, and not merely one like it."""
        async with run.step("answer/read", f"local:{self._reader.hub_id}", DataSource.LOCAL) as step:
            odds = await asyncio.to_thread((await self._reader.loaded()).answerability, question, text)
            step.detail["log_odds"] = round(odds, 2)
            return odds
