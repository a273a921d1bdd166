"""Splitting text into sentences and keywords, the same for every part that reads sources."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sentencex
import Stemmer

# NLTK's list for English. Stored keywords and fingerprints depend on it, so it must not change.
_STOPWORDS = (
    "a about above after again against ain all am an and any are aren as at be because been before being "
    "below between both but by can couldn d did didn do does doesn doing don down during each few for from "
    "further had hadn has hasn have haven having he her here hers herself him himself his how i if in into "
    "is isn it its itself just ll m ma me mightn more most mustn my myself needn no nor not now o of off on "
    "once only or other our ours ourselves out over own re s same shan she should shouldn so some such t "
    "than that the their theirs them themselves then there these they this those through to too under until "
    "up ve very was wasn we were weren what when where which while who whom why will with won wouldn y you "
    "your yours yourself yourselves"
)
STOPWORDS = frozenset(_STOPWORDS.split())
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# Those, and the letters and marks of Thai, Lao, Burmese and Khmer.
_UNSPACED = _CJK + "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
# Devanagari to Sinhala, without their full stops. Their vowels are combining marks, which `\w` leaves out.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+[{_INDIC}]*)")
_FINGERPRINT_WORD = re.compile(rf"([{_CJK}]+)|([^\W_{_CJK}]+)")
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
    """Stemmed keywords. Scripts without spaces, and Korean, give character pairs, which outlive endings."""
    return _keywords(text, _WORD)


def fingerprint_terms(text: str) -> list[str]:
    """Keywords as stored fingerprints were made from them: a word ends at every combining mark."""
    return _keywords(text, _FINGERPRINT_WORD)


def _keywords(text: str, pattern: re.Pattern[str]) -> list[str]:
    found: list[str] = []
    words = pattern.findall(unicodedata.normalize("NFKC", text).casefold())
    for (unspaced, word), (_, following) in pairwise([*words, ("", "")]):
        if unspaced:
            stem = _KOREAN_STOPWORD.sub("", unspaced)
            found.extend(stem[i : i + 2] for i in range(len(stem) - (len(stem) > 1)))
        elif word not in STOPWORDS or (word in _RESERVED and following.removesuffix("s") in _CONSTRUCTS):
            found.append(_stem(word))
    return found


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer is cheap to make and not safe to share between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
