"""Writes the card for one step, and keeps only what passes its check."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field, JsonValue, ValidationError

from syllabot.agent import wording
from syllabot.agent.cards.claims import ClaimDraft, Paragraph, check, drafts_of, plain_sentences
from syllabot.agent.cards.examples import Worked, write_example
from syllabot.agent.cards.steps import CardStep, LessonPlan
from syllabot.agent.models import Models
from syllabot.agent.relevance import subject_terms
from syllabot.agent.verify.wording import misquoted_figure
from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lessons import Card, Claim, ClaimRole, Figure, LessonSpec
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.text.blocks import BlockKind, blocks, inlines
from syllabot.text.sentences import leans_back, sentences, without_item_marks
from syllabot.text.shortening import shortened

LONGEST_QUOTATION = 320
_FEWEST_SENTENCES, _MOST_SENTENCES = 3, 4  # of a small writer's paragraph
_TITLE_WORDS, _LONGEST_TITLE = 5, 60
_NAMES_A_FIGURE = re.compile(r"\b(?:figure|diagram)\b|그림", re.IGNORECASE)

OnBeginning = Callable[[Card], Awaitable[None]]
Illustrate = Callable[[Card | None], Awaitable[Worked | None]]  # given the explanation, if that is written


class CardDraft(BaseModel):
    paragraphs: list[Paragraph] = Field(min_length=1, max_length=5)


class Point(BaseModel):
    sentences: list[int]
    text: str


class DigestCardDraft(BaseModel):
    title: str
    main: Point
    why: Point
    evidence: list[Point] = Field(min_length=1, max_length=3)
    takeaways: list[Point] = Field(min_length=1, max_length=3)


class CardRepairs(BaseModel):
    claims: list[Paragraph]


async def write_card(
    run: Run,
    models: Models,
    plan: LessonPlan,
    step: CardStep,
    spec: LessonSpec,
    on_beginning: OnBeginning | None = None,
) -> Card | None:
    """A checked card, or None if too little of it passes. Raises `ModelError` and `OverBudget`.

    `on_beginning` is given the title and the first paragraph as soon as they have passed.
    """
    short = models.writer.profile.small_jobs
    prompt = render("lesson/card", spec=spec, short=short, evidence=step.evidence, plan=plan, step=step)
    writer = CardWriter(run, models, step, spec, on_beginning)
    return await writer.write(prompt, lambda card: write_example(run, models, plan, step, spec, card))


@dataclass
class CardWriter:
    run: Run
    models: Models
    step: CardStep
    spec: LessonSpec
    on_beginning: OnBeginning | None = None
    _has_begun: bool = False

    async def write(self, prompt: Prompt, illustrate: Illustrate) -> Card | None:
        """The card that `prompt` asks for, with an example if its step is to have one."""
        # A small writer takes one call at a time, and can as well see the explanation first.
        is_early = self.step.example and not self.models.writer.profile.small_jobs
        early = [asyncio.ensure_future(illustrate(None))] if is_early else []
        try:
            if (card := await self._explanation(prompt)) is None:
                return None
            worked = await (early[0] if early else illustrate(card)) if self.step.example else None
        finally:
            await cancel_all(early)
        if worked:
            card = card.model_copy(
                update={"claims": (*card.claims, *worked.remarks), "examples": worked.examples}
            )
        return card.model_copy(update={"figure": _figure(card, self.step)})

    async def _explanation(self, prompt: Prompt) -> Card | None:
        short = self.models.writer.profile.small_jobs
        draft = self._sentences if short else self._points if self.spec.recent else self._paragraphs
        headline, *claims = await draft(prompt)
        failed: list[JsonValue] = [
            {"text": claim.text, "fault": claim.fault} for claim in claims if claim.fault
        ]
        if failed and not short:  # a small writer would only say the same again
            with suppress(ModelError, OverBudget):
                claims = await self._repaired(claims)
        supported = sum(not claim.fault for claim in claims)
        language = self.spec.language
        kept = (
            _as_a_paragraph(claims, self.step, language) if short else _kept(claims, language, supported // 2)
        )
        passes = bool(kept) and (short or self._has_begun or 2 * supported > len(claims))
        await self.run.note(
            "lesson/card-checked",
            ok=passes,
            article=self.step.article.id,
            drafted=len(claims),
            supported=len(claims) - len(failed),
            passed=int(passes),
            rejected=failed,
        )
        if not passes:
            return None
        await self._begin(headline, kept[0])
        if headline.fault and not short:
            headline = await self._checked_with_the_whole_step(headline)
        return Card(title=self._title(headline, kept[0]), claims=tuple(kept))

    async def _paragraphs(self, prompt: Prompt) -> list[ClaimDraft]:
        """The checked title and paragraphs. For one who waits, the first is checked while the rest is written."""
        if not self.on_beginning:
            reply = await self.models.writer.ask(self.run, prompt, CardDraft, max_tokens=1200)
            return await self._check_with_title(self.step.title, drafts_of(reply.paragraphs, self.step))
        checks: dict[ClaimDraft, asyncio.Task[list[ClaimDraft]]] = {}
        try:
            replies = self.models.writer.ask_partially(self.run, prompt, CardDraft, max_tokens=1200)
            async with aclosing(replies):
                async for so_far in replies:
                    drafts = drafts_of(_paragraphs_in(so_far), self.step)
                    if drafts and drafts[0] not in checks:
                        checks[drafts[0]] = asyncio.create_task(self._check_first(drafts[0]))
            rest = await check(self.run, self.models, drafts[1:], self.spec.language)
            return [*await checks[drafts[0]], *rest]
        finally:
            await cancel_all(checks.values())

    async def _check_first(self, draft: ClaimDraft) -> list[ClaimDraft]:
        headline, first = await self._check_with_title(self.step.title, [draft])
        if not first.fault:
            await self._begin(headline, first.claim)
        return [headline, first]

    async def _sentences(self, prompt: Prompt) -> list[ClaimDraft]:
        """A small writer gives plain text and cites nothing. Each sentence is checked against all of its text."""
        said = await plain_sentences(self.run, self.models.writer, prompt, _MOST_SENTENCES)
        citation = self.step.cite_all()
        drafts = [
            ClaimDraft(ClaimRole.MAIN, sentence, citation)
            for sentence in said
            if sentence.rstrip(".") != self.step.title
        ]
        headline, *claims = await self._check_with_title(self.step.title, drafts)
        # Its title only names a topic, which no passage entails. It garbles dates in ways that a small verifier misses.
        text = " ".join(passage.text for passage in self.step.passages)
        known = subject_terms(f"{self.step.article.title} {self.step.passages[0].section} {text}")
        if (
            (named := subject_terms(headline.text))
            and named <= known
            and len(headline.text.split()) <= _TITLE_WORDS
        ):
            headline = replace(headline, fault=wording.fault(headline.text, self.spec.language))
        return [
            headline,
            *(replace(c, fault=c.fault or misquoted_figure(c.text, text) or None) for c in claims),
        ]

    async def _points(self, prompt: Prompt) -> list[ClaimDraft]:
        reply = await self.models.writer.ask(self.run, prompt, DigestCardDraft, max_tokens=1200)
        points = {
            ClaimRole.MAIN: [reply.main],
            ClaimRole.WHY: [reply.why],
            ClaimRole.EVIDENCE: reply.evidence,
            ClaimRole.TAKEAWAY: reply.takeaways,
        }
        drafts = [
            ClaimDraft(role, wording.tidy(point.text), self.step.cite(point.sentences))
            for role in points
            for point in points[role]
        ]
        return await self._check_with_title(wording.tidy(reply.title), drafts)

    async def _check_with_title(self, title: str, drafts: Sequence[ClaimDraft]) -> list[ClaimDraft]:
        """A title can mislead as well as any claim, so it is checked with the sentences that it draws on."""
        first = drafts[0].citation if drafts else None
        numbers = [*(self.step.numbers_in(first) if first else ()), *self.step.evidence.behind(title)]
        headline = ClaimDraft(ClaimRole.MAIN, title, self.step.cite(numbers))
        return await check(self.run, self.models, [headline, *drafts], self.spec.language)

    async def _checked_with_the_whole_step(self, headline: ClaimDraft) -> ClaimDraft:
        """A title may sum up more than the sentences that it was first checked with."""
        if (everything := self.step.cite_all()) != headline.citation:
            with suppress(ModelError, OverBudget):
                again = replace(headline, citation=everything, fault=None)
                (headline,) = await check(self.run, self.models, [again], self.spec.language)
        return headline

    async def _repaired(self, claims: Sequence[ClaimDraft]) -> list[ClaimDraft]:
        failed = {position: claim for position, claim in enumerate(claims) if claim.fault}
        prompt = render("lesson/repair", spec=self.spec, evidence=self.step.evidence, failed=failed.values())
        reply = await self.models.writer.ask(self.run, prompt, CardRepairs, max_tokens=1200)
        drafts = [
            replace(draft, role=claim.role)
            for claim, draft in zip(failed.values(), drafts_of(reply.claims, self.step), strict=False)
        ]
        checked = await check(self.run, self.models, drafts, self.spec.language)
        mended = {
            position: claim for position, claim in zip(failed, checked, strict=False) if not claim.fault
        }
        return [mended.get(position, claim) for position, claim in enumerate(claims)]

    async def _begin(self, headline: ClaimDraft, first: Claim) -> None:
        if self.on_beginning and not self._has_begun:
            self._has_begun = True
            await self.on_beginning(Card(title=self._title(headline, first), claims=(first,)))

    def _title(self, headline: ClaimDraft, first: Claim) -> str:
        """The writer's if it passed, or else the author's heading, or else how the card begins."""
        if not headline.fault:
            return headline.text
        chapter, interest = self.spec.chapter, self.spec.interest
        title = self.step.passages[0].section or ("" if chapter.material else self.step.article.title)
        title = title.removeprefix(f"{interest}: ")
        says_more = subject_terms(title) - subject_terms(f"{interest} {chapter.title}")
        if says_more and not wording.fault(title, self.spec.language):
            return title
        opening = next((sentence.text for sentence in sentences(first.text)), chapter.title)
        return shortened("".join(part.content for part in inlines(opening)).rstrip("."), _LONGEST_TITLE)


def _paragraphs_in(so_far: dict[str, object] | CardDraft) -> list[Paragraph]:
    """All of a finished reply, or the first paragraph of a growing one."""
    if isinstance(so_far, CardDraft):
        return so_far.paragraphs
    if isinstance(paragraphs := so_far.get("paragraphs"), list) and paragraphs:
        with suppress(ValidationError):
            return [Paragraph.model_validate(paragraphs[0])]
    return []


def _kept(claims: Sequence[ClaimDraft], language: str, most_quotations: int) -> list[Claim]:
    """The claims to show. A failed one gives way to its quotation, or is dropped with what went on from it."""
    kept: list[Claim] = []
    lost = set[str]()
    for draft in claims:
        if not draft.fault and draft.context not in lost:
            kept.append(draft.claim)
            continue
        lost.add(draft.text or "?")
        if draft.citation and sum(claim.quoted for claim in kept) < most_quotations:
            quotation = _unsaid(draft.citation, kept)
            if len(quotation) <= LONGEST_QUOTATION and not wording.fault(quotation, language):
                kept.append(Claim(role=draft.role, text=quotation, citation=draft.citation, quoted=True))
    return kept


def _unsaid(citation: Citation, claims: Sequence[Claim]) -> str:
    """A quotation from its first sentence that no earlier claim has drawn on."""
    for sentence in sentences(citation.quote):
        if not any(sentence.text in claim.citation.quote for claim in claims):
            return wording.tidy(citation.quote[sentence.start :])
    return ""


def _as_a_paragraph(drafts: Sequence[ClaimDraft], step: CardStep, language: str) -> list[Claim]:
    """Sentences that were checked one by one, joined again.

    What a small writer fails to say it would fail to say tomorrow, so the author speaks for it: at the start,
    which says what the thing is, and wherever the paragraph would be too short.
    """
    missing = _FEWEST_SENTENCES - sum(not draft.fault for draft in drafts)
    said = {number for draft in drafts if not draft.fault for number in step.evidence.behind(draft.text)[:1]}
    claims: list[Claim] = []
    for position, draft in enumerate(drafts):
        if not draft.fault:
            claim = draft.claim
        else:
            number = (
                min(step.evidence.behind(draft.text), default=0)
                if position == 0
                else next(iter(step.evidence.behind(draft.text)), 0)
            )
            citation = step.cite([number])
            is_needed = position == 0 and any(leans_back(one.text) for one in drafts[1:2])
            if not citation or (position and missing <= 0) or (number in said and not is_needed):
                continue
            if not _stands_alone(step, number, said):
                continue
            if wording.fault(text := without_item_marks(wording.tidy(citation.quote)), language):
                continue
            claim = Claim(role=draft.role, text=text, citation=citation, quoted=True)
            said.add(number)
            missing -= 1
        if claims and not (claim.quoted or claims[-1].quoted) and claims[-1].receipt is claim.receipt:
            claim = claim.model_copy(update={"text": f"{claims.pop().text} {claim.text}"})
        claims.append(claim)
    return claims


def _stands_alone(step: CardStep, number: int, said: Container[int]) -> bool:
    """Whether a sentence of the author's can be read without the one before it, or a formula after it."""
    text = step.sentence(number).text
    leans = leans_back(text) and number - 1 not in said
    return not (leans or text.endswith(":") or number + 1 in step.numbers_of(BlockKind.FORMULA))


def _figure(card: Card, step: CardStep) -> Figure | None:
    """The step's figure, if the card cites it or speaks of it."""
    cited = [claim.citation for claim in card.claims] + [e.citation for e in card.examples if e.citation]
    figures = [step.sentence(number) for number in step.numbers_of(BlockKind.FIGURE)]
    wanted = [figure for figure in figures if any(figure.text in citation.quote for citation in cited)]
    if not wanted and any(_NAMES_A_FIGURE.search(claim.text) for claim in card.claims):
        wanted = figures
    for passage in wanted:
        block = next(blocks(passage.text))
        picture = next((p for p in passage.article.pictures if p.address == block.address), None)
        return Figure(caption=block.content, address=block.address, picture=picture)
    return None
