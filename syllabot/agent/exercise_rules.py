"""The rules of a fair exercise that code can check, before the verifier is paid."""

import random
import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations

from rapidfuzz import fuzz

from syllabot.agent import wording
from syllabot.domain.exercises import Exercise
from syllabot.text.languages import is_in_language
from syllabot.text.links import has_link
from syllabot.text.sentences import terms

OPTIONS = 4
LONGEST_OPTION = 200

_CATCH_ALL = re.compile(
    r"^(?:all|none|both|neither) of (?:the above|these|them)|^both \w and \w$"
    r"|^(?:n/a|option \w|answer \w|\.*)$|^(?:i )?don'?t know$|^위의? ?(?:보기 )?모두|^(?:정답|해당) 없음"
)
_NAMES_A_LETTER = re.compile(
    r"\b(?i:options?|answers?|choices?) \(?[A-D1-4]\b|\b[A-D] is (?:in)?correct|^\(?[A-D]\)"
    r"|\b(?i:first|second|third|fourth|last) (?:option|choice|answer)\b|[1-4]번(?!째)|[①-④]|보기 ?[A-D]"
)
_BARE_DEFINITION = re.compile(
    r"^what (?:is|are) (?:an? |the (?=term))?(?!the )(?:\S+ ?){1,3}\?$"
    r"|^what (?:does|do) (?:the (?:term|word|acronym) )?(?:\S+ ){1,3}(?:mean|stand for)\?$"
    r"|\b(?:definition|meaning) of (?:\S+ ?){1,4}\?$|^(?:define|which (?:\w+ ){0,4}defines) "
    r"|^(?:\S+ ){0,2}\S+(?:이?란|의 (?:정의|뜻)[은는]) ?(?:무엇\S*)?\?$"
)
_OPERATORS = re.compile(r"[\d+#*/<>=%&|^~\[\](){}-]")


def plain(option: str) -> str:
    """An option in a form for comparing: `TCP`, `tcp ` and `TCP.` are one. `C`, `C++` and `C#` are three."""
    text = " ".join(unicodedata.normalize("NFKC", option).casefold().split())
    return re.sub(r"^(?:the|an?) ", "", text.rstrip(".。").strip("\"'`“”‘’"))


def are_twins(first: str, second: str) -> bool:
    """Whether two options differ only in case, punctuation or a plural."""
    first, second = plain(first), plain(second)
    if _OPERATORS.findall(first) != _OPERATORS.findall(second):
        return False
    return [word.removesuffix("s") for word in first.split()] == [w.removesuffix("s") for w in second.split()]


def fault(exercise: Exercise, language: str) -> str | None:
    """The first rule that the exercise breaks, or None."""
    key = exercise.options[exercise.answer]
    longest_wrong = max(len(option) for i, option in enumerate(exercise.options) if i != exercise.answer)
    rules = {
        "it does not have four options": len(exercise.options) != OPTIONS,
        "two options are the same": any(are_twins(*pair) for pair in combinations(exercise.options, 2)),
        "an option is not a real answer": any(is_absurd(option) for option in exercise.options),
        "the key is given away by its length": len(key) > max(1.3 * longest_wrong, longest_wrong + 8),
        "the question gives away its key": _gives_away(exercise),
        "it only asks for a definition": bool(_BARE_DEFINITION.search(exercise.question.casefold())),
        "a reason names a letter": any(_NAMES_A_LETTER.search(reason) for reason in exercise.reasons),
        "it holds a link": any(map(has_link, (*exercise.options, *exercise.reasons, exercise.concept))),
        "it is not in the learner's language": _strays(exercise, language),
    }
    return wording.fault(exercise.question, language) or next(
        (r for r, broken in rules.items() if broken), None
    )


def is_absurd(option: str) -> bool:
    return len(option) > LONGEST_OPTION or bool(_CATCH_ALL.search(plain(option)))


def _gives_away(exercise: Exercise) -> bool:
    """Whether the key, and no other option, can be read off the question."""
    asked = set(terms(exercise.question))
    echoes = [bool(words := set(terms(option))) and words <= asked for option in exercise.options]
    return echoes[exercise.answer] and sum(echoes) == 1


def _strays(exercise: Exercise, language: str) -> bool:
    # A short option may be a name or a piece of code, which no language translates.
    prose = [
        text for text in (*exercise.options, *exercise.reasons) if len(re.findall(r"[^\W\d]{2,} ", text)) >= 3
    ]
    return not all(is_in_language(text, language) for text in prose)


def repeats(exercise: Exercise, other: Exercise) -> bool:
    keys = [draft.options[draft.answer] for draft in (exercise, other)]
    shorter, longer = sorted((set(terms(key)) for key in keys), key=len)
    same_key = are_twins(*keys) or (bool(shorter) and shorter < longer)
    likeness = fuzz.token_sort_ratio(plain(exercise.question), plain(other.question))
    return likeness >= 95 or (same_key and (likeness >= 70 or exercise.citation == other.citation))


def shuffled(exercise: Exercise) -> Exercise:
    """Shuffle the options, seeded by their words, so that a resumed run asks the verifier the same and pays once."""
    order = sorted(range(len(exercise.options)), key=exercise.options.__getitem__)
    random.Random("\n".join((exercise.question, *sorted(exercise.options)))).shuffle(order)
    return exercise.model_copy(
        update={
            "options": tuple(exercise.options[i] for i in order),
            "reasons": tuple(exercise.reasons[i] for i in order),
            "answer": order.index(exercise.answer),
        }
    )


def odds_by_length(exercise: Exercise) -> float:
    """The chance that picking the longest option is right."""
    lengths = [len(option) for option in exercise.options]
    return (lengths[exercise.answer] == max(lengths)) / lengths.count(max(lengths))


def balanced(exercises: Sequence[Exercise], count: int) -> list[Exercise]:
    """Up to `count`, of which picking the longest option gets a third right at most."""
    chosen = sorted(exercises, key=odds_by_length)[:count]
    while 3 * sum(map(odds_by_length, chosen)) > len(chosen):
        chosen.pop()
    return [exercise for exercise in exercises if exercise in chosen]
