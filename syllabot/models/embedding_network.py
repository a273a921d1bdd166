"""BERT and RoBERTa in numpy, straight from a hub checkpoint, to embed, rerank and find answers."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Truncation

from syllabot.models.network import Weights, by_head, read_tokenizer, softmax
from syllabot.models.one_core import one_core
from syllabot.text.ranking import Floats

_WINDOW = 126  # sentence embedders are trained on texts of 128 tokens, two of them markers
_MOST_WINDOWS = 4
_PAIR_TOKENS = 384


class Bert:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if config.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
            raise ValueError("it is neither a BERT nor a RoBERTa model")
        self.dimension: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._layers: int = config["num_hidden_layers"]
        self._roberta = config["model_type"] != "bert"
        has_head = config["architectures"][0].endswith(("Classification", "QuestionAnswering"))
        self._body = ("roberta." if self._roberta else "bert.") if has_head else ""
        self._weights = Weights(folder, config["layer_norm_eps"])
        self._tokenizer = read_tokenizer(folder)

    def embed(self, text: str) -> Floats:
        """A unit vector: the mean over all tokens, read in windows."""
        opening, *words, closing = self._encode(text, _WINDOW * _MOST_WINDOWS).ids
        windows = np.array_split(np.array(words, np.intp), max(-(-len(words) // _WINDOW), 1))
        return _direction(self._states([[opening, *window, closing] for window in windows]))

    def embed_phrases(self, texts: Sequence[str]) -> Floats:
        """A row for each text, of which one window is read. It takes a third of the time of `embed` on each."""
        phrases = [self._encode(text, _WINDOW).ids for text in texts]
        return np.stack([_direction(states) for states in _apart(self._states(phrases), phrases)])

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """A cross-encoder's log odds that each text answers the question."""
        first_tokens = np.stack([states[0] for states in self._read_pairs(question, texts)])
        pool, score = (
            ("classifier.dense", "classifier.out_proj")
            if self._roberta
            else ("bert.pooler.dense", "classifier")
        )
        odds = self._weights.linear(score, np.tanh(self._weights.linear(pool, first_tokens)))
        return [float(row[0]) for row in odds]

    def answerability(self, question: str, text: str) -> float:
        """A reader's log odds that some span of `text` is the answer, against there being none."""
        [states] = self._read_pairs(question, [text])
        starts, ends = self._weights.linear("qa_outputs", states).T
        in_text = slice(len(self._encode((question, ""), _PAIR_TOKENS).ids) - 1, -1)
        spans = np.maximum.accumulate(starts[in_text]) + ends[in_text]
        # The opening marker stands for "no answer". A question that fills the window leaves no span.
        return float(spans.max(initial=-1e3) - starts[0] - ends[0])

    def _read_pairs(self, question: str, texts: Sequence[str]) -> list[Floats]:
        pairs = [self._encode((question, text), _PAIR_TOKENS) for text in texts]
        segments = None if self._roberta else [segment for pair in pairs for segment in pair.type_ids]
        tokens = [pair.ids for pair in pairs]
        return _apart(self._states(tokens, segments), tokens)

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
                x = weights.after_attention(layer, x, np.concatenate(attended))
        return x

    def _attend(self, *parts: Floats) -> Floats:
        query, key, value = (by_head(x, self._heads) for x in parts)
        attention = softmax((query / query.shape[-1] ** 0.5) @ key.mT)
        return (attention @ value).transpose(1, 0, 2).reshape(len(parts[0]), -1)


def _apart(states: Floats, texts: Sequence[Sequence[int]]) -> list[Floats]:
    return np.split(states, np.cumsum([len(text) for text in texts[:-1]], dtype=np.intp))


def _direction(states: Floats) -> Floats:
    mean = states.mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean), np.float32)
