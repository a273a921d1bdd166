"""Writes the card for one stretch, and keeps only what its source supports."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from syllabot.agent import wording
from syllabot.agent.evidence import grounds
from syllabot.agent.lesson.drafts import ClaimDraft
from syllabot.agent.lesson.rank import subject_terms
from syllabot.agent.lesson.small.drafts import drafter_for
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.staff import Staff
from syllabot.agent.verify.contract import Statement
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lesson import Assignment, Card, Claim
from syllabot.domain.text import sentences
from syllabot.run import Run

LEAST_SUPPORTED = 0.7
LONGEST_QUOTATION = 320


@dataclass
class _Checked:
    draft: ClaimDraft
    citation: Citation | None
    fault: str | None


async def write_card(run: Run, staff: Staff, stretch: Stretch, assignment: Assignment) -> Card | None:
    """None if too little of the first draft is supported. Raises `ModelError` and `OverBudget`."""
    drafter = drafter_for(run, staff.writer, assignment)
    title, drafts = await drafter.card(stretch)
    # A title can mislead as well as any claim, so it must follow from the main claim's sentences.
    drafts.append(drafts[0]._replace(text=title))
    *claims, headline = await _check(run, staff, drafts, stretch, assignment.language)
    failed = {position: (claim.draft, claim.fault) for position, claim in enumerate(claims) if claim.fault}
    supported = len(claims) - len(failed)
    passes = supported >= max(LEAST_SUPPORTED * len(claims), 1)
    await run.note(
        "lesson/card-checked",
        ok=passes,
        article=stretch.article.id,
        drafted=len(claims),
        supported=supported,
        passed=int(passes),
        rejected=[{"text": draft.text, "fault": fault} for draft, fault in failed.values()],
    )
    if not passes:
        return None
    if failed:
        with suppress(ModelError, OverBudget):
            repairs = await drafter.repairs(stretch, list(failed.values()))
            rechecked = await _check(run, staff, repairs, stretch, assignment.language)
            for position, claim in zip(failed, rechecked, strict=False):
                claims[position] = claims[position] if claim.fault else claim
    title = _plain_title(stretch, assignment) if headline.fault else headline.draft.text
    return Card(title=title, claims=_kept(claims, assignment.language))


async def _check(
    run: Run, staff: Staff, drafts: Sequence[ClaimDraft], stretch: Stretch, language: str
) -> list[_Checked]:
    claims = []
    for draft in drafts:
        text, citation = wording.tidy(draft.text), next(iter(stretch.evidence.cite(draft.sentences)), None)
        fault = wording.fault(text, language) if citation else "it cites no real sentence"
        claims.append(_Checked(draft._replace(text=text), citation, fault))
    undecided = [(claim, grounds(claim.citation)) for claim in claims if claim.citation and not claim.fault]
    statements = [Statement(text=claim.draft.text, evidence=evidence) for claim, evidence in undecided]
    verdicts = await staff.verifier.check_claims(run, statements)
    if verdicts and not any(verdict.accepted for verdict in verdicts):
        for verdict in verdicts:
            if not verdict.checked:
                raise ModelError(f"A card was left out, because {verdict.reason}")
    for (claim, _), verdict in zip(undecided, verdicts, strict=True):
        claim.fault = None if verdict.accepted else verdict.reason or "the source does not support it"
    return claims


def _plain_title(stretch: Stretch, assignment: Assignment) -> str:
    chapter = assignment.chapter
    source_title = stretch.heading or ("" if chapter.material else stretch.article.title)
    source_title = source_title.removeprefix(f"{assignment.interest}: ")
    says_more = subject_terms(source_title) - subject_terms(assignment.interest)
    return (
        source_title if says_more and not wording.fault(source_title, assignment.language) else chapter.title
    )


def _kept(claims: Sequence[_Checked], language: str) -> tuple[Claim, ...]:
    """A failed claim gives way to its quotation, up to a third of the card, or else is dropped."""
    quotations_left = sum(not claim.fault for claim in claims) // 2
    kept: list[Claim] = []
    for claim in claims:
        if (citation := claim.citation) is None:
            continue
        # A sentence that is cited only as context is on the card already.
        said = [sentence.text for earlier in kept[-1:] for sentence in sentences(earlier.citation.quote)]
        quotation = " ".join((citation.quote.removeprefix("".join(said[-1:])) or citation.quote).split())
        if not claim.fault:
            kept.append(Claim(role=claim.draft.role, text=claim.draft.text, citation=citation))
        elif (
            quotations_left and len(quotation) <= LONGEST_QUOTATION and not wording.fault(quotation, language)
        ):
            kept.append(Claim(role=claim.draft.role, text=quotation, citation=citation, quoted=True))
            quotations_left -= 1
    return tuple(kept)
