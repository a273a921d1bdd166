"""A quiz from a small model, in two steps. It ignores advice, so the form of each reply is forced on it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import BaseModel, Field, create_model

from syllabot.agent.lesson import quiz_form
from syllabot.agent.lesson.facts import Fact
from syllabot.domain.text import terms

_MOST_KEY_WORDS = 8
_SPARE_OPTIONS = 1
_WORD = r"[A-Za-z0-9%$'’()–.,+*/=_-]{1,24}"  # bounded, or it can run on without a space
_GIVES_A_REASON = re.compile(r"\b(?:because|due to|in order to|so that)\b|, so ", re.IGNORECASE)
_VAGUE = re.compile(r"\b(?:variety|various|several|many|some|certain|things?|a (?:number|lot) of)\b")
_SMALL_OPENINGS = ("to", "by", "it", "they", "because", "when", "in")
# Beside "its type", "its class" is no wrong answer, and the source seldom says so.
_SYNONYMS = dict.fromkeys(("class", "kind", "category"), "type")
_ASKING_WORDS = frozenset(
    terms(
        "many much happens main primary purpose kind type part name called known result example percentage "
        "year century function statement term condition method process located according following true"
    )
)


class ShortQuestion(BaseModel):
    question: str
    answer: str


class WrongOptions(BaseModel):
    wrong: list[str]


def openings(fact: Fact) -> tuple[str, ...]:
    """How each try at a fact must begin. Left free, it asks "What is X?" and answers with the sentence."""
    free = r"(Who|Where|When|How|Which|What [b-hj-v][a-z]+)"
    return ("Why", free) if _GIVES_A_REASON.search(fact.text) else (free, "Which")


@cache
def question_shape(opening: str) -> type[ShortQuestion]:
    question = Annotated[str, Field(pattern=rf"^{opening}( {_WORD}){{2,24}}\?$")]
    return create_model("ShortQuestion", __base__=ShortQuestion, question=question)


def options_shape(key: str, longer: bool) -> type[WrongOptions]:
    """Wrong options start as the key does and have as many words, or it would stand out."""
    first, *rest = key.split()
    opening = first if first in _SMALL_OPENINGS and rest else _WORD
    if longer:
        return _options_shape(opening, len(rest) + 1, _SPARE_OPTIONS + 1)
    return _options_shape(opening, len(rest) if rest[1:] else 0, quiz_form.OPTIONS - 1 + _SPARE_OPTIONS)


@cache
def _options_shape(opening: str, more_words: int, count: int) -> type[WrongOptions]:
    option = Annotated[str, Field(pattern=rf"^{opening}( {_WORD}){{{more_words},{more_words + 5}}}$")]
    wrong = Annotated[list[option], Field(min_length=count, max_length=count)]
    return create_model("WrongOptions", __base__=WrongOptions, wrong=wrong)


def stands_out(key: str, wrong: Sequence[str]) -> bool:
    """By its length, which longer options would mend. A keyword or a number gains nothing from more words."""
    return bool(re.fullmatch(r"[A-Za-z].*", key)) and all(len(option) < len(key) for option in wrong)


def question_fault(question: str, key: str, fact: Fact, topic: str) -> str | None:
    """What a larger verifier would notice, and an entailment model often does not."""
    known = set(terms(f"{fact.context} {fact.text}"))
    key_terms, asked = set(terms(key)), set(terms(question)) - _ASKING_WORDS - set(terms(topic))
    if not 0 < len(key.split()) <= _MOST_KEY_WORDS or 3 * len(key_terms - known) > len(key_terms):
        return "its key is not a short span of the sentence"
    if _VAGUE.search(key):
        return "its key is vague"
    if ", " in key:
        return "its key is a list, whose rivals are partly true"
    if key_terms and key_terms <= set(terms(f"{question} {topic}")):
        return "the question gives away its key"
    if "the fact" in question:
        return "it does not stand alone"
    return "it asks about something else" if 2 * len(asked - known) > len(asked) else None


def best_wrong(key: str, wrong: Sequence[str]) -> list[str]:
    """Up to three that differ from the key and each other: the nearest to it in length, one no shorter."""
    distinct: list[str] = []
    for option in (_dressed_like(key, option) for option in wrong):
        if not _is_namesake(option, key) and not any(_overlap(option, other) for other in (key, *distinct)):
            distinct.append(option)
    longer = min((option for option in distinct if len(option) >= len(key)), key=len, default="")
    return sorted(distinct, key=lambda option: (option != longer, abs(len(option) - len(key))))[:3]


def _is_namesake(option: str, key: str) -> bool:
    """Beside "Saturn rockets", "Saturn V" is true as well. Beside "Apollo 13", "Apollo 11" is not."""
    names = set(re.findall(r"\b[A-Z][a-z]{3,}", key))
    return not re.search(r"\d", key) and not names.isdisjoint(option.split())


def _dressed_like(key: str, option: str) -> str:
    bare = option.rstrip(".,")
    return f"'{bare}'" if re.fullmatch("'[^']+'", key) and "'" not in bare else bare


def _overlap(first: str, second: str) -> bool:
    """One option holds the other, as "a flare" and "a flare and a meteor" do."""
    one, other = (
        {_SYNONYMS.get(word, word) for word in quiz_form.plain(option).split()} for option in (first, second)
    )
    if _within_range(first, second) or _within_range(second, first):
        return True
    nested = (one <= other or other <= one) and not (one ^ other) & {"not", "never", "no"}
    return nested or quiz_form.are_twins(first, second)


def _within_range(option: str, other: str) -> bool:
    """Beside 30–60%, 40% is no wrong answer."""
    span, number = re.search(r"(\d+)[–-](\d+)", other), re.search(r"\d+", option)
    return bool(span and number and int(span[1]) <= int(number[0]) <= int(span[2]))
