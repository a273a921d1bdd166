"""What a learner has read on one card, as the raw material of exercises that code builds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from syllabot.agent.cards.steps import CardStep
from syllabot.agent.wording import tidy
from syllabot.domain.articles import Citation
from syllabot.domain.lessons import Card, ExampleKind
from syllabot.text.blocks import PROSE, BlockKind, blocks
from syllabot.text.sentences import is_a_signpost, leans_back, sentences

_TELLING, _LONGEST_FACT = 40, 320  # characters, for a sentence that is worth a question
_LIST_GOES_ON = re.compile(r"(?:, (?!such as|which|but|while|\w+ing )[^,]{1,25})+,? (?:and|or) ")
_MAIN_VERB = re.compile(r", (?:is|are|was|were|has|have|can) ")


class Problem(NamedTuple):
    """A question with its options, the key first, and a reason for each.

    One with the key alone is left to a writer to finish.
    """

    question: str
    options: tuple[str, ...]
    reasons: tuple[str, ...]
    citation: Citation | None = None
    code: str = ""
    steps: tuple[str, ...] = ()
    working: str = ""
    free: tuple[str, ...] = ()


class Fact(NamedTuple):
    """A sentence that was taught."""

    text: str
    lead: str  # the sentence before it, if it cannot be understood alone
    citation: Citation

    @property
    def whole(self) -> str:
        return f"{self.lead} {self.text}".strip()

    def to_finish(self, stem: str, key: str) -> Problem | None:
        """Its beginning as a question, with the words that follow for the key. None if either is badly cut."""
        rest = self.text.removeprefix(stem).lstrip().removeprefix(key)
        is_in_a_list = _LIST_GOES_ON.match(rest) or (", " in key and rest.startswith(", and "))
        is_in_an_aside = _MAIN_VERB.search(key) or _MAIN_VERB.match(rest)
        if is_in_a_list or is_in_an_aside or not (is_whole(stem) and is_whole(key)):
            return None
        return Problem(f"{self.lead} {stem.rstrip()} …".strip(), (key,), (self.text,), self.citation)


@dataclass(frozen=True)
class Material:
    step: CardStep
    card: Card | None  # None where the learner has read the step's own text

    @cached_property
    def texts(self) -> list[str]:
        """All that is shown in words, except invented cases."""
        if not self.card:
            return [passage.text for passage in self.step.passages]
        shown = (e.text for e in self.card.examples if e.kind in (ExampleKind.QUOTED, ExampleKind.WORKING))
        return [*(claim.text for claim in self.card.claims), *shown]

    @cached_property
    def facts(self) -> list[Fact]:
        said = [sentence for text in self.texts for sentence in _whole_sentences(text)]
        found = []
        for before, sentence in zip(["", *said], said, strict=False):
            # The sentences beside it may show that a wrong option is true.
            behind = self.step.evidence.behind(sentence)
            near = range(min(behind) - 1, max(behind) + 2) if behind else ()
            citation = self.step.cite(n for n in near if 1 <= n <= len(self.step.evidence.sentences))
            fits = is_telling(sentence) and len(sentence) <= _LONGEST_FACT
            if citation and fits and not is_a_signpost(sentence):
                found.append(Fact(sentence, before if leans_back(sentence) else "", citation))
        return found


def _whole_sentences(text: str) -> Iterator[str]:
    """Those in words alone, and not the parts of one that runs through a formula."""
    found = list(blocks(text))
    formulas = {at for at, block in enumerate(found) if block.kind is BlockKind.FORMULA}
    for at, block in enumerate(found):
        said = [sentence.text for sentence in sentences(tidy(block.source))] if block.kind in PROSE else []
        yield from said[at - 1 in formulas : len(said) - (at + 1 in formulas)]


def is_telling(sentence: str) -> bool:
    """Whether it says enough for a question, and does not only lead to a listing."""
    return len(sentence) >= _TELLING and not sentence.endswith((":", "?"))


def is_whole(words: str) -> bool:
    """Whether a part of a sentence was not cut inside code, a formula, a quotation or brackets."""
    return all(words.count(mark) % 2 == 0 for mark in '`$"') and words.count("(") == words.count(")")
