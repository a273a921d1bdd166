"""BERT and XLM-RoBERTa in numpy, straight from a hub checkpoint, for embedding and reranking."""

import json
import threading
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController
from tokenizers import Encoding, Truncation

from syllabot.models.network import Floats, Weights, gelu, read_tokenizer, softmax

_WINDOW = 126  # sentence embedders are trained on texts of 128 tokens, two of them markers
_MOST_WINDOWS = 4
_PAIR_TOKENS = 384


class _OneCore:
    """Holds BLAS to one thread while anyone is inside.

    Its threads spin as they wait for each other, which made these small models ten times slower or worse
    whenever another core was busy.
    """

    def __init__(self) -> None:
        self._pools = ThreadpoolController()
        self._lock = threading.Lock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._limit = self._pools.limit(limits=1, user_api="blas")

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_core = _OneCore()


class Bert:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if config.get("model_type") not in ("bert", "xlm-roberta"):
            raise ValueError("it is neither a BERT nor an XLM-RoBERTa model")
        self.dimension: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._layers: int = config["num_hidden_layers"]
        self._roberta = config["model_type"] == "xlm-roberta"
        classifies = config["architectures"][0].endswith("Classification")
        self._body = ("roberta." if self._roberta else "bert.") if classifies else ""
        self._weights = Weights(folder, config["layer_norm_eps"])
        self._tokenizer = read_tokenizer(folder)

    def embed(self, text: str) -> Floats:
        """A unit vector: the mean over all tokens, read in windows."""
        opening, *words, closing = self._encode(text, _WINDOW * _MOST_WINDOWS).ids
        windows = np.array_split(np.array(words, np.intp), max(-(-len(words) // _WINDOW), 1))
        mean = self._states([[opening, *window, closing] for window in windows]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """A cross-encoder's log odds that each text answers the question."""
        pairs = [self._encode((question, text), _PAIR_TOKENS) for text in texts]
        segments = None if self._roberta else [segment for pair in pairs for segment in pair.type_ids]
        states = self._states([pair.ids for pair in pairs], segments)
        first_tokens = states[np.cumsum([0, *(len(pair.ids) for pair in pairs[:-1])])]
        pool, score = (
            ("classifier.dense", "classifier.out_proj")
            if self._roberta
            else ("bert.pooler.dense", "classifier")
        )
        odds = self._weights.linear(score, np.tanh(self._weights.linear(pool, first_tokens)))
        return [float(row[0]) for row in odds]

    def _encode(self, text: str | tuple[str, str], limit: int) -> Encoding:
        # A source that holds the text "[SEP]" must not be able to end its part with it.
        return self._tokenizer.encode(
            text, encode_special_tokens=True, padding=None, truncation=Truncation(limit)
        )

    def _states(self, texts: Sequence[Sequence[int]], segments: Sequence[int] | None = None) -> Floats:
        """Every token's last state. Texts are laid end to end, with no padding."""
        weights, table = self._weights, f"{self._body}embeddings"
        starts = np.cumsum([0, *map(len, texts)])
        # RoBERTa keeps its first two positions for padding.
        positions = np.concatenate([np.arange(len(text)) for text in texts]) + 2 * self._roberta
        x = weights[f"{table}.word_embeddings"][np.concatenate(texts)].astype(np.float32)
        x += weights[f"{table}.position_embeddings"][positions]
        x += weights[f"{table}.token_type_embeddings"][np.array(segments or 0)]
        x = weights.norm(f"{table}.LayerNorm", x)
        with one_core:
            for layer in (f"{self._body}encoder.layer.{i}" for i in range(self._layers)):
                parts = [weights.linear(f"{layer}.attention.self.{p}", x) for p in ("query", "key", "value")]
                attended = [self._attend(*(part[a:b] for part in parts)) for a, b in pairwise(starts)]
                x = self._add(f"{layer}.attention.output", x, np.concatenate(attended))
                x = self._add(f"{layer}.output", x, gelu(weights.linear(f"{layer}.intermediate.dense", x)))
        return x

    def _add(self, name: str, x: Floats, change: Floats) -> Floats:
        return self._weights.norm(f"{name}.LayerNorm", x + self._weights.linear(f"{name}.dense", change))

    def _attend(self, *parts: Floats) -> Floats:
        query, key, value = (x.reshape(len(x), self._heads, -1).transpose(1, 0, 2) for x in parts)
        attention = softmax((query / query.shape[-1] ** 0.5) @ key.mT)
        return (attention @ value).transpose(1, 0, 2).reshape(len(parts[0]), -1)
