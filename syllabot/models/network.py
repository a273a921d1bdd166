"""The parts of a transformer encoder, in numpy, over a hub checkpoint."""

from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import CompiledTokenizer, Tokenizer

from syllabot.text.ranking import Floats


def read_tokenizer(folder: Path) -> CompiledTokenizer:
    return Tokenizer.from_file(folder / "tokenizer.json").compile()


def by_head(x: Floats, heads: int) -> Floats:
    return x.reshape(len(x), heads, -1).transpose(1, 0, 2)


def gelu(x: Floats) -> Floats:
    """GELU in its tanh form, computed in place."""
    gate = x * x
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    x *= gate
    x *= 0.5
    return x


def softmax(x: Floats) -> Floats:
    """Softmax, computed in place."""
    x -= x.max(axis=-1, keepdims=True)
    np.exp(x, out=x)
    x /= x.sum(axis=-1, keepdims=True)
    return x


class Weights:
    """The tensors of a checkpoint, and the layers that every transformer is made of."""

    def __init__(self, folder: Path, epsilon: float) -> None:
        self._epsilon = epsilon
        self._tensors: dict[str, Floats] = {}
        with safe_open(folder / "model.safetensors", "numpy") as file:
            for name in file.keys():  # noqa: SIM118
                tensor = file.get_tensor(name)
                # The vocabulary is the largest tensor and is only looked up, so it stays as small as it came.
                self._tensors[name] = tensor if "word_embeddings" in name else tensor.astype(np.float32)

    def __getitem__(self, name: str) -> Floats:
        return self._tensors[f"{name}.weight"]

    def linear(self, name: str, x: Floats) -> Floats:
        y = x @ self[name].T
        y += self._tensors[f"{name}.bias"]
        return y

    def norm(self, name: str, x: Floats) -> Floats:
        x = x.copy()
        x -= x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self._epsilon)
        x *= self[name]
        x += self._tensors[f"{name}.bias"]
        return x

    def after_attention(self, layer: str, x: Floats, attended: Floats) -> Floats:
        x = self._add(f"{layer}.attention.output", x, attended)
        return self._add(f"{layer}.output", x, gelu(self.linear(f"{layer}.intermediate.dense", x)))

    def _add(self, name: str, x: Floats, change: Floats) -> Floats:
        return self.norm(f"{name}.LayerNorm", x + self.linear(f"{name}.dense", change))
