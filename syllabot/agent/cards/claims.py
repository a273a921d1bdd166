"""A card's paragraphs as a writer drafts them, and their check."""

import re
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from syllabot.agent import wording
from syllabot.agent.cards.steps import CardStep
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import Statement, Verdict
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.errors import ModelError
from syllabot.domain.lessons import Card, Claim, ClaimRole, Example
from syllabot.models.chat import ChatModel
from syllabot.prompts import Prompt
from syllabot.run import Run
from syllabot.text.blocks import PROSE, blocks, code_block
from syllabot.text.evidence import grounds
from syllabot.text.sentences import sentences

_ABOUT_THE_TEXT = re.compile(r"\b(?:the source \w+s|th(?:is|e) (?:passage|lesson|section|chapter))\b", re.I)
_DECORATION = re.compile(r"^(?:-|\d+\.) |\*\*", re.MULTILINE)
_LABELS = {"fact": Receipt.SOURCED, "sum": Receipt.COMPUTED, "illustration": Receipt.ILLUSTRATION}


class Unchecked(ModelError):
    """The verifier is down, so writing the card again would not help."""


class Paragraph(BaseModel):
    sentences: list[int]
    kind: Literal["fact", "sum", "illustration"]
    text: str


@dataclass(frozen=True)
class ClaimDraft:
    role: ClaimRole
    text: str
    citation: Citation | None
    receipt: Receipt = Receipt.SOURCED  # the writer's label, and after the check what it earned
    context: str = ""  # the paragraph before it
    fault: str | None = None

    @property
    def claim(self) -> Claim:
        assert self.citation and not self.fault
        return Claim(role=self.role, text=self.text, citation=self.citation, receipt=self.receipt)


def drafts_of(paragraphs: Sequence[Paragraph], step: CardStep) -> list[ClaimDraft]:
    drafts: list[ClaimDraft] = []
    for paragraph in paragraphs:
        text, citation = wording.tidy(paragraph.text), step.cite(paragraph.sentences)
        before = drafts[-1].text if drafts and paragraph.kind != "fact" else ""
        drafts.append(ClaimDraft(ClaimRole.MAIN, text, citation, _LABELS[paragraph.kind], before))
    return drafts


async def check(run: Run, models: Models, drafts: Sequence[ClaimDraft], language: str) -> list[ClaimDraft]:
    """The drafts, each with its fault or its receipt. Raises `Unchecked`."""
    checked = [replace(draft, fault=_visible_fault(draft, language)) for draft in drafts]
    statements = {
        position: Statement(
            text=draft.text, evidence=grounds(draft.citation), receipt=draft.receipt, context=draft.context
        )
        for position, draft in enumerate(checked)
        if draft.citation and not draft.fault
    }
    verdicts = await models.verifier.check_claims(run, list(statements.values()))
    if not any(verdict.accepted for verdict in verdicts):
        for verdict in verdicts:
            if not verdict.checked:
                raise Unchecked(f"A card was left out, because {verdict.reason}")
    for position, verdict in zip(statements, verdicts, strict=True):
        checked[position] = replace(checked[position], fault=fault_of(verdict), receipt=verdict.receipt)
    return checked


async def plain_sentences(run: Run, writer: ChatModel, prompt: Prompt, most: int) -> list[str]:
    """The first sentences of a reply in plain text, which a small writer gives more surely than JSON."""
    text, said = "", list[str]()
    async with aclosing(writer.stream(run, prompt, max_tokens=500)) as pieces:
        async for piece in pieces:
            text += piece
            if len(said := _teaching(text)) > most:
                break
    return said[:most]


def _teaching(text: str) -> list[str]:
    """Its sentences, without listings, the lines that lead to them, or talk of the text itself."""
    words = (_DECORATION.sub("", block.source) for block in blocks(text) if block.kind in PROSE)
    found = (sentence.text for paragraph in words for sentence in sentences(wording.tidy(paragraph)))
    return [text for text in dict.fromkeys(found) if not (text.endswith(":") or _ABOUT_THE_TEXT.search(text))]


def fault_of(verdict: Verdict) -> str | None:
    return None if verdict.accepted else verdict.reason or "the source does not support it"


def _visible_fault(draft: ClaimDraft, language: str) -> str | None:
    return wording.fault(draft.text, language) if draft.citation else "it cites no real sentence"


def example_text(example: Example) -> str:
    code = code_block(example.code, example.language) if example.code else ""
    output = f"It prints:\n\n{code_block(example.output)}" if example.output else ""
    return "\n\n".join(filter(None, (example.text, code, output)))


def remark_on(example: Example, text: str, citation: Citation) -> Statement:
    """The code and what it really printed are evidence for a remark on them. An invented case is not."""
    evidence = f"{grounds(citation)}\n\n{example_text(example.model_copy(update={'text': ''}))}".strip()
    return Statement(text=text, evidence=evidence, receipt=Receipt.ILLUSTRATION, context=example.text)


def statements_of(card: Card) -> Iterator[Statement]:
    """A finished card's claims, for another verifier to check."""
    before = ""
    for claim in card.claims:
        if claim.role is ClaimRole.TAKEAWAY and card.examples:
            yield remark_on(card.examples[0], claim.text, claim.citation)
        else:
            context = "" if claim.receipt is Receipt.SOURCED else before
            yield Statement(
                text=claim.text, evidence=grounds(claim.citation), receipt=claim.receipt, context=context
            )
        before = claim.text


def card_text(card: Card) -> str:
    """All that a card says, in the order in which it is read."""
    before = [claim.text for claim in card.claims if claim.role is not ClaimRole.TAKEAWAY]
    after = [claim.text for claim in card.claims if claim.role is ClaimRole.TAKEAWAY]
    return "\n\n".join((card.title, *before, *map(example_text, card.examples), *after))
