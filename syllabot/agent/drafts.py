"""Drafting cards and exercises: what a writer returns, and the prompts of a full-sized model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pydantic import BaseModel, Field

from syllabot.agent.wording import tidy
from syllabot.domain.courses import Level
from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import Card, ClaimRole, LessonSpec
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.chunks import Chunk

_ANGLES = 4  # the kinds of question in the prompt lesson/quiz


class ClaimDraft(NamedTuple):
    role: ClaimRole
    text: str
    sentences: list[int]


class UnusableDraft(NamedTuple):
    """A reply that is not even a draft."""

    fault: str
    words: tuple[str, ...]


class Past(NamedTuple):
    """What the lesson holds so far, and why earlier drafts failed."""

    cards: Sequence[Card]
    exercises: Sequence[Exercise]
    faults: Sequence[str]


class Drafter(Protocol):
    """Writes unchecked drafts. Calls raise `ModelError` and `OverBudget`."""

    async def card(self, chunk: Chunk) -> tuple[str, list[ClaimDraft]]:
        """A title and the claims."""

    async def repairs(self, chunk: Chunk, failed: Sequence[tuple[ClaimDraft, str]]) -> list[ClaimDraft]:
        """Another try at each claim, given what was wrong with it."""

    async def exercise(self, chunk: Chunk, turn: int, past: Past) -> Exercise | UnusableDraft | None:
        """Each `turn` at a chunk asks something else, or gives None if there is nothing to ask."""


class Point(BaseModel):
    sentences: list[int]
    text: str


class CardDraft(BaseModel):
    title: str
    main: Point
    why: Point
    evidence: list[Point] = Field(min_length=1, max_length=3)
    takeaways: list[Point] = Field(min_length=1, max_length=3)


class Repairs(BaseModel):
    claims: list[Point]


class Option(BaseModel):
    text: str
    reason: str


class ExerciseDraft(BaseModel):
    sentences: list[int]
    concept: str
    question: str
    right: Option
    wrong: list[Option] = Field(min_length=3, max_length=3)
    difficulty: int = Field(ge=1, le=5)


@dataclass(frozen=True)
class FullDrafter:
    """The drafter for a model that can write a whole card or exercise in one call."""

    run: Run
    writer: ChatModel
    spec: LessonSpec

    async def card(self, chunk: Chunk) -> tuple[str, list[ClaimDraft]]:
        prompt = render("lesson/card", spec=self.spec, evidence=chunk.evidence)
        draft = await self.writer.ask(self.run, prompt, CardDraft, max_tokens=1200)
        points = {
            ClaimRole.MAIN: [draft.main],
            ClaimRole.WHY: [draft.why],
            ClaimRole.EVIDENCE: draft.evidence,
            ClaimRole.TAKEAWAY: draft.takeaways,
        }
        return draft.title, [ClaimDraft(role, p.text, p.sentences) for role in points for p in points[role]]

    async def repairs(self, chunk: Chunk, failed: Sequence[tuple[ClaimDraft, str]]) -> list[ClaimDraft]:
        prompt = render("lesson/repair", spec=self.spec, evidence=chunk.evidence, failed=failed)
        reply = await self.writer.ask(self.run, prompt, Repairs, max_tokens=600)
        pairs = zip(failed, reply.claims, strict=False)
        return [ClaimDraft(claim.role, point.text, point.sentences) for (claim, _), point in pairs]

    async def exercise(self, chunk: Chunk, turn: int, past: Past) -> Exercise | UnusableDraft:
        evidence = chunk.evidence
        telling = [n for n, sentence in enumerate(evidence.sentences, 1) if len(sentence.text) >= 40] or [1]
        spread = telling[::3] + telling[1::3] + telling[2::3]
        lap, place = divmod(turn, len(spread))
        prompt = render(
            "lesson/quiz",
            spec=self.spec,
            evidence=evidence,
            focus=spread[place],
            angle=(lap + place + len(evidence.sentences)) % _ANGLES,
            faults=past.faults,
            asked=[
                exercise.question
                for exercise in past.exercises
                if exercise.citation.quote in chunk.passage.text
            ],
        )
        draft = await self.writer.ask(self.run, prompt, ExerciseDraft, max_tokens=800)
        if not (citations := evidence.cite(draft.sentences)):
            return UnusableDraft("it cites no real sentence", (draft.question,))
        options = (draft.right, *draft.wrong)
        return Exercise(
            question=tidy(draft.question),
            options=tuple(" ".join(option.text.split()) for option in options),
            answer=0,
            reasons=tuple(tidy(option.reason) for option in options),
            concept=tidy(draft.concept) or self.spec.chapter.title,
            difficulty=Level(draft.difficulty),
            citation=citations[0],
        )
