"""Wrong options. Code takes them from the article where it can, and sifts those that a small model offers."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import BaseModel, Field, create_model

from syllabot.agent import exercise_rules
from syllabot.agent.small import figures
from syllabot.agent.small.glossary import Glossary
from syllabot.agent.small.questions import QUOTES, WORD, Asked
from syllabot.text.sentences import terms

WRONG = exercise_rules.OPTIONS - 1
_OFFERED = 5
_LONGEST_TERM = 3  # words; a longer key is a clause
_SMALL_OPENINGS = ("to", "by", "it", "its", "they", "because", "when", "in")
# Beside "its type", "its class" is no wrong answer, and the source seldom says so.
_SYNONYMS = dict.fromkeys(("class", "kind", "category"), "type")
_RUN_TOGETHER = re.compile(r"[a-z]{19}")  # words, by a model that its grammar allowed no more of them
_MADE_OF_PARTS = re.compile(r"^(?:to|by|it|they) | (?:and|or) ")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_ARTICLE = re.compile(r"^(?:[Tt]he|[Aa]n?) ")


class WrongOptions(BaseModel):
    wrong: list[str]


def options_shape(key: str, longer: bool) -> type[WrongOptions]:
    """Wrong options start as the key does and have as many words, or it would stand out."""
    first, *rest = key.split()
    opening = first if first in _SMALL_OPENINGS and rest else WORD
    if longer:
        return _options_shape(opening, len(rest) + 1, 2)
    return _options_shape(opening, len(rest) - 1 if rest[1:] else 0, _OFFERED)


@cache
def _options_shape(opening: str, more_words: int, count: int) -> type[WrongOptions]:
    option = Annotated[str, Field(pattern=rf"^{opening}( {WORD}){{{more_words},{more_words + 6}}}$")]
    wrong = Annotated[list[option], Field(min_length=count, max_length=count)]
    return create_model("WrongOptions", __base__=WrongOptions, wrong=wrong)


def stands_out(key: str, wrong: Sequence[str]) -> bool:
    """By its length, which longer options would mend. Code or a figure gains nothing from more words."""
    return key[0].isalpha() and all(len(option) < len(key) for option in wrong)


def best_wrong(asked: Asked, offered: Sequence[str], glossary: Glossary) -> list[str]:
    """Up to three that differ from the key and each other. The article's own words go before a model's."""
    key = asked.key
    if len(numbers := figures.other_figures(asked.question, key)) == WRONG:
        return numbers

    def strangeness(option: str) -> tuple[bool, bool, bool]:
        is_foreign = not glossary.vocabulary.issuperset(terms(option))
        return (
            abs(len(option.split()) - len(key.split())) > 1,
            is_foreign,
            not glossary.mentions(bare(option)),
        )

    own = (*glossary.family(bare(key)), *glossary.swaps(key, asked.subject))
    candidates = [_dressed_like(key, option) for option in (*own, *offered)]
    fair: list[str] = []
    last_resort = glossary.cousins(key) if offered and key[0] in QUOTES else []
    reasons = glossary.other_reasons(key, asked.subject) if asked.question.startswith("Why") else []
    for option in (*reasons, *sorted(filter(None, candidates), key=strangeness), *last_resort):
        is_distinct = not any(_overlap(option, other) for other in (key, *fair))
        if is_distinct and _is_parallel(option, key) and not _may_be_true(option, asked, glossary):
            fair.append(option)
    # One at least as long as the key, so that the longest option is not the answer.
    longer = next((option for option in fair if len(option) >= len(key)), "")
    return sorted(fair, key=lambda option: option != longer)[:WRONG]


def bare(option: str) -> str:
    return _ARTICLE.sub("", option)


def _dressed_like(key: str, option: str) -> str:
    option = option.rstrip(".,")
    if re.fullmatch("(['`]).+\\1", key):
        return f"{key[0]}{option.strip(QUOTES)}{key[0]}"
    if not _ARTICLE.match(key):
        is_term = len(key.split()) <= _LONGEST_TERM or bare(option).startswith(key.split()[0])
        return bare(option) if is_term else option
    return (
        f"{key[:4]}{option}"
        if key.lower().startswith("the ") and option.islower() and option == bare(option)
        else option
    )


def _is_parallel(option: str, key: str) -> bool:
    """A name stands among names and a figure among figures."""
    one, other = (bare(text) for text in (option, key))
    is_alike = one[0].isupper() == other[0].isupper() and one[0].isdigit() == other[0].isdigit()
    return (
        is_alike
        and not _RUN_TOGETHER.search(option)
        and ", " not in option
        and not exercise_rules.is_absurd(option)
    )


def _may_be_true(option: str, asked: Asked, glossary: Glossary) -> bool:
    """The verifier reads one passage, and takes an option that is half right for a wrong one."""
    own, key, question = set(terms(option)), set(terms(asked.key)), set(terms(asked.question))
    # Beside "to hold data", "to store data" is the same answer, and "salt and sand" is half of "salt and lime".
    shares_a_part = own & key and _MADE_OF_PARTS.search(asked.key)
    if (own and own <= question) or shares_a_part or _is_namesake(option, asked.key):
        return True
    said = (set(terms(sentence)) for sentence in glossary.mentions(bare(option)))
    return any(3 * len(asked.subject & words) >= 2 * len(asked.subject) > 0 for words in said)


def _is_namesake(option: str, key: str) -> bool:
    """Beside "Saturn rockets", "Saturn V" is true as well. Beside "King John", "King Henry" is not."""
    words = bare(key).split()
    return words[0].istitle() and words[-1].islower() and words[0] in option.split()


def _overlap(first: str, second: str) -> bool:
    """One option holds the other, as "a flare" and "a flare and a meteor" do."""
    one, other = (
        {_SYNONYMS.get(word, word) for word in _POSSESSIVE.sub("", exercise_rules.plain(option)).split()}
        for option in (first, second)
    )
    denies = (one ^ other) & {"not", "never", "no"} and first[0] not in QUOTES
    nested = (one <= other or other <= one) and not denies
    return nested or figures.overlap(first, second) or exercise_rules.are_twins(first, second)
