"""An embedded model that says whether one text follows from another."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from syllabot.models.hub import HubModel, cpu_count, processor
from syllabot.text.sentences import normalized

_BATCH_TOKENS = 1024  # enough to keep the processor busy, and soon over if the caller is cancelled
_ENGLISH_VOCABULARY = 128_100


class Pair(NamedTuple):
    premise: str
    hypothesis: str


class Relation(NamedTuple):
    """The probabilities that a hypothesis follows from its premise, and that it is ruled out by it."""

    follows: float
    clashes: float


_UNREAD = Relation(0.0, 1.0)


class EntailmentModel(HubModel["_Reader"]):
    """Scores premise and hypothesis pairs in threads, one batch to a core."""

    job = "the verifier"

    def __init__(self, hub_id: str) -> None:
        super().__init__(hub_id)
        self._cores = asyncio.Semaphore(cpu_count())

    async def is_multilingual(self) -> bool:
        return (await self.loaded()).multilingual

    async def relations(self, pairs: Sequence[Pair]) -> list[Relation]:
        """Raises `ModelError`."""
        reader = await self.loaded()
        # A hypothesis is never cut short, since its end would then pass unread.
        readable = await asyncio.to_thread(lambda: [pair for pair in pairs if reader.fits(pair.hypothesis)])

        async def score(batch: list[list[int]]) -> list[Relation]:
            async with self._cores:
                return await asyncio.to_thread(reader.relations, batch)

        batches = await asyncio.to_thread(list, reader.batches(readable))
        async with processor():
            found = await asyncio.gather(*map(score, batches))
        probabilities = dict(zip(readable, chain.from_iterable(found), strict=True))
        return [probabilities.get(pair, _UNREAD) for pair in pairs]

    def _read(self, folder: Path) -> "_Reader":
        return _Reader(folder)


class _Reader:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Truncation

        from syllabot.models.entailment_network import Deberta
        from syllabot.models.network import read_tokenizer

        self._network = Deberta(folder)
        self._tokenizer = read_tokenizer(folder)
        self._truncation = Truncation(self._network.max_tokens, "only_first")
        self.multilingual: bool = self._tokenizer.get_vocab_size() > _ENGLISH_VOCABULARY

    def fits(self, hypothesis: str) -> bool:
        encoded = self._tokenizer.encode(
            hypothesis, encode_special_tokens=True, padding=None, truncation=None
        )
        return len(encoded) <= self._network.max_tokens // 2

    def batches(self, pairs: Sequence[Pair]) -> Iterator[list[list[int]]]:
        batch: list[list[int]] = []
        for pair in pairs:
            # A source that holds the text "[SEP]" must not be able to end the premise with it.
            texts = tuple(map(normalized, pair))  # or the tokenizer would read 10⁸ as 108
            encoded = self._tokenizer.encode(
                texts, encode_special_tokens=True, padding=None, truncation=self._truncation
            )
            batch.append(encoded.ids)
            if sum(map(len, batch)) >= _BATCH_TOKENS or len(batch) >= len(pairs) / cpu_count():
                yield batch
                batch = []
        if batch:
            yield batch

    def relations(self, batch: list[list[int]]) -> list[Relation]:
        labels = self._network.labels
        follows = labels.index("entailment")
        # A model with two labels cannot tell what is ruled out from what does not follow.
        clashes = labels.index("contradiction") if "contradiction" in labels else 1 - follows
        return [Relation(float(row[follows]), float(row[clashes])) for row in self._network.classify(batch)]
