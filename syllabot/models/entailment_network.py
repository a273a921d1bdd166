"""DeBERTa-v3 in numpy, straight from a hub checkpoint: these have no ONNX build, and torch is gigabytes."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from syllabot.models.network import Weights, by_head, gelu, softmax
from syllabot.models.one_core import one_core
from syllabot.text.ranking import Floats

# What this forward pass takes for granted, and every DeBERTa-v3 checkpoint has.
_ARCHITECTURE = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}


class Deberta:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.labels = [label.lower() for label in config.get("id2label", {}).values()]
        if not _ARCHITECTURE.items() <= config.items() or "entailment" not in self.labels:
            raise ValueError("it is not a DeBERTa-v3 model trained for entailment")
        self.max_tokens: int = config["max_position_embeddings"]
        self._heads: int = config["num_attention_heads"]
        self._buckets: int = config["position_buckets"]
        self._weights = Weights(folder, config["layer_norm_eps"])
        layers = (f"deberta.encoder.layer.{i}" for i in range(config["num_hidden_layers"]))
        with one_core:
            self._positions = {layer: self._project_positions(layer) for layer in layers}

    def classify(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Each tokenised text's probability for each label. Texts are laid end to end, with no padding."""
        weights = self._weights
        starts = np.cumsum([0, *map(len, texts)])
        words = weights["deberta.embeddings.word_embeddings"][np.concatenate(texts)]
        x = weights.norm("deberta.embeddings.LayerNorm", words.astype(np.float32))
        with one_core:
            for layer in self._positions:
                parts = [
                    weights.linear(f"{layer}.attention.self.{p}_proj", x) for p in ("query", "key", "value")
                ]
                attended = [self._attend(layer, *(part[a:b] for part in parts)) for a, b in pairwise(starts)]
                x = weights.after_attention(layer, x, np.concatenate(attended))
        return softmax(weights.linear("classifier", gelu(weights.linear("pooler.dense", x[starts[:-1]]))))

    def _attend(self, layer: str, query: Floats, key: Floats, value: Floats) -> Floats:
        """Words attend to words, words to relative positions, and relative positions to words."""
        length = len(query)
        query, key, value = (by_head(x, self._heads) for x in (query, key, value))
        buckets = self._bucket_of_pair[:length, :length]
        in_use = slice(buckets.min(), buckets.max() + 1)
        position_query, position_key = (projected[:, in_use] for projected in self._positions[layer])
        # Flat indices into each head's table of words by buckets: far faster than indexing two axes.
        rows = np.arange(length)[:, None] * (in_use.stop - in_use.start) - in_use.start
        scores = query @ key.mT
        scores += (query @ position_key.mT).reshape(self._heads, -1).take(buckets + rows, axis=1)
        scores += (key @ position_query.mT).reshape(self._heads, -1).take(buckets + rows.T, axis=1)
        scores /= (3 * query.shape[-1]) ** 0.5
        return (softmax(scores) @ value).transpose(1, 0, 2).reshape(length, -1)

    def _project_positions(self, layer: str) -> list[Floats]:
        weights = self._weights
        positions = weights.norm("deberta.encoder.LayerNorm", weights["deberta.encoder.rel_embeddings"])
        names = (f"{layer}.attention.self.{part}_proj" for part in ("query", "key"))
        return [by_head(weights.linear(name, positions), self._heads) for name in names]

    @cached_property
    def _bucket_of_pair(self) -> NDArray[np.intp]:
        """Near distances have a bucket each, and far ones share them on a log scale."""
        distance = np.subtract.outer(np.arange(self.max_tokens), np.arange(self.max_tokens))
        near = self._buckets // 2
        scale = np.log(np.maximum(abs(distance), near) / near) / np.log((self.max_tokens - 1) / near)
        far = np.sign(distance) * (np.ceil(scale * (near - 1)) + near)
        return np.where(abs(distance) <= near, distance, far).astype(np.intp) + self._buckets
