"""Exercises for a writer that takes small jobs. Code builds all it can, and the writer gives what is missing."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from more_itertools import unique_everseen
from pydantic import BaseModel

from syllabot.agent.cards.claims import card_text
from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises import programs, short_options
from syllabot.agent.exercises.drafts import Candidate, Drafter, Past, as_option
from syllabot.agent.exercises.kinds import KINDS
from syllabot.agent.exercises.kinds.kind import UnusableDraft
from syllabot.agent.exercises.material import Fact, Material, Problem
from syllabot.agent.exercises.rules import OPTIONS, early_fault, needs_its_options, shuffled
from syllabot.agent.exercises.wrong_options import WrongOptions
from syllabot.agent.wording import tidy
from syllabot.domain.articles import Receipt
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.lessons import Example, ExampleKind
from syllabot.prompts import render
from syllabot.text.blocks import BlockKind, blocks
from syllabot.text.sentences import terms

_CAUSE = re.compile(r"\b(?:because|so that|due to|as a result|therefore|thus)\b", re.IGNORECASE)
_ASKS_HOW = re.compile(r"^How (?=d(?:id|o|oes) )")
_COMPUTED = (ExerciseKind.NUMBER, ExerciseKind.EXPRESSION)


class _Ask(NamedTuple):
    """A sentence for the writer to ask about."""

    fact: Fact
    openings: tuple[str, ...]  # the words that the question may start with


_Job = tuple[ExerciseKind, Problem] | _Ask  # the first is what code has begun


class ShortQuestion(BaseModel):
    """Its explanation is the sentence that it was asked about."""

    question: str
    right: str


@dataclass
class SmallJobDrafter(Drafter):
    _jobs: dict[CardStep, Iterator[_Job]] = field(default_factory=dict)
    _tried_keys: set[frozenset[str]] = field(default_factory=set)

    async def draft(self, step: CardStep, turn: int, offset: int, past: Past) -> Candidate | None:
        examples = past.card.examples if past.card else ()
        program = next((e for e in examples if e.kind is ExampleKind.PROGRAM and e.citation), None)
        if program and turn not in (2, 5):
            return await self._on_a_program(step, past, program, turn)
        if step not in self._jobs:
            self._jobs[step] = iter(await asyncio.to_thread(_jobs, Material(step, past.card)))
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
        is_proved = kind in (*_COMPUTED, ExerciseKind.ORDER)
        if not is_proved:
            wrong = WrongOptions(self.run, self.models, step, problem)
            problem = problem._replace(options=await wrong.gather())
            kind = ExerciseKind.CHOICE if wrong.has_other_answers else kind
        exercise = self._made(kind, problem, Receipt.COMPUTED if kind in _COMPUTED else Receipt.SOURCED)
        return Candidate(step, exercise, is_proved=is_proved, is_explained=True)

    async def _on_a_sentence(
        self, step: CardStep, fact: Fact, openings: tuple[str, ...], past: Past
    ) -> Candidate:
        prompt = render("lesson/question", spec=self.spec, fact=fact.whole, openings=openings)
        reply = await self.models.writer.ask(self.run, prompt, ShortQuestion, max_tokens=100)
        question, right = tidy(reply.question), as_option(reply.right).removesuffix(".")
        if right.startswith(("To ", "Because ")):  # told to start with "How", it still gives a reason
            question = _ASKS_HOW.sub("Why ", question)
        (key,) = short_options.without_shared_echo([right], question)
        # Before the options, which take as long again.
        if fault := early_fault(question, key, past.asked):
            raise UnusableDraft(fault, question, right)
        if terms(right) and set(terms(right)).isdisjoint(terms(fact.whole)):
            raise UnusableDraft("the card does not give its key", question, right)
        if (said := frozenset(terms(right) or [right])) in self._tried_keys:
            raise UnusableDraft("its key would only get the same options again", question, right)
        self._tried_keys.add(said)
        is_open = question.startswith(("Why", "How")) and not needs_its_options(question)
        kind = ExerciseKind.TEXT if is_open and key.count(" ") >= 2 else ExerciseKind.CHOICE
        return await self._finished(step, kind, Problem(question, (right,), (fact.text,), fact.citation))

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
        reasons = (*problem.reasons, *[""] * OPTIONS)[: len(problem.options)]
        exercise = Exercise(
            **problem._replace(reasons=reasons)._asdict(),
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
