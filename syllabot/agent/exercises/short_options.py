"""Evening out the options that a small writer gives, whose form would otherwise tell which is right."""

import re
from collections.abc import Sequence

from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises.material import is_whole
from syllabot.text.sentences import sentences, terms

# Not at a bare "and" or comma, which may be inside a list, nor at "in" or "for", which may be inside a phrase.
_NEXT_CLAUSE = re.compile(
    r", (?:and so|so|but(?= (?:it|they|the)\b)|which|while|\w+ing|\w+ly) "
    r"| (?:which|while|with|without|so that|by|through) "
)
_ANSWER_BEGINS = re.compile(r" (?=(?:because|by|through|to|with) )")
_OWNS_UP = re.compile(
    r"(?:, not |,? but actually |,? instead of |,? rather than |\. [A-Z]"
    r"|,?(?: which)? is (?:incorrect|not (?:the )?correct)).*"
)
_OF_THE_EXAMPLES = re.compile(r"\b(?:bees|hive|wasps|pollen|planks of oak|baked clay)\b", re.IGNORECASE)
_FEWEST_ECHOED = 2  # keywords


def without_echo(option: str, question: str) -> str:
    """The option from where it answers, if it opens by repeating the question."""
    if question.endswith("…"):
        return _ending_alone(option, sentences(question)[-1].text.removesuffix("…"))
    asked = set(terms(question))
    for found in reversed(list(_ANSWER_BEGINS.finditer(option))):
        said, rest = set(terms(option[: found.start()])), option[found.end() :]
        if len(said) >= _FEWEST_ECHOED and said <= asked and terms(rest):
            return rest[0].upper() + rest[1:]
    return option


def without_shared_echo(options: Sequence[str], question: str) -> list[str]:
    """The options without the question's words that all of them begin or end with."""
    words, asked = [option.removesuffix(".").split() for option in options], set(terms(question))

    def is_an_echo(parts: list[list[str]]) -> bool:
        said = set(terms(" ".join(parts[0])))
        is_shared = all(part == parts[0] for part in parts) and is_whole(" ".join(parts[0]))
        is_a_verb = len(parts[0]) == 1 and parts[0][0].islower()  # as in "cause storms", "cause floods"
        return is_shared and len(said) >= (1 if is_a_verb else _FEWEST_ECHOED) and said <= asked

    for count in reversed(range(1, min(map(len, words)))):
        # It must open with a word such as "to" or "in", or the options would end inside a phrase.
        if not terms(words[0][-count]) and is_an_echo([option[-count:] for option in words]):
            words = [option[:-count] for option in words]
            break
    for count in reversed(range(1, min(map(len, words)))):
        if terms(words[0][count - 1]) and is_an_echo([option[:count] for option in words]):
            words = [option[count:] for option in words]
            break
    return [" ".join(option).removesuffix(",") for option in words]


def _ending_alone(option: str, stem: str) -> str:
    """Without the sentence's beginning, which the writer may repeat whole, in part or in another tense."""
    last = stem.split()[-1]
    option = re.sub(rf"^(?:.*{re.escape(stem)}|{re.escape(last)} )", "", option, flags=re.IGNORECASE)
    for word in re.finditer(r"\S+ ", option):
        said = set(terms(option[: word.start()]))
        is_the_last = word[0].strip() == last or terms(word[0]) == terms(last) != []
        if is_the_last and len(said.intersection(terms(stem))) >= max(_FEWEST_ECHOED, len(said) - 1):
            return option[word.end() :].strip("… ")
    return option.strip("… ")


def copies_the_prompt(option: str, step: CardStep) -> bool:
    """Whether it speaks of what the prompts' own examples do, and the source does not."""
    return bool(_OF_THE_EXAMPLES.search(option)) and not _OF_THE_EXAMPLES.search(str(step.evidence))


def may_be_true(ending: str, right: str, step: CardStep) -> bool:
    """Whether a wrong ending is in the source's words, which its writer did not see and so must know."""
    own = set(terms(ending)).difference(terms(right))
    known = own.intersection(terms(" ".join(passage.text for passage in step.passages)))
    return len(own) > 2 and 3 * len(known) > 2 * len(own)


def cut_to_match(right: str, wrong: Sequence[str]) -> str:
    """A small writer's key runs on, and its length would give it away. It is cut where a clause ends."""
    room = max(map(len, wrong))
    starts = (right[: found.start()] for found in _NEXT_CLAUSE.finditer(right))
    fitting = [start for start in starts if room / 2 <= len(start) <= room and _ends_a_phrase(start)]
    return fitting[-1] if len(right) > room and fitting else right


def _ends_a_phrase(words: str) -> bool:
    return words.count(" ") >= 2 and not words.endswith(",") and bool(terms(words.split()[-1]))


def with_rival(rival: str, right: str, wrong: Sequence[str]) -> list[str]:
    """The wrong options with `rival` for one that it restates, or else for the first. It must not hold the key."""
    rival = _OWNS_UP.sub("", rival)
    if not rival or restates(rival, right):
        return list(wrong)
    place = next((at for at, option in enumerate(wrong) if restates(rival, option)), 0)
    return [*wrong[:place], rival, *wrong[place + 1 :]]


def restates(option: str, other: str) -> bool:
    """Whether it says all that the other does."""
    is_negated = [bool(re.search(r"\b(?:not?|never)\b|n[’']t\b", text)) for text in (option, other)]
    return set(terms(option)) >= set(terms(other)) != set() and is_negated[0] == is_negated[1]


def in_the_case_of(key: str, option: str, step: CardStep) -> str:
    """A capital that only the wrong ones have would give the key away."""
    word = option.partition(" ")[0]
    is_a_name = any(re.search(rf"[a-z,] {re.escape(word)}\b", passage.text) for passage in step.passages)
    if key[:1].islower() and word.istitle() and not is_a_name:
        return option[0].lower() + option[1:]
    return option
