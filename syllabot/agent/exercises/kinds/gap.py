"""Fill the gap with a word or a short phrase."""

import re
from collections import Counter
from collections.abc import Iterator

from syllabot.agent.exercises.kinds.kind import Kind, QuestionDraft
from syllabot.agent.exercises.material import Material, Problem
from syllabot.agent.exercises.rules import OPTIONS
from syllabot.agent.marking import gaps
from syllabot.agent.marking.gaps import english_words
from syllabot.domain.exercises import BLANK, Exercise, ExerciseKind
from syllabot.text.blocks import prose, unwrapped
from syllabot.text.sentences import terms

_BLANK = re.compile(r"(?:\\?_){3,}")
_MOST_WORDS = 3
_RARE = 2e-6  # a share of all words
_SEARCHED = 30_000  # characters on each side, for wrong options
# A word that ends a noun phrase. Only such words can take each other's place.
_NOUN = re.compile(
    r"\b(?:[Tt]he|[Aa]n?|of|called|its|their) ([^\W\d_]{4,})"
    r"(?=[,.;:)]| (?:is|are|was|were|has|have|can|of|in|to|that|which|with|by|from|for|on|as)\b)"
)


class Gap(Kind):
    name = ExerciseKind.GAP
    marker = gaps.MARKER
    instruction = "Type the missing word or words."

    def from_draft(self, choice: Exercise, draft: QuestionDraft) -> Exercise | None:
        question, blanks = _BLANK.subn(BLANK, choice.question)
        key = unwrapped(choice.model_answer)
        if blanks != 1 or len(key.split()) > _MOST_WORDS or "\n" in key:
            return None
        return choice.model_copy(update={"question": question})

    def from_material(self, material: Material) -> Iterator[Problem]:
        """A taught sentence without one of its technical terms, among others that the text uses."""
        passage = material.step.passages[0]
        around = prose(passage.article.text[max(passage.start - _SEARCHED, 0) : passage.end + _SEARCHED])
        nouns = Counter(noun for noun in _NOUN.findall(around) if _is_a_term(noun))
        taught = Counter(terms(" ".join(passage.text for passage in material.step.passages)))
        places = [
            (taught[term], fact, found)
            for fact in material.facts
            for found in _NOUN.finditer(fact.text)
            for term in terms(found[1])[:1]
            if taught[term] > 1 or fact.text[: found.start(1)].endswith("called ")
            if found[1] in nouns
            and found[1] in prose(fact.text)
            and terms(f"{passage.article.title} {fact.whole}").count(term) == 1
        ]
        for _, fact, found in sorted(places, key=lambda place: -place[0]):
            key, used = found[1], set(terms(fact.whole))
            others = {
                terms(noun)[0]: noun
                for noun, _ in nouns.most_common()
                if _is_plural(noun) == _is_plural(key) and used.isdisjoint(terms(noun))
            }
            before = re.sub(r"\b([Aa])n? $", r"\1(n) ", fact.text[: found.start(1)])
            question = f"{fact.lead} {before}{BLANK}{fact.text[found.end(1) :]}".strip()
            longer = [noun for noun in others.values() if len(noun) > len(key)][:1]  # or its length tells
            if len(options := tuple(dict.fromkeys((key, *longer, *others.values())))[:OPTIONS]) == OPTIONS:
                yield Problem(question, options, (fact.text,), fact.citation)


def _is_a_term(noun: str) -> bool:
    """Whether it is rare in everyday English. A common word has synonyms, and a name is only remembered."""
    return noun.islower() and bool(terms(noun)) and english_words().word_usage_frequency(noun) < _RARE


def _is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "is", "us"))
