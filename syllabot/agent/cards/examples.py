"""A card's example: a program that was run, the author's listing, worked steps or a case."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from pydantic import BaseModel

from syllabot.agent import wording
from syllabot.agent.cards.claims import example_text, fault_of, plain_sentences, remark_on
from syllabot.agent.cards.listings import OUTPUT_LANGUAGES, standing_alone
from syllabot.agent.cards.steps import CardStep, LessonPlan
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import Statement, example_of
from syllabot.agent.verify.programs import examine_code
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lessons import Card, Claim, ClaimRole, Example, ExampleKind, LessonSpec
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.blocks import BlockKind, blocks, prose
from syllabot.text.evidence import grounds
from syllabot.text.links import has_link
from syllabot.text.sentences import is_a_signpost, leans_back, sentences, terms

_ATTEMPTS = 2
_MOST_FORMULAS = 3  # a small writer gives none itself, and no later lesson comes back for them
_SHARED_WITH_THE_CARD = 2  # keywords, for a case that is not called one
_LONGEST_LISTING = 1200  # characters; more does not fit a phone's screen beside its explanation
_ONLY_IMPORTS = re.compile(r"(?:(?:import |from |use |#|%).*+\s*+)+")
_GIVES_A_CASE = re.compile(
    r"\b(?:for (?:example|instance)|e\.g\.|such as|suppose|imagine|think of|consider)\b", re.I
)
_PARTICULAR = re.compile(r"\d+|(?<=[a-z,] )[A-Z][a-z]+")  # a number or a name


class ExampleDraft(BaseModel):
    kind: Literal["listing", "program", "working", "case", "invented"]
    sentences: list[int]
    text: str
    language: str
    code: str
    notice: str


class Worked(NamedTuple):
    examples: tuple[Example, ...]  # one, a few formulas, or a listing and the output that its author shows
    remarks: tuple[Claim, ...] = ()  # what to notice in it


_LABELS = {"case": Receipt.SOURCED, "working": Receipt.COMPUTED}


async def write_example(
    run: Run,
    models: Models,
    plan: LessonPlan,
    step: CardStep,
    spec: LessonSpec,
    card: Card | None = None,
    shown: Sequence[Example] = (),
) -> Worked | None:
    """A checked example for a step, unlike those `shown`. The author's own stands in if the writer's fails."""
    with suppress(ModelError, OverBudget):
        if not models.writer.profile.small_jobs:
            faults: list[str] = []
            for _ in range(_ATTEMPTS):
                prompt = render(
                    "lesson/example",
                    spec=spec,
                    short=False,
                    evidence=step.evidence,
                    plan=plan,
                    step=step,
                    shown=list(map(example_text, shown)),
                    faults=faults,
                )
                draft = await models.writer.ask(run, prompt, ExampleDraft, max_tokens=900)
                if isinstance(worked := await _checked(run, models, draft, step, spec), Worked):
                    return worked
                await run.note(
                    "lesson/example-rejected", ok=False, fault=worked, draft=[draft.text, draft.code]
                )
                faults.append(worked)
        most_formulas = _MOST_FORMULAS if models.writer.profile.small_jobs else 1
        if examples := await _authors_own(step, spec, card, shown, most_formulas):
            return Worked(tuple(examples))
        if models.writer.profile.small_jobs:
            return await _analogy(run, models, step, spec, shown)
    return None


async def _checked(
    run: Run, models: Models, draft: ExampleDraft, step: CardStep, spec: LessonSpec
) -> Worked | str:
    """The example and the remark on it, or why it failed."""
    if (citation := step.cite(draft.sentences)) is None:
        return "it cites no real sentence"
    text, notice = wording.tidy(draft.text), wording.tidy(draft.notice)
    code, language = _unfenced(draft.code), draft.language.strip().lower()
    outputs: list[Example] = []
    if draft.kind == "listing":
        cited = [_listing(step, n) for n in step.numbers_of(BlockKind.CODE) if n in draft.sentences]
        if not cited:
            return "it cites no listing"
        if cited[0] is None:
            return "its listing uses names from other listings, so give a program of your own"
        code, language = cited[0].code, cited[0].language or language
        outputs = [listing for listing in cited[1:2] if listing and listing.language in OUTPUT_LANGUAGES]
    if (text or not code) and (fault := wording.fault(text, spec.language)):
        return fault
    label = _LABELS.get(draft.kind, Receipt.ILLUSTRATION)
    statement = Statement(
        text=text, evidence=grounds(citation), receipt=label, code=code, language=language if code else ""
    )
    statements = [statement]
    if not wording.fault(notice, spec.language):
        output = (await examine_code(statement)).output if code else ""
        ran = Example(kind=ExampleKind.PROGRAM, text=text, code=code, language=language, output=output)
        statements.append(remark_on(ran, notice, citation))
    verdict, *on_the_notice = await models.verifier.check_claims(run, statements)
    if fault := fault_of(verdict):
        return fault
    remarks = (
        Claim(role=ClaimRole.TAKEAWAY, text=notice, citation=citation, receipt=passed.receipt)
        for passed in on_the_notice
        if passed.accepted
    )
    is_retold = verdict.receipt is Receipt.SOURCED and not code
    example = example_of(statement, verdict, citation).model_copy(update={"retold": is_retold})
    return Worked((example, *(() if example.output else outputs)), tuple(remarks))


async def _analogy(
    run: Run, models: Models, step: CardStep, spec: LessonSpec, shown: Sequence[Example]
) -> Worked | None:
    """All that a small writer can be trusted to invent, for a text that has no example of its own."""
    prompt = render("lesson/example", short=True, evidence=step.evidence)
    text, citation = " ".join(await plain_sentences(run, models.writer, prompt, 2)), step.cite_all()
    if not citation or wording.fault(text, spec.language) or any(text == old.text for old in shown):
        return None
    statement = Statement(text=text, evidence=grounds(citation), receipt=Receipt.ILLUSTRATION)
    (verdict,) = await models.verifier.check_claims(run, [statement])
    return Worked((example_of(statement, verdict, citation),)) if verdict.accepted else None


def _listing(step: CardStep, number: int) -> Example | None:
    block = next(blocks(step.sentence(number).text))
    if (code := standing_alone(block.content, block.language, step.sentence(number))) is None:
        return None
    # An output may be of a changed program, and only the sentence that leads to it says so.
    is_led_to = block.language in OUTPUT_LANGUAGES and number - 1 in step.numbers_of(BlockKind.PARAGRAPH)
    lead = wording.tidy(step.sentence(number - 1).text) if is_led_to else ""
    if has_link(lead):
        return None
    return Example(
        kind=ExampleKind.QUOTED,
        text=lead,
        code=code,
        language=block.language,
        citation=step.cite([number - 1, number] if lead else [number]),
    )


def _unfenced(code: str) -> str:
    return next((block.content for block in blocks(code) if block.kind is BlockKind.CODE), code).strip("\n")


async def _authors_own(
    step: CardStep, spec: LessonSpec, card: Card | None, shown: Sequence[Example], most_formulas: int
) -> list[Example]:
    """The step's best listing, its formulas or a case, as they stand. Python is run."""
    seen = "\n".join(map(example_text, shown))
    found = [_listing(step, number) for number in step.numbers_of(BlockKind.CODE)]
    listings = [
        (listing, following)
        for listing, following in pairwise([*found, None])
        if listing
        and listing.language not in OUTPUT_LANGUAGES
        and len(listing.code) <= _LONGEST_LISTING
        and listing.code not in seen
        and not _ONLY_IMPORTS.fullmatch(listing.code)
    ]
    for listing, _ in listings:
        quoted = Statement(text="", evidence=listing.code, code=listing.code, language=listing.language)
        if (ran := await examine_code(quoted)).output:
            return [listing.model_copy(update={"kind": ran.kind, "code": ran.code, "output": ran.output})]
    if formulas := _quoted(_formulas(step), spec, seen):
        return formulas[:most_formulas]
    if not listings:
        return _quoted(_cases(step, card), spec, seen)[:1]
    listing, following = listings[0]
    # Without its output, a listing that is meant to fail would be taken for one to copy.
    if following and following.language in OUTPUT_LANGUAGES and len(following.code) <= _LONGEST_LISTING:
        return [listing, following]
    return [listing]


def _quoted(citations: Iterable[Citation | None], spec: LessonSpec, seen: str) -> list[Example]:
    return [
        Example(kind=ExampleKind.QUOTED, text=text, citation=citation)
        for citation in filter(None, citations)
        if (text := wording.tidy(citation.quote)) not in seen and not wording.fault(text, spec.language)
    ]


def _formulas(step: CardStep) -> Iterator[Citation | None]:
    """Each formula with the sentence that leads to it, and any that explains its symbols."""
    words = step.numbers_of(BlockKind.PARAGRAPH)
    explaining = [n for n in words if step.sentence(n).text.startswith("where ")]
    for number in step.numbers_of(BlockKind.FORMULA):
        before = [number - 1] if number - 1 in words and number - 1 not in explaining else []
        yield step.cite([*before, number, *([number + 1] if number + 1 in explaining else [])])


def _cases(step: CardStep, card: Card | None) -> list[Citation | None]:
    """The cases of the card's own point that the card has not told, best first."""
    told = [sentence.text for claim in (card.claims if card else ()) for sentence in sentences(claim.text)]
    said = {number for sentence in told for number in step.evidence.behind(sentence)[:1]}
    # The subject's own name is in every sentence, and ties none to this card.
    point = set(terms(" ".join((step.title, *told)))) - set(terms(step.article.title))
    scores = {
        number: _worth(step.sentence(number).text, point, follows=number - 1 in said or not card)
        for number in step.numbers_of(BlockKind.PARAGRAPH)
        if number not in said
    }
    return [step.cite([n]) for n in sorted(filter(scores.__getitem__, scores), key=lambda n: -scores[n])]


def _worth(sentence: str, point: set[str], *, follows: bool) -> int:
    """How good an example of `point` it is, or 0. It `follows` if the card tells the sentence before it."""
    if is_a_signpost(sentence) or sentence.endswith(":") or (leans_back(sentence) and not follows):
        return 0
    shared = len(point.intersection(terms(sentence)))
    particulars = sum(not point.issuperset(terms(one)) for one in _PARTICULAR.findall(prose(sentence)))
    if _GIVES_A_CASE.search(sentence) and (follows or shared):
        return 10 + shared
    is_close = follows and shared >= _SHARED_WITH_THE_CARD and not leans_back(sentence)
    return shared + min(particulars, 3) if particulars > 1 and is_close else 0
