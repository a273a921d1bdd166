"""Explain in your own words."""

import re
from collections.abc import Iterator

from syllabot.agent.exercises.kinds.kind import Kind, QuestionDraft
from syllabot.agent.exercises.material import Material, Problem
from syllabot.agent.marking import words
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.text.blocks import prose

_FEWEST_WORDS, _MOST_WORDS = 3, 18  # of a model answer
_FEWEST_BEFORE = 4  # words that say what is to be explained
# Where a sentence turns to a cause, a purpose or a result. The surest is first.
_TURNS = tuple(
    re.compile(rf"(.+?{turn}) (.+?)(?:[;:].*|, (?:and|but|while|although|which) .*)?\.?")
    for turn in (
        r"(?<! only) (?:because(?: of)?|so that|in order to|due to|as a result of)",
        r"(?:, so|, which (?:means|meant)(?: that)?| (?:led|leads|leading) to| result(?:s|ed|ing) in)",
        r" to(?= (?:avoid|prevent|ensure|keep|protect|reduce|stop)\b)",
        r" by(?= (?!saying|stating|writing)[a-z]{3,}ing )",
        r"(?:, (?:allowing|causing|enabling|making(?! up\b)|forcing|preventing)| (?:allows|enables|lets|prevents))"
        r"(?: (?:us|you|them)(?: to| from)?)?",
    )
)
_CONDITION = re.compile(r"((?:If|When|Whenever|Unless|Once|Without|Because|Since) [^,]+,) ([^,;:]+?)\.?")


class Text(Kind):
    name = ExerciseKind.TEXT
    marker = words.MARKER
    instruction = "Answer in a sentence or two of your own."

    def from_draft(self, choice: Exercise, draft: QuestionDraft) -> Exercise | None:
        return choice if len(prose(choice.model_answer).split()) >= _FEWEST_WORDS else None

    def from_material(self, material: Material) -> Iterator[Problem]:
        """A taught sentence up to its reason or result, which is the model answer."""
        for turn in (*_TURNS[:2], _CONDITION, *_TURNS[2:]):
            for fact in material.facts:
                if not (found := turn.fullmatch(fact.text)):
                    continue
                stem, key = found.groups()
                fits = (
                    _FEWEST_WORDS <= len(key.split()) <= _MOST_WORDS and len(stem.split()) >= _FEWEST_BEFORE
                )
                if fits and (problem := fact.to_finish(stem, key)):
                    yield problem
