"""The embedded models behind search: one turns text into vectors, the other says what answers a question."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from syllabot.domain.errors import ModelError
from syllabot.domain.ranking import Floats
from syllabot.domain.runs import DataSource
from syllabot.models.hub import download, has_local_extra
from syllabot.run import Run
from syllabot.settings.answers import AnswerSettings

if TYPE_CHECKING:
    from syllabot.models.embedding_network import Bert

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_QUERIES_KEPT = 256


class _Encoder:
    """Downloaded and loaded on first use. It computes in a thread."""

    def __init__(self, hub_id: str) -> None:
        self.hub_id = hub_id
        self._network: Bert | None = None
        self._loading = asyncio.Lock()

    async def loaded(self) -> "Bert":
        async with self._loading:
            if self._network is None:
                folder = await download(self.hub_id, FILES)
                try:
                    self._network = await asyncio.to_thread(_read, folder)
                except Exception as error:  # safetensors and tokenizers raise plain exceptions
                    raise ModelError(f"{self.hub_id} cannot be used for search: {error}.") from error
            return self._network


class Embedder(_Encoder):
    def __init__(self, hub_id: str) -> None:
        super().__init__(hub_id)
        self._queries: OrderedDict[str, Floats] = OrderedDict()

    async def dimension(self) -> int:
        return (await self.loaded()).dimension

    async def embed(self, text: str) -> Floats:
        """A unit vector. Raises `ModelError`."""
        return await asyncio.to_thread((await self.loaded()).embed, text)

    async def embed_query(self, text: str) -> Floats:
        """Queries are cached in memory only, so that none outlives its asker's /forget on disk."""
        key = self.key(text, "query", await self.dimension())
        vector = self._queries[key] if key in self._queries else await self.embed(text)
        self._queries[key] = vector
        if len(self._queries) > _QUERIES_KEPT:
            self._queries.popitem(last=False)
        return vector

    def key(self, text: str, task: Literal["query", "passage"], dimension: int) -> str:
        """What an embedding is cached under."""
        return hashlib.sha256(json.dumps([text, self.hub_id, task, dimension]).encode()).hexdigest()


class Reranker:
    """Two cross-encoders. The English one is a fifth of the size, and the other is fetched only if needed."""

    def __init__(self) -> None:
        self._english = _Encoder("cross-encoder/ms-marco-MiniLM-L6-v2")
        self._multilingual = _Encoder("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")

    async def scores(self, run: Run, question: str, texts: Sequence[str], *, english: bool) -> list[float]:
        """The log odds that each text answers the question. Raises `ModelError`."""
        encoder = self._english if english else self._multilingual
        async with run.step("answer/rerank", f"local:{encoder.hub_id}", DataSource.LOCAL) as step:
            step.items_returned = len(texts)
            return await asyncio.to_thread((await encoder.loaded()).relevance, question, texts)


def open_embedder(settings: AnswerSettings) -> Embedder | None:
    if settings.embedder == "none" or not has_local_extra():
        return None
    return Embedder(settings.embedder.removeprefix("local:"))


def _read(folder: Path) -> "Bert":
    from syllabot.models.embedding_network import Bert

    return Bert(folder)
