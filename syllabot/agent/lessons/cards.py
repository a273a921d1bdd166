"""Writes the card for one chunk, and keeps only what its source supports."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from syllabot.agent import wording
from syllabot.agent.drafts import ClaimDraft
from syllabot.agent.models import Models
from syllabot.agent.relevance import subject_terms
from syllabot.agent.small.drafts import drafter_for
from syllabot.agent.verify.contract import Statement
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lessons import Card, Claim, LessonSpec
from syllabot.run import Run
from syllabot.text.chunks import Chunk
from syllabot.text.evidence import grounds
from syllabot.text.sentences import sentences

LEAST_SUPPORTED = 0.7
LONGEST_QUOTATION = 320


@dataclass
class _Checked:
    draft: ClaimDraft
    citation: Citation | None
    fault: str | None


async def write_card(run: Run, models: Models, chunk: Chunk, spec: LessonSpec) -> Card | None:
    """A checked card, or None if too little of its draft is supported. Raises `ModelError` and `OverBudget`."""
    drafter = drafter_for(run, models.writer, spec)
    title, drafts = await drafter.card(chunk)
    # A title can mislead as well as any claim, so it must follow from the main claim's sentences.
    drafts.append(drafts[0]._replace(text=title))
    *claims, headline = await _check(run, models, drafts, chunk, spec.language)
    failed = {position: (claim.draft, claim.fault) for position, claim in enumerate(claims) if claim.fault}
    supported = len(claims) - len(failed)
    passes = supported >= max(LEAST_SUPPORTED * len(claims), 1)
    await run.note(
        "lesson/card-checked",
        ok=passes,
        article=chunk.article.id,
        drafted=len(claims),
        supported=supported,
        passed=int(passes),
        rejected=[{"text": draft.text, "fault": fault} for draft, fault in failed.values()],
    )
    if not passes:
        return None
    if failed:
        with suppress(ModelError, OverBudget):
            repairs = await drafter.repairs(chunk, list(failed.values()))
            rechecked = await _check(run, models, repairs, chunk, spec.language)
            for position, claim in zip(failed, rechecked, strict=False):
                claims[position] = claims[position] if claim.fault else claim
    title = _plain_title(chunk, spec) if headline.fault else headline.draft.text
    return Card(title=title, claims=_kept(claims, spec.language))


async def _check(
    run: Run, models: Models, drafts: Sequence[ClaimDraft], chunk: Chunk, language: str
) -> list[_Checked]:
    claims = []
    for draft in drafts:
        text, citation = wording.tidy(draft.text), next(iter(chunk.evidence.cite(draft.sentences)), None)
        fault = wording.fault(text, language) if citation else "it cites no real sentence"
        claims.append(_Checked(draft._replace(text=text), citation, fault))
    undecided = [(claim, grounds(claim.citation)) for claim in claims if claim.citation and not claim.fault]
    statements = [Statement(text=claim.draft.text, evidence=evidence) for claim, evidence in undecided]
    verdicts = await models.verifier.check_claims(run, statements)
    if verdicts and not any(verdict.accepted for verdict in verdicts):
        for verdict in verdicts:
            if not verdict.checked:
                raise ModelError(f"A card was left out, because {verdict.reason}")
    for (claim, _), verdict in zip(undecided, verdicts, strict=True):
        claim.fault = None if verdict.accepted else verdict.reason or "the source does not support it"
    return claims


def _plain_title(chunk: Chunk, spec: LessonSpec) -> str:
    chapter = spec.chapter
    source_title = chunk.heading or ("" if chapter.material else chunk.article.title)
    source_title = source_title.removeprefix(f"{spec.interest}: ")
    says_more = subject_terms(source_title) - subject_terms(spec.interest)
    return source_title if says_more and not wording.fault(source_title, spec.language) else chapter.title


def _kept(claims: Sequence[_Checked], language: str) -> tuple[Claim, ...]:
    """The claims to show. A failed one gives way to its quotation, up to a third of the card, or is dropped."""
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
