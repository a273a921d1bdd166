"""Asking a writer for one exercise on a step."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import ValidationError
from rapidfuzz import fuzz

from syllabot.agent.cards.claims import card_text
from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises.angles import Angle, angles
from syllabot.agent.exercises.kinds import KINDS
from syllabot.agent.exercises.kinds.kind import ExerciseDraft, Kind, QuestionDraft, UnusableDraft
from syllabot.agent.exercises.material import is_telling
from syllabot.agent.exercises.own_exercises import own_exercises
from syllabot.agent.exercises.rules import OPTIONS, needs_its_options, shuffled
from syllabot.agent.models import Models
from syllabot.agent.relevance import subject_terms
from syllabot.agent.wording import tidy
from syllabot.domain.articles import Receipt
from syllabot.domain.courses import Level
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.lessons import Card, LessonSpec
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.text.blocks import PROSE, VERBATIM, code_block
from syllabot.text.sentences import terms

_RECEIPTS = {
    "output": Receipt.COMPUTED,
    "calculation": Receipt.COMPUTED,
    "apply": Receipt.ILLUSTRATION,
    "why": Receipt.SOURCED,
}
_REACH = 3  # sentences on each side
_SAME_EXERCISE = 70  # of 100
_MOST_OWN = 2  # of a book's exercises, for one step


@dataclass(eq=False)
class Candidate:
    step: CardStep
    exercise: Exercise  # shuffled. It has no reasons while `rest` is being written
    rest: asyncio.Task[Exercise] | None = None
    is_proved: bool = False  # code made its key and reasons, and its wrong options are wrong by construction
    is_explained: bool = False  # its reasons need no further check
    is_own: bool = False  # the book set it


class Past(NamedTuple):
    """What the lesson holds so far, and why earlier drafts failed."""

    card: Card | None  # of the step, once it is written
    asked: list[Exercise]
    faults: list[str]


@dataclass
class Drafter:
    run: Run
    models: Models
    spec: LessonSpec
    writing: list[asyncio.Task[Exercise]] = field(default_factory=list)  # its owner sees these to their end

    async def draft(self, step: CardStep, turn: int, offset: int, past: Past) -> Candidate | None:
        """Each `turn` at a step asks something else, or gives None if nothing is left to ask.

        `offset` varies the kind of question from step to step. Raises `UnusableDraft`, `ModelError` and `OverBudget`.
        """
        suitable, focuses = angles(step, past.card), _focuses(step, past.card, self.spec)
        angle, focus = suitable[(turn + offset) % len(suitable)], focuses[turn % len(focuses)]
        set_by_the_book = await asyncio.to_thread(own_exercises, step) if self.spec.chapter.material else []
        own = "".join(set_by_the_book[:_MOST_OWN][turn : turn + 1])
        if own:  # its kind follows from its answer
            angle = next((one for one in suitable if one.kind is ExerciseKind.EXPRESSION), suitable[0])
        shown = step
        if not (own or step.numbers_of(*VERBATIM) or angle.kind is ExerciseKind.ORDER):
            # Drafts that are written side by side differ more when each sees its own part of the prose.
            shown, focus = step.around(focus, _REACH)
        kinds = [
            KINDS[one.kind]
            for one in (angle, *suitable)
            if one is angle or one.kind is not ExerciseKind.ORDER
        ]
        prompt = self._prompt(shown, past, angle, focus, own)
        question: asyncio.Future[QuestionDraft] = asyncio.get_running_loop().create_future()
        self.writing.append(rest := asyncio.create_task(self._write(prompt, shown, kinds, question)))
        either: list[asyncio.Future[Any]] = [question, rest]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not question.done():
            await rest
        exercise = self._exercise(question.result(), shown, kinds)
        is_own = bool(own) and fuzz.token_set_ratio(own, exercise.question) >= _SAME_EXERCISE
        return Candidate(step, exercise, rest, is_own=is_own)

    def _prompt(self, step: CardStep, past: Past, angle: Angle, focus: int, own: str) -> Prompt:
        return render(
            "lesson/quiz",
            spec=self.spec,
            evidence=step.evidence,
            step=step,
            card=card_text(past.card) if past.card else "",
            angle=angle,
            focus=focus,
            own=own,
            asked=[exercise.question for exercise in past.asked],
            faults=past.faults,
        )

    async def _write(
        self, prompt: Prompt, step: CardStep, kinds: list[Kind], question: asyncio.Future[QuestionDraft]
    ) -> Exercise:
        replies = self.models.writer.ask_partially(self.run, prompt, kinds[0].draft, max_tokens=900)
        async with aclosing(replies):
            async for so_far in replies:
                fields = so_far if isinstance(so_far, dict) else so_far.model_dump()
                if "reasons" in fields and not question.done():
                    with suppress(ValidationError):
                        question.set_result(QuestionDraft.model_validate(fields))
        assert isinstance(so_far, ExerciseDraft)
        return self._exercise(so_far, step, kinds)

    def _exercise(self, draft: QuestionDraft, step: CardStep, kinds: list[Kind]) -> Exercise:
        """The draft as the first of `kinds` that it fits, since a writer may ask what the source allows instead."""
        if (citation := step.cite(draft.sentences)) is None:
            raise UnusableDraft("it cites no real sentence", draft.question)
        choice = Exercise(
            question=tidy(draft.question),
            options=tuple(map(as_option, (draft.right, *draft.wrong))),
            answer=0,
            reasons=tuple(map(tidy, draft.reasons)) if isinstance(draft, ExerciseDraft) else ("",) * OPTIONS,
            concept=(isinstance(draft, ExerciseDraft) and tidy(draft.concept)) or self.spec.chapter.title,
            difficulty=Level(draft.difficulty) if isinstance(draft, ExerciseDraft) else self.spec.level,
            citation=citation,
            receipt=_RECEIPTS[draft.kind],
            working=draft.working,
        )
        for kind in kinds if kinds[0].name is not ExerciseKind.CHOICE else ():
            if typed := kind.from_draft(choice, draft):
                name = ExerciseKind.CHOICE if needs_its_options(typed.question) else kind.name
                return shuffled(typed.model_copy(update={"kind": name}))
        return shuffled(choice)


def as_option(text: str) -> str:
    """Lines of output keep their shape, as a block."""
    text = text.strip("\n")
    return code_block(text.strip("`")) if "\n" in text.strip() and "```" not in text else tidy(text)


def _focuses(step: CardStep, card: Card | None, spec: LessonSpec) -> list[int]:
    """The sentences to start questions from: those that the card used, and that are nearest to its point."""
    prose = step.numbers_of(*PROSE)
    used = {number for claim in (card.claims if card else ()) for number in step.numbers_in(claim.citation)}
    telling = [n for n in prose if is_telling(step.sentence(n).text) and (n in used or not used)]
    point = subject_terms(f"{step.title} {' '.join(spec.missed_concepts)}")
    return sorted(telling, key=lambda n: -len(point.intersection(terms(step.sentence(n).text)))) or [1]
