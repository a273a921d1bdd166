"""The rules of a fair exercise that code can check, before the verifier is paid."""

import random
import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations

from rapidfuzz import fuzz

from syllabot.agent import wording
from syllabot.domain.articles import Receipt
from syllabot.domain.exercises import Exercise
from syllabot.text.blocks import BlockKind, blocks, inlines, prose
from syllabot.text.languages import is_in_language
from syllabot.text.links import has_link
from syllabot.text.sentences import terms

OPTIONS = 4
FEWEST_OPTIONS = 3  # for a small writer, not all of whose wrong ones are sure to be wrong
LONGEST_OPTION, _LONGEST_PROGRAM = 200, 320
_TELLING_KEY = 4  # keywords. Two exercises whose keys mostly share these ask the same, in any wording
_SAME_QUESTION = 85  # of 100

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
_POINTS_AT_OPTIONS = re.compile(
    r"\bwhich (?:of (?:the following|these)|one|statement|option|answer|choice|sentence|claim)\b"
    r"|\b(?:best (?:describes|explains|shows)|options?|(?:is|are) (?:true|false|(?:in)?correct)\?)"
    r"|다음 중|보기 중|고르",
    re.IGNORECASE,
)
_POINTS_AT_THE_CARD = re.compile(  # which a review does not show
    r"(?<!of )\b(?:this|these) [a-z]|\b(?:provided|given|above) (?:code|text|example)|\bin the (?:text|passage)\b"
)
_ASKS_FOR_A_CAUSE = re.compile(r"Why |How (?:d(?:id|o|oes)|was|were) ")
_A_YEAR = re.compile(r"\b(?i:in|by) \d{3,4}\b")
_OPERATORS = re.compile(r"[\d+#*/<>=%&|^~\[\](){}-]")
_LITERAL = re.compile(r"(['\"]).*\1|true|false|none|null|nil", re.IGNORECASE | re.DOTALL)


def plain(option: str) -> str:
    """An option in a form for comparing: `TCP`, `tcp ` and `TCP.` are one. `C`, `C++` and `C#` are three."""
    text = " ".join(unicodedata.normalize("NFKC", option).casefold().split())
    return re.sub(r"^(?:the|an?) ", "", text.rstrip(".。").strip("“”‘’"))


def literal(option: str) -> str | None:
    """The option as written, if it is code, a formula or a value, in which every character counts."""
    found = list(blocks(option))
    if len(found) == 1 and found[0].kind is BlockKind.CODE:
        return found[0].content
    parts = list(inlines(option.strip()))
    if len(parts) == 1 and parts[0].kind is not BlockKind.PARAGRAPH:
        return parts[0].content
    return option.strip() if _LITERAL.fullmatch(option.strip()) else None


def has_listing(text: str) -> bool:
    return any(block.kind is BlockKind.CODE for block in blocks(text))


def are_twins(first: str, second: str, *, exactly: bool = False) -> bool:
    """Whether two options differ only in case, punctuation or a plural. `'1'` and `1` do not, nor `True` and `true`."""
    if exactly or literal(first) is not None or literal(second) is not None:
        return (literal(first) or first.strip()) == (literal(second) or second.strip())
    if _marked_up(first) != _marked_up(second):
        return False
    first, second = plain(first), plain(second)
    if _OPERATORS.findall(first) != _OPERATORS.findall(second):
        return False
    return [word.removesuffix("s") for word in first.split()] == [w.removesuffix("s") for w in second.split()]


def _marked_up(option: str) -> list[str]:
    return [part.content for part in inlines(option) if part.kind is not BlockKind.PARAGRAPH]


def fault(exercise: Exercise, language: str) -> str | None:
    """The first rule that the exercise breaks, or None."""
    key, on_code = exercise.options[exercise.answer], has_listing(exercise.question)
    pairs = combinations(exercise.options, 2)
    longest_wrong = max(len(option) for i, option in enumerate(exercise.options) if i != exercise.answer)
    rules = {
        "it has too few options, or too many": not FEWEST_OPTIONS <= len(exercise.options) <= OPTIONS,
        "two options are the same": any(are_twins(*pair, exactly=on_code) for pair in pairs),
        "an option is not a real answer": any(is_absurd(option) for option in exercise.options),
        "the key is given away by its length": len(key) > max(1.3 * longest_wrong, longest_wrong + 8),
        "the question gives away its key": _gives_away(exercise),
        "it only asks for a definition": _is_a_bare_definition(exercise.question),
        "a reason names a letter": any(_NAMES_A_LETTER.search(reason) for reason in exercise.reasons),
        "it holds a link": any(map(has_link, (*exercise.options, *exercise.reasons, exercise.concept))),
        "it is not in the learner's language": _strays(exercise, language),
    }
    return wording.fault(exercise.question, language) or next(
        (r for r, broken in rules.items() if broken), None
    )


def early_fault(question: str, key: str, asked: Sequence[Exercise]) -> str | None:
    """The first rule that a small writer's question breaks. These are stricter, and need no wrong options."""
    said = set(terms(key))
    new = said.difference(terms(question))
    rules = {
        "it only asks for a definition": _is_a_bare_definition(question),
        "the question gives away its key": 3 * len(new) < len(said),
        "it asks how or why, and its key says when": bool(_ASKS_FOR_A_CAUSE.match(question))
        and all(map(str.isdigit, new))
        and bool(_A_YEAR.search(key)),
        "it cannot be understood alone": bool(_POINTS_AT_THE_CARD.search(question)),
        # Two such questions would each have the other's key for a second right answer.
        "it repeats another question": any(
            fuzz.token_set_ratio(question, other.question) >= _SAME_QUESTION for other in asked
        ),
    }
    return next((rule for rule, broken in rules.items() if broken), None)


def _is_a_bare_definition(question: str) -> bool:
    return bool(_BARE_DEFINITION.search(question.casefold()))


def needs_its_options(question: str) -> bool:
    return bool(_POINTS_AT_OPTIONS.search(prose(question)))


def is_absurd(option: str) -> bool:
    return len(option) > (_LONGEST_PROGRAM if has_listing(option) else LONGEST_OPTION) or (
        literal(option) is None and bool(_CATCH_ALL.search(plain(option)))
    )


def _gives_away(exercise: Exercise) -> bool:
    """Whether the key, and no other option, can be read off the question."""
    asked = set(terms(prose(exercise.question)))  # what a program prints is rightly somewhere in it
    echoes = [bool(words := set(terms(prose(option)))) and words <= asked for option in exercise.options]
    return echoes[exercise.answer] and sum(echoes) == 1


def _strays(exercise: Exercise, language: str) -> bool:
    # A short option may be a name or a piece of code, which no language translates.
    texts = map(prose, (*exercise.options, *exercise.reasons))
    return not all(
        is_in_language(text, language) for text in texts if len(re.findall(r"[^\W\d]{2,} ", text)) >= 3
    )


def repeats(exercise: Exercise, other: Exercise) -> bool:
    keys = [draft.options[draft.answer] for draft in (exercise, other)]
    if exercise.steps or other.steps:
        return fuzz.token_set_ratio(" ".join(exercise.steps), " ".join(other.steps)) >= 70
    if Receipt.COMPUTED in (exercise.receipt, other.receipt):  # other numbers make another problem
        return are_twins(*keys, exactly=True) and fuzz.ratio(exercise.question, other.question) >= 70
    shorter, longer = sorted((set(terms(key)) for key in keys), key=len)
    if len(shorter & longer) >= max(_TELLING_KEY, 0.8 * len(shorter)):
        return True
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
    """The chance that picking the longest option is right. A result's length is not the writer's habit."""
    if exercise.receipt is Receipt.COMPUTED:
        return 0
    lengths = [len(option) for option in exercise.options]
    return (lengths[exercise.answer] == max(lengths)) / lengths.count(max(lengths))
