"""Writes the card for one reading, and keeps only what its source supports."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from syllabot.agent.evidence import grounds
from syllabot.agent.lesson import wording
from syllabot.agent.lesson.readings import Reading
from syllabot.agent.staff import Staff
from syllabot.agent.verify.contract import Statement
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError
from syllabot.domain.lesson import Assignment, Card, Claim, ClaimRole
from syllabot.prompts import render
from syllabot.run import Run

LEAST_SUPPORTED = 0.7
LONGEST_QUOTATION = 320


class Point(BaseModel):
    sentences: list[int]
    text: str


class CardDraft(BaseModel):
    title: str
    main: Point
    why: Point
    evidence: list[Point] = Field(min_length=1, max_length=3)
    takeaways: list[Point] = Field(min_length=1, max_length=3)

    def points(self) -> list[tuple[ClaimRole, Point]]:
        return [
            (ClaimRole.MAIN, self.main),
            (ClaimRole.WHY, self.why),
            *((ClaimRole.EVIDENCE, point) for point in self.evidence),
            *((ClaimRole.TAKEAWAY, point) for point in self.takeaways),
        ]


class Repairs(BaseModel):
    claims: list[Point]


@dataclass
class _Candidate:
    role: ClaimRole
    text: str
    citation: Citation | None
    fault: str | None = None


async def write_card(run: Run, staff: Staff, reading: Reading, assignment: Assignment) -> Card | None:
    """None if too little of the draft is supported. Raises `ModelError` and `OverBudget`."""
    prompt = render("lesson/card", assignment=assignment, evidence=reading.evidence)
    draft = await staff.writer.ask(run, prompt, CardDraft, max_tokens=1200)
    claims = [_candidate(role, point, reading, assignment) for role, point in draft.points()]
    title = _candidate(
        ClaimRole.MAIN, draft.main.model_copy(update={"text": draft.title}), reading, assignment
    )
    await _check(run, staff, [*claims, title])
    faults = [claim.fault for claim in claims if claim.fault]
    supported = len(claims) - len(faults)
    card = None
    if supported >= LEAST_SUPPORTED * len(claims):
        await _repair(run, staff, claims, reading, assignment)
        card = _assemble(assignment.chapter.title if title.fault else title.text, claims, assignment)
    await run.note(
        "lesson/card-checked",
        ok=card is not None,
        article=reading.article.id,
        drafted=len(claims),
        supported=supported,
        faults=list(faults),
    )
    return card


def _candidate(role: ClaimRole, point: Point, reading: Reading, assignment: Assignment) -> _Candidate:
    text, citation = wording.tidy(point.text), next(iter(reading.evidence.cite(point.sentences)), None)
    fault = wording.fault(text, assignment.language) if citation else "it cites no real sentence"
    return _Candidate(role, text, citation, fault)


async def _check(run: Run, staff: Staff, claims: Sequence[_Candidate]) -> None:
    open_claims = [(claim, grounds(claim.citation)) for claim in claims if claim.citation and not claim.fault]
    if open_claims:
        statements = [Statement(text=claim.text, evidence=quote) for claim, quote in open_claims]
        verdicts = await staff.verifier.check_claims(run, statements)
        for (claim, _), verdict in zip(open_claims, verdicts, strict=True):
            claim.fault = None if verdict.accepted else verdict.reason or "the source does not support it"


async def _repair(
    run: Run, staff: Staff, claims: list[_Candidate], reading: Reading, assignment: Assignment
) -> None:
    """Give each failed claim one more try, in place."""
    failed = [position for position, claim in enumerate(claims) if claim.fault]
    if not failed:
        return
    prompt = render(
        "lesson/repair", assignment=assignment, evidence=reading.evidence, claims=[claims[i] for i in failed]
    )
    try:
        repairs = await staff.writer.ask(run, prompt, Repairs, max_tokens=500)
    except ModelError:
        return
    pairs = zip(failed, repairs.claims, strict=False)
    repaired = {i: _candidate(claims[i].role, point, reading, assignment) for i, point in pairs}
    await _check(run, staff, list(repaired.values()))
    for position, claim in repaired.items():
        if not claim.fault:
            claims[position] = claim


def _assemble(title: str, candidates: Sequence[_Candidate], assignment: Assignment) -> Card:
    """A failed claim gives way to its quotation, up to a third of the card, or else is dropped."""
    quotations_left = sum(not candidate.fault for candidate in candidates) // 2
    claims = []
    for candidate in candidates:
        if (citation := candidate.citation) is None:
            continue
        quotation = " ".join(citation.quote.split())
        if not candidate.fault:
            claims.append(Claim(role=candidate.role, text=candidate.text, citation=citation))
        elif quotations_left and _is_quotable(quotation, assignment.language):
            claims.append(Claim(role=candidate.role, text=quotation, citation=citation, quoted=True))
            quotations_left -= 1
    return Card(title=title, claims=tuple(claims))


def _is_quotable(quotation: str, language: str) -> bool:
    return len(quotation) <= LONGEST_QUOTATION and not wording.fault(quotation, language)
