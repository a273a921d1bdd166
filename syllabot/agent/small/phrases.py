"""The phrases of an English sentence that could be a quiz's key, found by the small words around them."""

import keyword
import re
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import combinations
from typing import NamedTuple

from syllabot.agent.small.figures import FIGURE
from syllabot.text.sentences import STOPWORDS, terms

_MOST_SPAN_WORDS = 5


class Kind(IntEnum):
    """In the order in which they are worth asking about."""

    REASON = auto()
    DEFINED = auto()
    CODE = auto()
    NAME = auto()
    FIGURE = auto()
    THING = auto()


class Term(NamedTuple):
    kind: Kind
    text: str


_SMALL_WORDS = STOPWORDS.union(
    re.findall(
        r"\w+",
        "also although among another around across along often usually typically many much several various "
        "may might must would could shall within without whose whether though thus since upon via per like "
        "either neither every one two three four five first second last next new certain less least even "
        "still rather however including become becomes became known called made found based due whole main",
    )
)
# Nouns that fit any sentence.
_EMPTY_NOUNS = frozenset(
    terms(
        "number variety part way use form kind case example result time year end term fact thing order "
        "amount range series lot rest level point process area period role effect means basis majority set "
        "day century group total half addition presence purpose development approach idea version respect"
    )
)
_AUXILIARIES = frozenset(
    ("is", "are", "was", "were", "be", "has", "have", "had", "can", "may", "must", "will", "did", "that")
)
_UNFINISHED = re.compile(r"[a-z]+(?:[^e]ed|[^ipb]ly)")
_WORDS = r"(?:[a-z][a-z-]+ ?){1,4}"
_CLAUSE = r"(?:[\w'’-]+ ){3,8}[\w'’-]+(?=[.,;])"
_REASON = re.compile(rf"\b(?:[Bb]ecause (?!of )|[Ii]n order (?=to )|(?:used|designed) (?=to ))({_CLAUSE})")
CODE = re.compile(r"(?<![\w'`])(['`])(?:[A-Za-z_][\w.]*(?:\(\))?|[-+*/%@<>=!&|^~]{1,3})\1(?![\w'`])")
NAMES_CODE = re.compile(r" (?:statement|clause|type|class|operator|function|method|exception|module)")
_OPEN_NAMES = {"new", "first", "second"}
_PROPER = r"[A-Z][\w–-]{2,}(?: (?:of |de |von |van |the |[A-Z]\. )?[A-Z\d][\w–-]*)*+"
_NAME = re.compile(
    rf"\b(?!(?:{'|'.join(sorted(word.title() for word in _SMALL_WORDS - _OPEN_NAMES))})\b){_PROPER}"
)
_UNIT = re.compile(r"%| (?:percent|million|billion|century|years|days|hours|km|kilomet\w+|miles|met[er]+s)\b")
_DATES = re.compile(r"\b(?:[Ii]n|[Bb]y|until) $")
_DEFINES = re.compile(rf"\b(?:called|known as|termed|referred to as|said to be) (?:the |an? )?(?=({_WORDS}))")
_OPENS_A_NOUN = re.compile(rf"\b(?:[Tt]he|[Aa]n?|of|by|with|into|from|its|their) (?=({_WORDS}))")
_ENDS_A_NOUN = re.compile(
    r"[.,;:]| (?:of|is|are|was|were|in|that|which|to|for|from|with|by|on|at|can|has|have|had|as|into)\b"
)
_NO_NOUN = re.compile(r"(?:[^e]ed|ing|ly|ous|ful|less|[ai]ble|ic|ical|ive|est)$")
_ITEM = rf"(?:{_PROPER}|[a-z][a-z-]+)"
_LIST = re.compile(rf"\b{_ITEM}(?:, (?:an? |the )?{_ITEM}){{1,6}},? (?:and|or) (?:an? |the )?{_ITEM}\b")


def terms_in(sentence: str) -> list[Term]:
    """The most telling first."""
    found = sorted(_terms_in(sentence), key=lambda term: (term.kind, -len(term.text.split())))
    return list({term.text: term for term in reversed(found)}.values())[::-1]


def _terms_in(sentence: str) -> Iterator[Term]:
    yield from (Term(Kind.REASON, found[1]) for found in _REASON.finditer(sentence))
    for found in CODE.finditer(sentence):
        word = found[0].strip("'")
        if not word.isalpha() or keyword.iskeyword(word) or NAMES_CODE.match(sentence, found.end()):
            yield Term(Kind.CODE, found[0])
    for found in _NAME.finditer(sentence):
        after = sentence[found.end() :]
        is_name = " " in found[0] or re.search(
            "[a-z,] $", sentence[: found.start()]
        )  # any sentence has a capital
        if is_name and (_ENDS_A_NOUN.match(after) or re.match(r" \w+ed\b", after)):
            yield Term(Kind.NAME, found[0])
    for found in FIGURE.finditer(sentence):
        if unit := _UNIT.match(sentence, found.end()):
            yield Term(Kind.FIGURE, found[0] + unit[0])
        elif len(found[0]) == 4 and _DATES.search(sentence, 0, found.start()):
            yield Term(Kind.FIGURE, found[0])
    yield from _nouns_in(sentence)


def _nouns_in(sentence: str) -> Iterator[Term]:
    for kind, opening in ((Kind.DEFINED, _DEFINES), (Kind.THING, _OPENS_A_NOUN)):
        for found in opening.finditer(sentence):
            words = found[1].split()
            text = " ".join(words[: next((n for n, word in enumerate(words) if word in _SMALL_WORDS), 3)])
            is_whole = text and _ENDS_A_NOUN.match(sentence, found.end() + len(text))
            if is_whole and (kind is Kind.DEFINED or _is_noun(text.split()[-1])):
                yield Term(kind, text)


def _is_noun(word: str) -> bool:
    return not _NO_NOUN.search(word) and not _EMPTY_NOUNS.issuperset(terms(word))


def spans_in(sentence: str) -> Iterator[str]:
    """Every few words in a row that could be a key, as they stop where a phrase does."""
    names = _NAME.findall(sentence)
    for clause in re.split(r"[,;:.](?: |$)", sentence):
        words = clause.split()
        for start, end in combinations(range(len(words) + 1), 2):
            span, following = words[start:end], words[end : end + 1]
            opens = span[0].lower() not in _SMALL_WORDS or span[0] in ("by", "to", "its")
            stops = not following or following[0] in _SMALL_WORDS or following[0].endswith(("s", "ed"))
            splits_a_name = any(
                word in name.split() and name not in " ".join(span)
                for name in names
                for word in span
                if word.istitle()
            )
            if len(span) <= _MOST_SPAN_WORDS and opens and stops and not splits_a_name and _is_phrase(span):
                yield " ".join(span)


def _is_phrase(words: list[str]) -> bool:
    last = words[-1]
    is_finished = not (last in _SMALL_WORDS or _UNFINISHED.fullmatch(last))
    is_empty = last.islower() and _EMPTY_NOUNS.issuperset(terms(last))
    is_lopsided = "and" in words and 2 * words.index("and") + 1 != len(words)
    return is_finished and not is_empty and not is_lopsided and _AUXILIARIES.isdisjoint(words)


def listed_in(sentence: str) -> Iterator[list[str]]:
    """The items of each list, such as "strings, tuples and lists"."""
    for found in _LIST.finditer(sentence):
        items = re.split(r"(?:,? (?:and|or)|,) (?:an? |the )?", found[0])
        if not _ENDS_A_NOUN.match(sentence, found.end()):
            items.pop()  # it is only the first word of the last item
        yield [item for item in items if item not in _SMALL_WORDS]


def place_of(text: str, sentence: str) -> re.Match[str] | None:
    return re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", sentence, re.IGNORECASE)
