"""Chooses the few words of a sentence that a quiz asks for. Long keys bring near-identical options."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from syllabot.domain.text import terms

_MOST_WORDS = 3


class Kind(Enum):
    """With what a key of that kind is worth. Dates are easy to ask for, and teach the least."""

    CODE = 1.3
    TERM = 1.0
    NAME = 1.1
    AMOUNT = 0.9
    YEAR = 0.3


class Span(NamedTuple):
    kind: Kind
    before: str
    text: str
    after: str


_LEADS_IN = (
    "a an the its their his her of in on at by to from into with for through against within without between "
    "as than is are was were be become becomes became called named"
)
_NOUN_MAY_END = (
    "of in on at by to from into with for through against within without between as than is are was were "
    "that which who where when while because if can may must has have had and or but during until"
)
_VAGUE = (
    "many much several various different certain often usually also however way ways thing things kind sense "
    "case cases example instance part number variety fact order time use used total whole general result one "
    "known well first new likely least less able possible lot goal purpose due based made said thought set"
)
_NOT_NOUNS = re.compile(r"(?:[^e]ed|ly)$")
_WORD = r"[a-z][a-z-]+"
_PATTERNS = {
    Kind.CODE: r"(?<!\w)['`][\w.*+/<>=()%-]{1,20}(?: \w+)?['`](?!\w)",
    Kind.TERM: r"^[A-Z][a-z-]{4,}(?: [a-z-]{4,})?(?= (?:is|are|occurs|results|refers|means|can) )",
    Kind.YEAR: r"(?<=[a-z] )(?:1\d{3}|20\d\d)s?(?=[ ,.](?!\d))|\b\d\d?(?:st|nd|rd|th) century",
    Kind.AMOUNT: r"(?<=[a-z] )\$?\d[\d,.–]*(?:%| (?:percent|million|billion|(?!was|has)[a-z]{2,}s)\b)",
    Kind.NAME: r"(?<=[a-z,] )[A-Z][\w-]+(?: (?:of |von |de )?[A-Z\d][\w-]*){0,2}(?=[,.;]| (?:%s)\b)" % "|".join(_NOUN_MAY_END.split()),
}
_TERM = re.compile(
    rf"(?:\b(?:{'|'.join(_LEADS_IN.split())}) )(?=({_WORD}(?: {_WORD}){{0,{_MOST_WORDS - 1}}}?)"
    rf"(?:[,.;:]| (?:{'|'.join(_NOUN_MAY_END.split())})\b))"
)
_IN_A_LIST = re.compile(r"^(?:,(?: [\w'-]+){1,4})*,? (?:and|or) ")


def best_spans(sentence: str, title: str) -> list[tuple[float, Span]]:
    """Each with its worth, best first. None can be read off the title or the rest of the sentence."""
    scored = []
    for span in _spans(sentence):
        words = set(terms(span.text))
        if words and words <= set(terms(f"{title} {span.before} {span.after}")):
            continue
        ends_clause = span.after[:1] in ".,;"
        listed = bool(_IN_A_LIST.match(span.after) or re.search(r"\b(?:and|or) (?:\w+ )?$", span.before))
        told = bool(re.search(r"\b(?:by|called|known as|from|into|because of) (?:\w+ )?$", span.before))
        # The later in a long sentence, the more likely it is an aside that makes a clumsy question.
        remote = span.before.count(",") * 0.15 + len(span.before) / 500
        scored.append((span.kind.value + 0.3 * ends_clause + 0.3 * told - 0.7 * listed - remote, span))
    return sorted(scored, key=lambda entry: -entry[0])


def _spans(sentence: str) -> Iterator[Span]:
    for kind, pattern in _PATTERNS.items():
        for found in re.finditer(pattern, sentence):
            yield Span(kind, sentence[: found.start()], found[0], sentence[found.end() :])
    for found in _TERM.finditer(sentence):
        words = found[1].split()
        if all(terms(word) for word in words) and not {words[0], *words[:-1]} & {*_VAGUE.split(), *_LEADS_IN.split()} and not _NOT_NOUNS.search(found[1]):
            yield Span(Kind.TERM, sentence[: found.start(1)], found[1], sentence[found.end(1) :])
