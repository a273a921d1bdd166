"""Telling a message's action by its likeness to examples, where the writer is too slow to be asked.

It is kernel ridge regression. The kernel adds up likeness of wording and, if there is an embedder, of meaning.
"""

import asyncio
import hashlib
import math
import re
import tomllib
from collections import Counter, defaultdict
from functools import cache
from importlib.resources import files
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np

from syllabot.domain.requests import Action
from syllabot.models.embedding import Embedder
from syllabot.models.one_core import one_core
from syllabot.text.ranking import Floats

_RIDGE = 0.3
_SHARPNESS = 2.0  # how fast likeness of meaning falls with the angle between two embeddings
_MEANING_WEIGHT = 3.0  # against wording
_PLAINLY_A_QUESTION = 0.7  # by wording alone, so that most questions wait for no embedder
_ACTIONS = list(Action)


class Classifier:
    def __init__(self, embedder: Embedder | None, folder: Path) -> None:
        """The examples' embeddings are kept in `folder`, since they take seconds to make."""
        self._embedder, self._folder = embedder, folder
        self._fitted: tuple[Floats, Floats] | None = None
        self._fitting = asyncio.Lock()

    async def scores(self, text: str) -> dict[Action, float]:
        """For each action, about 1 if the text surely asks for it and about 0 if not. Raises `ModelError`."""
        text = text.casefold()
        examples = await asyncio.to_thread(_examples)
        wording = examples.likeness(text)
        scores = wording @ examples.weights
        if self._embedder and scores[_ACTIONS.index(Action.QUESTION)] < _PLAINLY_A_QUESTION:
            async with self._fitting:
                self._fitted = self._fitted or await self._fit(self._embedder, examples)
            embeddings, weights = self._fitted
            scores = (wording + _meaning(embeddings @ await self._embedder.embed(text))) @ weights
        return dict(zip(_ACTIONS, map(float, scores), strict=True))

    async def _fit(self, embedder: Embedder, examples: "_Examples") -> tuple[Floats, Floats]:
        digest = hashlib.sha256("\n".join([embedder.hub_id, *examples.texts]).encode()).hexdigest()
        kept = self._folder / f"requests-{digest[:16]}.npy"
        if not kept.exists():
            made = await embedder.embed_phrases(examples.texts)
            self._folder.mkdir(parents=True, exist_ok=True)
            np.save(unfinished := kept.with_suffix(f".{id(self)}.npy"), made)
            unfinished.replace(kept)
        embeddings = np.load(kept)
        return embeddings, await asyncio.to_thread(examples.weights_with, embeddings)


class _Examples:
    """The examples, and all that follows from their wording."""

    def __init__(self, labelled: list[tuple[str, Action]]) -> None:
        self.texts = [text.casefold() for text, _ in labelled]
        self._labels = np.eye(len(_ACTIONS))[[_ACTIONS.index(action) for _, action in labelled]]
        self._counts = Counter(feature for text in self.texts for feature in _features(text))
        holders = defaultdict(list)
        for number, text in enumerate(self.texts):
            for feature, weight in self._vector(text).items():
                holders[feature].append((number, weight))
        self._holders = {
            feature: tuple(map(np.array, zip(*held, strict=True))) for feature, held in holders.items()
        }
        self._kernel = np.stack([self.likeness(text) for text in self.texts])
        self.weights = self._solve(self._kernel)

    def likeness(self, text: str) -> Floats:
        """The cosine of the text's TF-IDF vector with each example's."""
        cosines = np.zeros(len(self.texts), np.float32)
        for feature, weight in self._vector(text).items():
            if feature in self._holders:
                numbers, weights = self._holders[feature]
                cosines[numbers] += weight * weights
        return cosines

    def weights_with(self, embeddings: Floats) -> Floats:
        with one_core:
            return self._solve(self._kernel + _meaning(embeddings @ embeddings.T))

    def _solve(self, kernel: Floats) -> Floats:
        with one_core:
            return np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), self._labels).astype(np.float32)

    def _vector(self, text: str) -> dict[str, float]:
        rarity = {f: math.log(len(self.texts) / (self._counts[f] + 3)) for f in _features(text)}
        length = math.hypot(*rarity.values())
        return {feature: weight / length for feature, weight in rarity.items()}


@cache
def _examples() -> _Examples:
    written = tomllib.loads((files(__package__) / "examples.toml").read_text("utf-8"))
    subjects = cycle(_parts(written["subjects"]))
    return _Examples(
        [
            (text, Action(action))
            for action, messages in written["messages"].items()
            for message in _parts(messages)
            for text in dict.fromkeys(message.format(subject=next(subjects)) for _ in range(2))
        ]
    )


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[|\n]", text) if part.strip()]


def _features(text: str) -> set[str]:
    """Words, pairs of words and runs of four letters. All numbers are alike."""
    words = re.findall(r"\w+|[?…]", re.sub(r"\d+", "0", re.sub("['’]", "", text)))
    runs = (f"<{word}>"[start : start + 4] for word in words for start in range(len(word) - 1))
    return {*runs, *(f" {word}" for word in words), *map(" ".join, pairwise(["^", *words, "$"]))}


def _meaning(cosines: Floats) -> Floats:
    return np.asarray(_MEANING_WEIGHT * np.exp(_SHARPNESS * (cosines - 1)), np.float32)
