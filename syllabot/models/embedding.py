"""The embedded model that turns text into vectors, for search."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from syllabot.domain.ranking import Floats
from syllabot.models.hub import HubModel, has_local_extra, processor
from syllabot.settings.answers import AnswerSettings

if TYPE_CHECKING:
    from syllabot.models.embedding_network import Bert

_QUERIES_KEPT = 256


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
        """A unit vector. Raises `ModelError`."""
        return await asyncio.to_thread((await self.loaded()).embed, text)

    async def embed_passage(self, text: str) -> Floats:
        """A library's passages are many, so each waits its turn on the processor."""
        async with processor():
            return await self.embed(text)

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


def open_embedder(settings: AnswerSettings) -> Embedder | None:
    if settings.embedder == "none" or not has_local_extra():
        return None
    return Embedder(settings.embedder.removeprefix("local:"))
