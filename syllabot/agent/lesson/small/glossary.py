"""What a text names. A term makes a key, and another of its family makes a fair wrong option."""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from enum import IntEnum, auto
from itertools import combinations
from typing import NamedTuple

from bm25s.stopwords import STOPWORDS_EN_PLUS

from syllabot.agent import wording
from syllabot.agent.lesson.small.facts import plain_sentence, stands_alone
from syllabot.agent.lesson.small.figures import FIGURE
from syllabot.agent.lesson.stretches import Stretch
from syllabot.domain.text import terms

_MOST_SPAN_WORDS = 5
_TOO_COMMON = 20  # uses of a word that make it the subject itself
_LONGEST_MENTION = 280
_SUBJECT_REACH = 32  # characters; further into a sentence, a term is only mentioned in passing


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


_SMALL_WORDS = frozenset(STOPWORDS_EN_PLUS).union(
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
    ("is", "are", "was", "were", "be", "has", "have", "had", "can", "may", "did", "that")
)
_UNFINISHED = re.compile(r"[a-z]+[^e]ed")
_WORDS = r"(?:[a-z][a-z-]+ ?){1,4}"
_CLAUSE = r"(?:[\w'’-]+ ){3,8}[\w'’-]+(?=[.,;])"
_REASON = re.compile(rf"\b(?:[Bb]ecause (?!of )|[Ii]n order (?=to )|(?:used|designed) (?=to ))({_CLAUSE})")
_CODE = re.compile(r"(?<![\w'`])(['`])(?:[A-Za-z_][\w.]*(?:\(\))?|[-+*/%@<>=!&|^~]{1,3})\1(?![\w'`])")
_NAMES_CODE = re.compile(r" (?:statement|clause|type|class|operator|function|method|exception|module)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w–-]{2,}(?: (?:of |de |von |van |[A-Z]\. )?[A-Z\d][\w–-]*)*+")
_UNIT = re.compile(r"%| (?:percent|million|billion|century|years|days|hours|km|kilomet\w+|miles|met[er]+s)\b")
_DATES = re.compile(r"\b(?:[Ii]n|[Bb]y|until) $")
_DEFINES = re.compile(rf"\b(?:called|known as|termed|referred to as|said to be) (?:the |an? )?(?=({_WORDS}))")
_OPENS_A_NOUN = re.compile(rf"\b(?:[Tt]he|[Aa]n?|of|by|with|into|from|its|their) (?=({_WORDS}))")
_ENDS_A_NOUN = re.compile(
    r"[.,;:]| (?:of|is|are|was|were|in|that|which|to|for|from|with|by|on|at|can|has|have|had|as|into)\b"
)
_NO_NOUN = re.compile(r"(?:[^e]ed|ing|ly|ous|ful|less|[ai]ble|ic|ical|ive|est)$")
_ITEM = r"(?:[A-Z][\w-]+(?: [A-Z][\w-]+)*|[a-z][a-z-]+)"
_LIST = re.compile(rf"\b{_ITEM}(?:, (?:an? |the )?{_ITEM}){{1,6}},? (?:and|or) (?:an? |the )?{_ITEM}\b")


def terms_in(sentence: str) -> list[Term]:
    """The most telling first."""
    found = sorted(_terms_in(sentence), key=lambda term: (term.kind, -len(term.text.split())))
    return list({term.text: term for term in reversed(found)}.values())[::-1]


def _terms_in(sentence: str) -> Iterator[Term]:
    yield from (Term(Kind.REASON, found[1]) for found in _REASON.finditer(sentence))
    for found in _CODE.finditer(sentence):
        word = found[0].strip("'")
        if not word.isalpha() or keyword.iskeyword(word) or _NAMES_CODE.match(sentence, found.end()):
            yield Term(Kind.CODE, found[0])
    for found in _NAME.finditer(sentence):
        after = sentence[found.end() :]
        if _ENDS_A_NOUN.match(after) or re.match(r" \w+ed\b", after):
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
    for clause in re.split(r"[,;:.](?: |$)", sentence):
        words = clause.split()
        for start, end in combinations(range(len(words) + 1), 2):
            span, following = words[start:end], words[end : end + 1]
            opens = span[0].lower() not in _SMALL_WORDS or span[0] in ("by", "to", "its")
            stops = not following or following[0] in _SMALL_WORDS or following[0].endswith(("s", "ed"))
            is_phrase = _AUXILIARIES.isdisjoint(span) and not _UNFINISHED.fullmatch(span[-1])
            if (
                len(span) <= _MOST_SPAN_WORDS
                and opens
                and stops
                and is_phrase
                and span[-1] not in _SMALL_WORDS
            ):
                yield " ".join(span)


def listed_in(sentence: str) -> Iterator[list[str]]:
    """The items of each list, such as "strings, tuples and lists"."""
    for found in _LIST.finditer(sentence):
        items = re.split(r"(?:,? (?:and|or)|,) (?:an? |the )?", found[0])
        if not _ENDS_A_NOUN.match(sentence, found.end()):
            items.pop()  # it is only the first word of the last item
        yield [item for item in items if item not in _SMALL_WORDS]


def place_of(text: str, sentence: str) -> re.Match[str] | None:
    return re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", sentence, re.IGNORECASE)


class Glossary:
    """Of the article around a stretch."""

    def __init__(self, stretch: Stretch) -> None:
        nearest_first = sorted(
            stretch.neighbourhood.sentences, key=lambda s: abs(s.start - stretch.passage.start)
        )
        self._sentences = {" ".join(s.text.split()): plain_sentence(s.text) for s in nearest_first}
        self._uses: defaultdict[Term, int] = defaultdict(int)
        self._lists = [(items, set(terms(s))) for s in self._sentences.values() for items in listed_in(s)]
        self._called: defaultdict[str, set[str]] = defaultdict(set)  # 'for': statement
        for sentence in self._sentences.values():
            for term in terms_in(sentence):
                self._uses[term] += 1
            for found in _CODE.finditer(sentence):
                if called := _NAMES_CODE.match(sentence, found.end()):
                    self._called[found[0]].add(called[0].replace("clause", "statement"))
        counts = Counter(terms(" ".join(self._sentences)))
        self.vocabulary = frozenset(counts)
        self.commonest = frozenset(word for word, count in counts.most_common(1) if count > _TOO_COMMON)

    def keys_in(self, sentence: str) -> list[Term]:
        """The most telling first. A thing that recurs, and has others like it, is as good as defined."""
        found = [
            term._replace(kind=Kind.DEFINED)
            if term.kind is Kind.THING and self.uses(term) > 2 and self.family(term.text)
            else term
            for term in terms_in(sentence)
        ]
        return sorted(found, key=lambda term: term.kind)

    def uses(self, term: Term) -> int:
        return self._uses.get(term, 0)

    def family(self, key: str) -> list[str]:
        """The terms of its form that are the same sort of code, end as it does, or like it are defined."""
        *first, last = key.split()

        def is_kin(term: Term) -> bool:
            if _CODE.fullmatch(key):
                sorts = self._called.get(key)
                return term.kind is Kind.CODE and not (sorts and sorts.isdisjoint(self._called[term.text]))
            if first and self._uses[term] > 1 and term.text.split()[len(first) :] == [last]:
                return True
            return term.kind is Kind.DEFINED and Term(Kind.DEFINED, key) in self._uses

        kin = (term.text for term in self._uses if _form(term.text) == _form(key) and is_kin(term))
        return [text for text in dict.fromkeys(kin) if text != key]

    def swaps(self, key: str, subject: Set[str]) -> Iterator[str]:
        """The key with a word changed for one that is listed with it, unless that list is about `subject`."""
        for items, words in self._lists:
            for item in items if 2 * len(subject & words) < max(len(subject), 1) else ():
                if place := place_of(item, key):
                    before, after = key[: place.start()], key[place.end() :]
                    for other in (other for other in items if other != item and _form(other) == _form(item)):
                        article = "an " if other[0] in "aeiou" else "a "
                        yield re.sub(r"\ban? $", article, before) + other + after

    def mentions(self, text: str) -> list[str]:
        """The sentences that hold `text`, without their asides."""
        return [sentence for sentence in self._sentences.values() if place_of(text, sentence)]

    def word_on(self, text: str, outside: str) -> str | None:
        """The article's own sentence that is most plainly about `text`."""
        openings = {
            sentence: place.start()
            for sentence, plain in self._sentences.items()
            if (place := place_of(text, plain))
            and place.start() <= _SUBJECT_REACH
            and len(sentence) <= _LONGEST_MENTION
            and sentence not in " ".join(outside.split())
            and stands_alone(plain)
            and not wording.has_link(sentence)
        }
        return min(openings, key=lambda sentence: openings[sentence] // 10, default=None)


def _form(text: str) -> tuple[bool, ...]:
    bare = text.strip("'`")
    if bare == text:
        return text[0].isupper(), text.islower() and text.endswith("s")
    return bare[0].isupper(), bare[0].isalpha(), bare.endswith(")"), keyword.iskeyword(bare), len(bare) == 1
