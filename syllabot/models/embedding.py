"""The embedded model that turns text into vectors, for search."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from more_itertools import chunked

from syllabot.models.hub import HubModel, has_local_extra, processor
from syllabot.settings.questions import AnswerSettings
from syllabot.text.ranking import Floats

if TYPE_CHECKING:
    from syllabot.models.embedding_network import Bert

_QUERIES_KEPT = 256
_PHRASES_AT_ONCE = 50


class Encoder(HubModel["Bert"]):
    job = "used for search"

    def _read(self, folder: Path) -> "Bert":
        from syllabot.models.embedding_network import Bert

        return Bert(folder)


class Embedder(Encoder):
    def __init__(self, hub_id: str) -> None:
        super().__init__(hub_id)
        self._queries: OrderedDict[str, Floats] = OrderedDict()

    async def dimension(self) -> int:
        return (await self.loaded()).dimension

    async def embed(self, text: str) -> Floats:
        """The text as a unit vector. Raises `ModelError`."""
        return await asyncio.to_thread((await self.loaded()).embed, text)

    async def embed_phrases(self, texts: Sequence[str]) -> Floats:
        """A row for each of many short texts. Raises `ModelError`."""
        network = await self.loaded()
        batches = chunked(texts, _PHRASES_AT_ONCE)
        return np.concatenate([await asyncio.to_thread(network.embed_phrases, batch) for batch in batches])

    async def embed_passage(self, text: str) -> Floats:
        """Like `embed`, but waits its turn on the processor, since a library's passages are many."""
        async with processor():
            return await self.embed(text)

    async def embed_query(self, text: str) -> Floats:
        """Like `embed`, with a cache. It is in memory only, so that no query outlives a /forget on disk."""
        key = self.key(text, "query", await self.dimension())
        vector = self._queries[key] if key in self._queries else await self.embed(text)
        self._queries[key] = vector
        if len(self._queries) > _QUERIES_KEPT:
            self._queries.popitem(last=False)
        return vector

    def key(self, text: str, task: Literal["query", "passage"], dimension: int) -> str:
        """What an embedding is cached under."""
        return hashlib.sha256(json.dumps([text, self.hub_id, task, dimension]).encode()).hexdigest()


def open_embedder(settings: AnswerSettings) -> Embedder | None:
    if settings.embedder == "none" or not has_local_extra():
        return None
    return Embedder(settings.embedder.removeprefix("local:"))
