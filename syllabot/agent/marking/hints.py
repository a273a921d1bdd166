"""Hints that keep the key back, and a worked solution. A model writes them when they are first asked for."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from syllabot.agent.marking.marker import Marker
from syllabot.agent.marking.typed import unwrapped
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import Statement
from syllabot.agent.wording import fault, tidy
from syllabot.domain.articles import Receipt
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.marking import Hint, HintKind
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.blocks import BlockKind, blocks
from syllabot.text.evidence import grounds
from syllabot.text.sentences import sentences_of, terms

MOST_HINTS = 3
_COMPUTED = (ExerciseKind.NUMBER, ExerciseKind.EXPRESSION, ExerciseKind.OUTPUT)
_HELP_TOKENS = 700
_LONGEST_PASSAGE = 300  # characters
_ASKS_FOR_A_FIGURE = re.compile(r"How (?:many|much|long|old|far)\b|When\b|In (?:what|which) year\b")


class Help(BaseModel):
    solution: str  # first, so that the hints follow a way that reaches the answer
    hints: list[str]


def hints_for(marker: Marker, exercise: Exercise) -> tuple[Hint, ...]:
    """The written hints that keep the key back, then those that code can give. There is always one."""
    written = [text for text in exercise.hints if not marker.shows_key(exercise, text)]
    hints = [Hint(kind=HintKind.WRITTEN, text=text) for text in written]
    free = [*(() if written else _passage(marker, exercise)), *marker.hints(exercise)]
    return (*hints, *free[: max(0, MOST_HINTS - len(hints))]) or (Hint(kind=HintKind.METHOD),)


def _passage(marker: Marker, exercise: Exercise) -> Iterator[Hint]:
    """The source's sentence that is nearest to the question without holding its answer."""
    asked = set(terms(exercise.question))
    recalls_a_figure = exercise.receipt is Receipt.SOURCED and _ASKS_FOR_A_FIGURE.match(exercise.question)
    shared = {
        text: len(asked & set(terms(text)))
        for text in _whole_statements(exercise.citation.quote)
        if len(text) <= _LONGEST_PASSAGE and set(terms(text)) - asked and not marker.shows_key(exercise, text)
        # Another figure would be taken for the one that is to be recalled.
        if not (recalls_a_figure and re.search(r"\d", text))
    }
    if shared and max(shared.values()) >= 2 and marker.writes_hints:
        yield Hint(kind=HintKind.PASSAGE, text=max(shared, key=shared.__getitem__))


def _whole_statements(passage: str) -> Iterator[str]:
    """Its sentences and formulas. Code, or the words that lead into it, would be half an example."""
    for block in blocks(passage):
        if block.kind in (BlockKind.PARAGRAPH, BlockKind.LIST, BlockKind.FORMULA):
            yield from (text for text, _, _ in sentences_of(block) if not text.endswith(":"))


async def with_help(run: Run, models: Models, marker: Marker, exercise: Exercise, language: str) -> Exercise:
    """The exercise with the hints and the solution that pass their checks. Raises `ModelError` and `OverBudget`."""
    # A small model would keep a learner waiting after every miss, where code's hints come at once.
    writer = next((model for model in (models.writer, models.planner) if not model.profile.small_jobs), None)
    if not writer:
        return exercise
    prompt = render("marking/help", exercise=exercise, language=language)
    reply = await writer.ask(run, prompt, Help, max_tokens=_HELP_TOKENS)
    hints = [
        hint
        for hint in dict.fromkeys(
            tidy(re.sub(r"^(?i:hint|step) ?\d?[:.] ", "", text)) for text in reply.hints
        )
        if not fault(hint, language) and not marker.shows_key(exercise, hint)
    ][:MOST_HINTS]
    solution = "" if exercise.solution else tidy(reply.solution)
    arrives = exercise.kind not in _COMPUTED or marker.shows_key(_without_its_question(exercise), solution)
    texts = [*hints, *([solution] if arrives and not fault(solution, language) else [])]
    verdicts = await models.verifier.check_claims(
        run, [_statement(exercise, text, text == solution) for text in texts]
    )
    passed = [text for text, verdict in zip(texts, verdicts, strict=True) if verdict.accepted]
    return exercise.model_copy(
        update={
            "hints": exercise.hints or tuple(hint for hint in hints if hint in passed),
            "solution": solution if solution in passed else exercise.solution,
        }
    )


def _without_its_question(exercise: Exercise) -> Exercise:
    """So that the key is noticed even where the question has the same number or words."""
    return exercise.model_copy(update={"question": "", "code": ""})


def _statement(exercise: Exercise, text: str, is_solution: bool) -> Statement:
    programs = {ExerciseKind.OUTPUT: exercise.code, ExerciseKind.CODE: unwrapped(exercise.model_answer)}
    code = programs.get(exercise.kind, "") if is_solution else ""
    return Statement(
        text=text,
        evidence=grounds(exercise.citation),
        receipt=Receipt.ILLUSTRATION,
        context=f"{exercise.question}\n\n{exercise.model_answer}",
        code=code,
        language="python" if code else "",
    )
