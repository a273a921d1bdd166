"""Exercises for a writer that takes small jobs. Code builds all it can, and the writer gives what is missing."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from more_itertools import unique_everseen
from pydantic import BaseModel, Field, create_model

from syllabot.agent.cards.claims import card_text
from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises import programs, short_options
from syllabot.agent.exercises.drafts import Candidate, Drafter, Past, as_option
from syllabot.agent.exercises.kinds import KINDS
from syllabot.agent.exercises.kinds.kind import UnusableDraft
from syllabot.agent.exercises.material import Fact, Material, Problem
from syllabot.agent.exercises.rules import OPTIONS, early_fault, needs_its_options, shuffled
from syllabot.agent.wording import tidy
from syllabot.domain.articles import Receipt
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.lessons import Example, ExampleKind
from syllabot.prompts import render
from syllabot.text.blocks import BlockKind, blocks
from syllabot.text.sentences import terms

_LONGEST_KEY, _ROOM_TO_FINISH = 130, 85  # characters
_CAUSE = re.compile(r"\b(?:because|so that|due to|as a result|therefore|thus)\b", re.IGNORECASE)
_COMPUTED = (ExerciseKind.NUMBER, ExerciseKind.EXPRESSION)


class _Ask(NamedTuple):
    """A sentence for the writer to ask about."""

    fact: Fact
    openings: tuple[str, ...]  # the words that the question may start with


_Job = tuple[ExerciseKind, Problem] | _Ask  # the first is what code has begun


class WrongEndings(BaseModel):
    wrong: list[str] = Field(min_length=OPTIONS - 1, max_length=OPTIONS - 1)


class ShortExerciseDraft(BaseModel):
    """Its explanation is the sentence that it was asked about."""

    question: str
    right: str
    wrong: list[str] = Field(min_length=OPTIONS - 1, max_length=OPTIONS - 1)


@dataclass
class SmallJobDrafter(Drafter):
    _jobs: dict[CardStep, Iterator[_Job]] = field(default_factory=dict)
    _materials: dict[CardStep, Material] = field(default_factory=dict)

    async def draft(self, step: CardStep, turn: int, offset: int, past: Past) -> Candidate | None:
        examples = past.card.examples if past.card else ()
        program = next((e for e in examples if e.kind is ExampleKind.PROGRAM and e.citation), None)
        if program and turn not in (2, 5):
            return await self._on_a_program(step, past, program, turn)
        if step not in self._jobs:
            self._materials[step] = material = Material(step, past.card)
            self._jobs[step] = iter(await asyncio.to_thread(_jobs, material))
        # A sentence that an earlier question shows has been given away.
        asked = "\n".join(f"{exercise.question}\n{exercise.explanation}" for exercise in past.asked)
        for job in self._jobs[step]:
            if isinstance(job, _Ask):
                if job.fact.text not in asked and not program:
                    return await self._on_a_sentence(step, *job, past)
            elif (job[1].question if job[0] in _COMPUTED else job[1].reasons[0]) not in asked:
                return await self._finished(step, *job)
        return await self._on_a_program(step, past, program, turn) if program else None

    async def _finished(self, step: CardStep, kind: ExerciseKind, problem: Problem) -> Candidate:
        if len(problem.options) == 1:
            (right,) = problem.options
            prompt = render("lesson/endings", question=problem.question, right=right)
            reply = await self.models.writer.ask(self.run, prompt, WrongEndings, max_tokens=130)
            wrong = [short_options.without_echo(text, problem.question) for text in reply.wrong]
            if any(short_options.may_be_true(ending, right, step) for ending in wrong):
                raise UnusableDraft("a wrong ending may be true", problem.question, *wrong)
            problem = problem._replace(options=await self._options(step, problem.question, right, wrong))
        exercise = self._made(kind, problem, Receipt.COMPUTED if kind in _COMPUTED else Receipt.SOURCED)
        return Candidate(
            step, exercise, is_proved=kind in (*_COMPUTED, ExerciseKind.ORDER), is_explained=True
        )

    async def _on_a_sentence(
        self, step: CardStep, fact: Fact, openings: tuple[str, ...], past: Past
    ) -> Candidate:
        prompt = render(
            "lesson/question", spec=self.spec, evidence=step.evidence, fact=fact.whole, openings=openings
        )
        reply = await self.models.writer.ask(self.run, prompt, ShortExerciseDraft, max_tokens=160)
        question = tidy(reply.question)
        answers = short_options.without_shared_echo([reply.right, *reply.wrong], question)
        right, *wrong = (short_options.without_echo(text, question) for text in answers)
        right = short_options.cut_to_match(right, wrong)
        # Before the options, which take as long again.
        if fault := early_fault(question, right, past.asked):
            raise UnusableDraft(fault, question, right)
        # The writer sees all of the text, and may ask about another sentence than the one it was given.
        said = set(terms(f"{question} {right}"))
        taught = self._materials[step].facts
        fact = max((fact, *taught), key=lambda one: len(said.intersection(terms(one.text))))
        if terms(right) and set(terms(right)).isdisjoint(terms(fact.whole)):
            raise UnusableDraft("the card does not give its key", question, right)
        if any(fact.text == exercise.explanation for exercise in past.asked):
            raise UnusableDraft("it repeats another question", question, right)
        options = await self._options(step, question, right, wrong)
        is_open = question.startswith(("Why", "How")) and not needs_its_options(question)
        kind = ExerciseKind.TEXT if is_open and options[0].count(" ") >= 2 else ExerciseKind.CHOICE
        problem = Problem(question, options, (fact.text,), fact.citation)
        return Candidate(step, self._made(kind, problem), is_explained=True)

    async def _options(self, step: CardStep, question: str, right: str, wrong: list[str]) -> tuple[str, ...]:
        if any(short_options.copies_the_prompt(option, step) for option in wrong):
            raise UnusableDraft("it copies the prompt's own example", question, *wrong)
        wrong = sorted(wrong, key=lambda option: (not short_options.restates(option, right), len(option)))
        if short_options.restates(wrong[0], right) or max(map(len, wrong)) < len(right) < _LONGEST_KEY:
            rival = short_options.without_echo(await self._longer_than(right, question, step), question)
            wrong = short_options.with_rival(rival, right, wrong)
        if all(short_options.restates(option, right) for option in wrong):
            raise UnusableDraft("each wrong option only adds to the key", question, right, *wrong)
        options = [as_option(text).removesuffix(".") for text in (right, *wrong)]
        return tuple(short_options.in_the_case_of(options[0], option, step) for option in options)

    async def _longer_than(self, right: str, question: str, step: CardStep) -> str:
        """A wrong option that is longer than the key. A small writer gives one only if its schema demands it."""
        pattern = rf'^[^"\\\n]{{{len(right) + 2},{len(right) + _ROOM_TO_FINISH}}}$'
        shape = create_model("LongerOption", wrong=(str, Field(pattern=pattern)))
        prompt = render("lesson/option", evidence=step.evidence, question=question, right=right)
        reply = await self.models.writer.ask(self.run, prompt, shape, max_tokens=120)
        wrong = str(reply.model_dump()["wrong"])
        was_cut_off = len(wrong) >= len(right) + _ROOM_TO_FINISH - 1
        return wrong.rpartition(", ")[0] if was_cut_off else wrong

    async def _on_a_program(self, step: CardStep, past: Past, example: Example, turn: int) -> Candidate:
        assert past.card
        listing = example.code
        prompt = render("lesson/program", spec=self.spec, evidence=step.evidence, listing=listing, turn=turn)
        reply = ""
        async with aclosing(self.models.writer.stream(self.run, prompt, max_tokens=300)) as pieces:
            async for piece in pieces:
                reply += piece
                if re.search(r"(?s)```.*\n```\s+\S", reply):  # it goes on to explain its program
                    break
        code = programs.bare(
            next((b.content for b in blocks(reply) if b.kind is BlockKind.CODE), reply), listing
        )
        starts = await programs.beginnings(code)
        fair = [
            start
            for start in starts
            if start != listing and not programs.untaught(start, card_text(past.card), listing)
        ]
        if starts and not fair:
            raise UnusableDraft("it repeats the example, or uses what was not taught", code)
        # Two kinds of question take turns.
        has_gap = sum(exercise.receipt is Receipt.COMPUTED for exercise in past.asked) % 2
        kind, problem = (
            ExerciseKind.CHOICE,
            await programs.missing_line(fair[0]) if fair and has_gap else None,
        )
        if fair and not problem:
            kind, problem = ExerciseKind.OUTPUT, await programs.what_it_prints(fair[-1])
        if problem is None:
            raise UnusableDraft("its program fails, or prints too much or nothing", code)
        exercise = self._made(kind, problem._replace(citation=example.citation), Receipt.COMPUTED)
        return Candidate(step, exercise, is_proved=True, is_explained=True)

    def _made(self, kind: ExerciseKind, problem: Problem, receipt: Receipt = Receipt.SOURCED) -> Exercise:
        assert problem.citation
        section = problem.citation.section
        exercise = Exercise(
            **problem._replace(reasons=(*problem.reasons, *[""] * OPTIONS)[:OPTIONS])._asdict(),
            answer=0,
            kind=kind,
            concept=self.spec.chapter.title if section in ("", self.spec.interest) else section,
            difficulty=self.spec.level,
            receipt=receipt,
        )
        return shuffled(exercise)


def _jobs(material: Material) -> list[_Job]:
    """All that can be asked, with what takes the most thought first, and the kinds in turn."""

    def built(kind: ExerciseKind, most: int) -> list[_Job]:
        return [(kind, problem) for problem in islice(KINDS[kind].from_material(material), most)]

    first = zip_longest(
        built(ExerciseKind.NUMBER, 2),
        built(ExerciseKind.EXPRESSION, 2),
        built(ExerciseKind.ORDER, 1),
        built(ExerciseKind.TEXT, 4),
    )
    facts = sorted(material.facts, key=lambda fact: not _gives_a_cause(fact))
    then = zip_longest(
        (_Ask(fact, ("Why",) if _gives_a_cause(fact) else ("How", "What")) for fact in facts),
        built(ExerciseKind.CHOICE, 4),
        built(ExerciseKind.GAP, 3),
    )
    # A sentence whose first question failed gets a plainer one.
    last = [_Ask(fact, ("What",)) for fact in facts]
    jobs = (job for turn in (*first, *then, last) for job in turn if job)
    return list(unique_everseen(jobs, key=lambda job: job if isinstance(job, _Ask) else job[1].question))


def _gives_a_cause(fact: Fact) -> bool:
    """A small writer asks a sound "why" only where the sentence spells the answer out."""
    return bool(_CAUSE.search(fact.text))
