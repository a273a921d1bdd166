"""Sentences and keyword ranking, the same for every part that reads sources."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import sentencex
import Stemmer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
# Question words and polite endings. Questions are rare in prose, so theirs would count as telling keywords.
_KOREAN_STOPWORD = re.compile(
    r"^(?:(?:무엇|무슨|뭐|뭔|어떻게|어떤|어느|어디|누구|누가|언제|얼마).*|왜|몇)$"
    r"|(?:[하되있]?나요|인?가요|할?까요|[합입습됩]니[다까]|이?에요|예요)$"
)
# In "the with statement" or "a for loop", the stopword is the subject.
_RESERVED = frozenset(
    ("and", "as", "do", "for", "from", "having", "if", "in", "is", "not", "or", "where", "while", "with")
)
_CONSTRUCTS = frozenset(("block", "clause", "expression", "keyword", "loop", "operator", "statement"))
_LONG_SENTENCE = 500
_CLOSING = re.compile(r"([.!?])([\"'”’»)\]]+)(?=\s|$)")
_NO_PAIRS = str.maketrans(dict.fromkeys("\"'`“”„‘’«»‹›()[]{}「」『』《》", " "))


class Sentence(NamedTuple):
    text: str
    start: int
    end: int


def sentences(text: str) -> list[Sentence]:
    """Cut `text` so that `text[s.start:s.end] == s.text` for every sentence."""
    found = []
    for start, end in _spans(text, 0):
        # sentencex never cuts inside quotes or brackets, so one stray mark can swallow pages.
        too_long = end - start > _LONG_SENTENCE
        for first, last in _spans(_unpaired(text[start:end]), start) if too_long else [(start, end)]:
            if stripped := text[first:last].strip():
                first = text.index(stripped, first)
                found.append(Sentence(stripped, first, first + len(stripped)))
    return found


def _unpaired(text: str) -> str:
    """As long as `text`, without quotes or brackets. A stop moves past the marks that close its sentence."""
    return _CLOSING.sub(lambda found: "x" * len(found[2]) + found[1], text).translate(_NO_PAIRS)


def _spans(text: str, offset: int) -> list[tuple[int, int]]:
    boundaries = sentencex.get_sentence_boundaries("en", text)
    return [(offset + boundary["start_index"], offset + boundary["end_index"]) for boundary in boundaries]


def terms(text: str) -> list[str]:
    """Stemmed keywords. Korean, Chinese and Japanese give character pairs, which outlive their endings."""
    found: list[str] = []
    stopwords = _stopwords()
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    for (unspaced, word), (_, following) in pairwise([*words, ("", "")]):
        if unspaced:
            stem = _KOREAN_STOPWORD.sub("", unspaced)
            found.extend(stem[i : i + 2] for i in range(len(stem) - (len(stem) > 1)))
        elif word not in stopwords or (word in _RESERVED and following.removesuffix("s") in _CONSTRUCTS):
            found.append(_stem(word))
    return found


@cache
def _stopwords() -> frozenset[str]:
    from bm25s.stopwords import (
        STOPWORDS_EN_PLUS,
    )  # it brings NumPy, which commands that only read data can do without

    return frozenset(STOPWORDS_EN_PLUS)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer is cheap to make and not safe to share between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


class KeywordIndex:
    """BM25 over a fixed list of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s

        self._size = len(texts)
        self._bm25 = bm25s.BM25()
        if texts:
            # BM25 divides by the mean length, so a text with no keywords gets one that no query holds.
            self._bm25.index([terms(text) or ["_"] for text in texts], show_progress=False)

    def scores(self, query: str) -> "NDArray[np.float32]":
        import numpy as np

        keywords = terms(query)
        if not keywords or not self._size:
            return np.zeros(self._size, dtype=np.float32)
        return np.asarray(self._bm25.get_scores(keywords), dtype=np.float32)

    def best(self, query: str, count: int) -> list[int]:
        """The positions of up to `count` texts that share a keyword with `query`, best first."""
        scores = self.scores(query)
        return [int(i) for i in (-scores).argsort(kind="stable")[:count] if scores[i] > 0]
