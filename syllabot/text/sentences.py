"""Splitting text into sentences and keywords, the same for every part that reads sources."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sentencex
import Stemmer

from syllabot.text.blocks import VERBATIM, Block, BlockKind, blocks, inlines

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
# The letter of "vitamin D" is a keyword, though "d" is a stopword. It is marked before its case is lost.
_NAMING_LETTER = re.compile(r"(?<=[a-z] )(?:[DMOSTY]|A(?! [A-Z]))(?![\w'’+#-])")
_KEPT = "\ue000"
_WORD = re.compile(
    rf"([{_UNSPACED}]+)|([a-z](?:\+\+|#)(?![a-z+#])|[^\W_{_UNSPACED}]+[{_INDIC}]*|{_KEPT}[a-z])"
)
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
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ]+")
_LOWERED = re.compile(r"(?<=\d)[₀-₉]+")
_FRACTION = re.compile(r"(?<=\d)[¼-¾⅐-⅞]")
_ITEM_MARK = re.compile(r"^[ \t]*(?:-|\d+\.) ", re.MULTILINE)
_LONG_SENTENCE = 500
_CLOSING = re.compile(r"([.!?])([\"'”’»)\]]+)(?=\s|$)")
_LEANS_BACK = re.compile(
    r"(?:Its?|They|Their|This|These|That|Those|Such|He|She|His|Her|However|Instead|At the same time)\b"
    r"|(?:\S+ ){1,3}(?:this|these)\b|(?:By|In|On|From|After) [^,]{1,25}, (?:it|they|he|she)\b"
)
_NO_PAIRS = str.maketrans(dict.fromkeys("\"'`“”„‘’«»‹›()[]{}「」『』《》", " "))


class Sentence(NamedTuple):
    text: str
    start: int
    end: int


def sentences(text: str) -> list[Sentence]:
    """Cut `text` so that `text[s.start:s.end] == s.text` for every sentence.

    A heading, code, a formula, a table or a figure counts as one, and no cut falls inside inline code or TeX.
    """
    return [sentence for block in blocks(text) for sentence in sentences_of(block)]


def without_item_marks(text: str) -> str:
    """Without the dash or number that opens each item of a list."""
    return _ITEM_MARK.sub("", text)


def sentences_of(block: Block) -> list[Sentence]:
    source = block.source
    if block.kind in VERBATIM or block.kind is BlockKind.HEADING:
        return [Sentence(source, block.start, block.end)]
    masked = "".join(
        source[part.start : part.end] if part.kind is BlockKind.PARAGRAPH else "X" * (part.end - part.start)
        for part in inlines(source)
    )
    starts = [0]
    if block.kind is BlockKind.LIST:
        starts = sorted({0, *(mark.start() for mark in _ITEM_MARK.finditer(masked))})
        masked = _ITEM_MARK.sub(lambda mark: mark[0].replace(".", "X"), masked)
    found = []
    for item_start, item_end in pairwise([*starts, len(source)]):
        for first, last in _prose_spans(masked[item_start:item_end], item_start):
            if stripped := source[first:last].strip():
                start = block.start + source.index(stripped, first)
                found.append(Sentence(stripped, start, start + len(stripped)))
    return found


def _prose_spans(text: str, offset: int) -> Iterator[tuple[int, int]]:
    for start, end in _spans(text, offset):
        # sentencex never cuts inside quotes or brackets, so one stray mark can swallow pages.
        if end - start > _LONG_SENTENCE:
            yield from _spans(_unpaired(text[start - offset : end - offset]), start)
        else:
            yield start, end


def _unpaired(text: str) -> str:
    """As long as `text`, without quotes or brackets. A stop moves past the marks that close its sentence."""
    return _CLOSING.sub(lambda found: "x" * len(found[2]) + found[1], text).translate(_NO_PAIRS)


def _spans(text: str, offset: int) -> list[tuple[int, int]]:
    boundaries = sentencex.get_sentence_boundaries("en", text)
    return [(offset + boundary["start_index"], offset + boundary["end_index"]) for boundary in boundaries]


def normalized(text: str) -> str:
    """Unicode's compatibility form, except that it would make 108 of 10⁸, and 11/2 of 1½."""
    if text.isascii():
        return text
    text = _FRACTION.sub(r" \g<0>", _LOWERED.sub(r"_\g<0>", _RAISED.sub(r"^\g<0>", text)))
    return unicodedata.normalize("NFKC", text)


def terms(text: str) -> list[str]:
    """Stemmed keywords. Scripts without spaces, and Korean, give character pairs, which outlive endings."""
    return _keywords(_NAMING_LETTER.sub(rf"{_KEPT}\g<0>", normalized(text)), _WORD)


def fingerprint_terms(text: str) -> list[str]:
    """Keywords as stored fingerprints were made from them: a word ends at every combining mark."""
    return _keywords(unicodedata.normalize("NFKC", text), _FINGERPRINT_WORD)


def _keywords(text: str, pattern: re.Pattern[str]) -> list[str]:
    found: list[str] = []
    words = pattern.findall(text.casefold())
    for (unspaced, word), (_, following) in pairwise([*words, ("", "")]):
        if unspaced:
            stem = _KOREAN_STOPWORD.sub("", unspaced)
            found.extend(stem[i : i + 2] for i in range(len(stem) - (len(stem) > 1)))
        elif word not in STOPWORDS or (word in _RESERVED and following.removesuffix("s") in _CONSTRUCTS):
            found.append(_stem(word.removeprefix(_KEPT)))
    return found


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer is cheap to make and not safe to share between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def is_a_signpost(sentence: str) -> bool:
    """Whether an English sentence points to another place in its text."""
    return bool(
        re.search(r"\b(?:section|chapter|listing|appendix|figure|filename)\b", sentence, re.IGNORECASE)
    )


def leans_back(sentence: str) -> bool:
    """Whether an English sentence opens with words that only the one before it explains."""
    return bool(_LEANS_BACK.match(sentence))
