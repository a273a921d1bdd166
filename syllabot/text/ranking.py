"""Ranking texts by keywords (BM25) and by meaning, in flat arrays that are quick to load and join."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np
from numpy.typing import NDArray

from syllabot.text.sentences import terms

Floats = NDArray[np.float32]

# A posting is one integer: 32 bits of a keyword's hash, 24 of a passage's position, 8 of a count.
# Sorted, the postings of a keyword lie side by side.
_POSTING = np.dtype("<u8")
_SATURATION, _LIBRARY_SATURATION = 1.5, 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.75  # and its b
_WEAK_MATCH = 0.3
_MEANING_WEIGHT = 1.5
_USUAL_MEANING = 0.4  # per keyword score; assumed until embedded, or the newest passages would rank last
_UNRELATED = 0.2  # the cosine of texts that have nothing in common


def postings(title: str, passages: Iterable[str]) -> bytes:
    """An article's keywords, as a library stores them. The title counts in every passage."""
    heading = terms(title)
    entries = (
        _hash(term) | position << 8 | min(count, 255)
        for position, passage in enumerate(passages)
        for term, count in Counter(heading + terms(passage)).items()
    )
    return np.fromiter(entries, _POSTING).tobytes()


class KeywordIndex:
    """BM25 over some texts. It grows by whole articles without reading the earlier ones again."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self._entries: NDArray[np.uint64] = np.empty(0, _POSTING)
        self._lengths: NDArray[np.float64] = np.empty(0)
        self._add([(postings("", texts), len(texts))])

    def extended(self, articles: Sequence[tuple[bytes, int]]) -> "KeywordIndex":
        """A copy with more articles, each given as its postings and its number of passages."""
        grown = copy(self)
        grown._add(articles)
        return grown

    def scores(self, query: str) -> NDArray[np.float64]:
        """Each text's score. A keyword counts as often as the query repeats it."""
        return self._bm25(terms(query), _SATURATION)[0]

    def relative_scores(self, query: str) -> NDArray[np.float64]:
        """About 1 for a passage that holds every keyword once, whatever the query and the library."""
        scores, whole = self._bm25(set(terms(query)), _LIBRARY_SATURATION)
        return scores / whole if whole else scores

    def best(self, query: str, count: int) -> list[int]:
        """The positions of up to `count` texts that share a keyword with `query`, best first."""
        scores = self.scores(query)
        return [int(i) for i in (-scores).argsort(kind="stable")[:count] if scores[i] > 0]

    def _add(self, articles: Sequence[tuple[bytes, int]]) -> None:
        parts, size = [self._entries], len(self._lengths)
        for stored, passages in articles:
            parts.append(np.frombuffer(stored, _POSTING) + np.uint64(size << 8))
            size += passages
        entries = np.concatenate(parts)
        lengths = np.bincount(*_unpack(entries[len(self._entries) :]), minlength=size).astype(np.float64)
        lengths[: len(self._lengths)] = self._lengths
        entries.sort()
        self._entries, self._lengths = entries, lengths

    def _bm25(self, keywords: Iterable[str], saturation: float) -> tuple[NDArray[np.float64], float]:
        """Each text's score, and that of a text of usual length that holds every keyword once."""
        size = len(self._lengths)
        scores, whole = np.zeros(size), 0.0
        usual_length = max(self._lengths.sum(), 1) / max(size, 1)
        for term in keywords:
            bounds = np.array([_hash(term), _hash(term) | 0xFFFFFFFF], _POSTING)
            positions, counts = _unpack(self._entries[slice(*self._entries.searchsorted(bounds))])
            rarity = np.log1p((size - len(counts) + 0.5) / (len(counts) + 0.5))
            length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self._lengths[positions] / usual_length
            scores[positions] += rarity * counts * (saturation + 1) / (counts + saturation * length)
            whole += rarity
        return scores, whole


def best(keyword_scores: NDArray[np.float64], cosines: Floats, count: int) -> list[int]:
    """The best positions. Where few keywords match, as across languages, meaning decides.

    `cosines` covers the passages that have been embedded, which are the first.
    """
    # Against the best match, since half of a Korean query's character pairs never match anything.
    keywords = keyword_scores / keyword_scores.max(initial=_WEAK_MATCH)
    meaning = _USUAL_MEANING * keywords
    meaning[: len(cosines)] = np.maximum(cosines - _UNRELATED, 0)
    scores = keywords + _MEANING_WEIGHT * meaning
    top = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return sorted((int(i) for i in top if scores[i] > 0), key=lambda i: (-scores[i], i))


def _hash(term: str) -> int:
    return zlib.crc32(term.encode()) << 32


def _unpack(entries: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    return (entries >> 8 & 0xFFFFFF).astype(np.intp), (entries & 0xFF).astype(np.intp)
