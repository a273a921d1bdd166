"""Pick one of the options. Every other kind can be asked this way too."""

import re
from collections.abc import Iterator

from syllabot.agent.exercises.kinds.kind import Kind
from syllabot.agent.exercises.material import Material, Problem
from syllabot.agent.marking import choices
from syllabot.domain.exercises import ExerciseKind

_LEADS_TO_THE_POINT = re.compile(
    r"(?:, meaning| (?:by(?! default| far)|with|through|(?:used|known|serves?|acts?) as"
    r"|called|involves|includes?))(?: that)? "
)
_PHRASE_ENDS = re.compile(r"[,;:]|\.?$| (?:that|which|while|but) ")
_FEWEST_BEFORE, _MOST_AFTER = 5, 12  # words


class Choice(Kind):
    name = ExerciseKind.CHOICE
    marker = choices.MARKER

    def from_material(self, material: Material) -> Iterator[Problem]:
        """A taught sentence up to the phrase that makes its point. Other words may do too, so it is not typed."""
        for fact in material.facts:
            for found in _LEADS_TO_THE_POINT.finditer(fact.text):
                stem, key = fact.text[: found.end()], _PHRASE_ENDS.split(fact.text[found.end() :])[0]
                fits = len(stem.split()) >= _FEWEST_BEFORE and 1 < len(key.split()) <= _MOST_AFTER
                if fits and (problem := fact.to_finish(stem, key)):
                    yield problem
                    break
