"""Work out an expression with variables."""

import asyncio
import re
from collections.abc import Iterator
from random import Random

from syllabot.agent.exercises.calculations import as_solution, numbers_in, recalculated
from syllabot.agent.exercises.derivatives import drill_like, drills
from syllabot.agent.exercises.kinds.kind import CalculationDraft, Kind, QuestionDraft, UnusableDraft
from syllabot.agent.exercises.material import Material, Problem
from syllabot.agent.marking import expressions
from syllabot.compute.chains import chains
from syllabot.compute.derivatives import is_derivative
from syllabot.compute.equality import equivalent
from syllabot.compute.expressions import Node, Unreadable, parse
from syllabot.compute.notation import FUNCTIONS, tokens
from syllabot.domain.articles import Receipt
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.text.blocks import BlockKind, inlines, unwrapped

_WORD = re.compile(r"(?<![\\\w])(?![xyz]+\b)[^\W\d]{3,}")
_NAMED = re.compile(r"^\s*[a-zA-Z]'?(?:\([a-z]\))?\s*=")  # f(x) =
_REWRITES = re.compile(r"^(?:expand|simplify|factor|multiply out)|(?:전개|인수분해|간단히)", re.IGNORECASE)
_DERIVES = re.compile(r"\b(?:differentiate|derivative of)\b|도함수|미분하", re.IGNORECASE)
_ASKS_FOR_MORE = re.compile(r"\b(?:second|third|partial|twice|at|then|anti\w+)\b|이계|두 번", re.IGNORECASE)


class Expression(Kind):
    """Code checks an expansion or a derivative against the question. The verifier works any other out."""

    name = ExerciseKind.EXPRESSION
    marker = expressions.MARKER
    instruction = "Type the expression, with ^ for powers."
    draft = CalculationDraft

    def from_draft(self, choice: Exercise, draft: QuestionDraft) -> Exercise | None:
        key, *wrong = map(_expression, choice.options)
        if key is None or not key.variables:
            return None
        if any(other and equivalent(key, other) for other in wrong):
            raise UnusableDraft("more than one option is right", *choice.options)
        results = [chain[-1].node for chain in chains(choice.working)]
        follows = _follows(choice.question, key)
        if follows is False or (results and results[-1] and equivalent(results[-1], key) is False):
            raise UnusableDraft("its question or its working does not lead to its key", *choice.options)
        free = tuple(draft.free) if isinstance(draft, CalculationDraft) else ()
        made = {"free": free, "solution": as_solution(choice.working), "receipt": Receipt.ILLUSTRATION}
        return choice.model_copy(update=made)

    def from_material(self, material: Material) -> Iterator[Problem]:
        if citation := material.step.cite_all():
            yield from (drill._replace(citation=citation) for drill in drills("\n\n".join(material.texts)))

    async def renumbered(self, exercise: Exercise, random: Random) -> Exercise | None:
        if not exercise.working and (drill := drill_like(exercise.question, random)):
            return exercise.restated(drill.question, drill.options, drill.reasons)
        proof = _is_proved if _is_proved(exercise) else None
        new = await asyncio.to_thread(recalculated, exercise, random, proof)  # SymPy takes a while to import
        key = new and _expression(new.model_answer)
        return new if new and key and _follows(new.question, key) is not False else None


def _is_proved(exercise: Exercise) -> bool:
    key = _expression(exercise.model_answer)
    is_misprinted = re.search(r"\^\d\d", exercise.question + exercise.working)  # TeX raises one digit
    words = " ".join(
        part.content for part in inlines(exercise.question) if part.kind is not BlockKind.FORMULA
    )
    return bool(key and not is_misprinted and not numbers_in(words) and _follows(exercise.question, key))


def _expression(text: str) -> Node | None:
    if set(_WORD.findall(text)) - FUNCTIONS:  # whose letters would be read as a product
        return None
    try:
        return parse(list(tokens(_NAMED.sub("", unwrapped(text)), tex=True)))
    except Unreadable:
        return None


def _follows(question: str, key: Node) -> bool | None:
    """Whether the key is the question's one formula rewritten, or its derivative. None if neither is asked."""
    formulas = (_expression(part.content) for part in inlines(question) if part.kind is BlockKind.FORMULA)
    given = [formula for formula in formulas if formula is None or formula.parts]
    if len(given) != 1 or given[0] is None or _ASKS_FOR_MORE.search(question):
        return None
    if _DERIVES.search(question):
        return is_derivative(key, given[0])
    return equivalent(given[0], key) if _REWRITES.search(question) else None
