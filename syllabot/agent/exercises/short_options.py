"""Sifting and evening out the options that a small writer gives, whose form would otherwise tell which is right."""

import re
from collections.abc import Sequence

from more_itertools import unique_everseen

from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises.drafts import as_option
from syllabot.agent.exercises.material import is_whole
from syllabot.agent.exercises.rules import plain
from syllabot.text.sentences import sentences, terms

# Only after a comma. Without one, what follows narrows the answer: "a number with no other divisors".
_ASIDE = re.compile(r", (?:and so|so|such as|(?:much |just )?like|which|\w+ing|\w+ly) ")
_CONTRAST = re.compile(r",? (?:while|whereas) ")
_OWNS_UP = re.compile(
    r"(?:, not |,? but (?:not|actually) |,? instead of |,? rather than |\. [A-Z]|,? which is not "
    r"|,?(?: which)? is (?:incorrect|not (?:the )?correct)).*"
)
_COPULAS = ("is", "are", "was", "were")
_FEWEST_ECHOED = 2  # keywords


def sifted(question: str, right: str, wrong: Sequence[str], step: CardStep, prompt: str) -> list[str]:
    """The wrong answers tidied, without those that repeat the key, each other or the prompt's own examples."""
    wrong = [_OWNS_UP.sub("", as_option(option)).removesuffix(".") for option in wrong]
    wrong = [ending_alone(option, question) if question.endswith("…") else option for option in wrong]
    prompts_own = set(terms(prompt)).difference(terms(f"{question} {step.evidence}"))
    return [
        in_the_case_of(right, option, step)
        for option in unique_everseen(wrong, key=plain)
        if not restates(option, right) and len(prompts_own.intersection(terms(option))) < _FEWEST_ECHOED
    ]


def evened(question: str, right: str, wrong: Sequence[str]) -> tuple[str, ...]:
    """The key and the wrong options as they are offered. Words that complete a sentence stay as they are."""
    if not wrong or not question.endswith("?"):
        return (right, *wrong)
    right, *wrong = without_shared_echo([right, *wrong], question)
    if right[:1].isupper():
        wrong = [re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), option) for option in wrong]
    return (cut_to_match(right, wrong), *wrong)


def without_shared_echo(options: Sequence[str], question: str) -> list[str]:
    """The options without the question's words that all of them begin or end with."""
    if _CONTRAST.search(options[0]):  # each half needs its subject
        return list(options)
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
        last = words[0][count - 1]
        if (terms(last) or last in _COPULAS) and is_an_echo([option[:count] for option in words]):
            words = [option[count:] for option in words]
            break
    return [" ".join(option).removesuffix(",") for option in words]


def ending_alone(option: str, question: str) -> str:
    """Without the sentence's beginning, which the writer may repeat whole, in part or in another tense."""
    stem = sentences(question)[-1].text.removesuffix("…")
    last = stem.split()[-1]
    option = re.sub(rf"^(?:.*{re.escape(stem)}|{re.escape(last)} )", "", option, flags=re.IGNORECASE)
    for word in re.finditer(r"\S+ ", option):
        said = set(terms(option[: word.start()]))
        is_the_last = word[0].strip() == last or terms(word[0]) == terms(last) != []
        if is_the_last and len(said.intersection(terms(stem))) >= max(_FEWEST_ECHOED, len(said) - 1):
            return option[word.end() :].strip("… ")
    return option.strip("… ")


def cut_to_match(right: str, wrong: Sequence[str]) -> str:
    """A small writer's key runs on, and its length would give it away. It is cut where an aside begins."""
    room = max(map(len, wrong))
    starts = (right[: found.start()] for found in _ASIDE.finditer(right))
    fitting = [
        start for start in starts if room / 3 <= len(start) <= room and " " in start and is_whole(start)
    ]
    return fitting[-1] if len(right) > room and fitting else right


def restates(option: str, key: str) -> bool:
    """Whether it only adds to the key, or has its words in another order."""
    said, right = (plain(text).replace(",", "").split() for text in (option, key))
    return f" {' '.join(right)} " in f" {' '.join(said)} " or sorted(said) == sorted(right)


def in_the_case_of(key: str, option: str, step: CardStep) -> str:
    """A capital that only the wrong ones have would give the key away."""
    word = option.partition(" ")[0]
    is_a_name = any(re.search(rf"[a-z,] {re.escape(word)}\b", passage.text) for passage in step.passages)
    if key[:1].islower() and word.istitle() and not is_a_name:
        return option[0].lower() + option[1:]
    return option
