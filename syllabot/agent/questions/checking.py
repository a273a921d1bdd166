"""Checking an answer's sentences and examples while the rest is still being written."""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from syllabot.agent.models import Models
from syllabot.agent.questions.parsing import EXAMPLE, DraftSentence, drafted_sentences
from syllabot.agent.verify.contract import Statement, Verdict, example_of
from syllabot.agent.verify.programs import is_quoted
from syllabot.agent.wording import fault, tidy
from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.errors import ModelError
from syllabot.domain.lessons import ExampleKind
from syllabot.domain.questions import AnswerSentence
from syllabot.models.prices import estimate_tokens
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.blocks import code_block
from syllabot.text.evidence import Evidence, grounds
from syllabot.text.sentences import leans_back, sentences, terms

_BATCH = 4  # every call to the verifier pays for its instructions again
_REPAIR_TOKENS = 150
_SAME_WORDS = 0.8  # of a repaired sentence's keywords, past which it only repeats another
_WHOLE_ENOUGH = 0.6  # the share of its length that a repair must keep, or the answer is partial


class Repair(BaseModel):
    n: int
    cites: list[int]
    text: str


class SentenceRepairs(BaseModel):
    repairs: list[Repair]


class Background(NamedTuple):
    """What an answer was written from."""

    evidence: Evidence
    chosen: tuple[int, ...]  # the numbers that the writer found of use, which any example may draw on
    said: str  # what the tutor knows of the learner, if that stands in for evidence
    learner_text: str
    question: str  # as the planner made it stand alone


class _Passed(NamedTuple):
    version: DraftSentence  # as drafted, or as repaired
    verdict: Verdict


class SentenceChecker:
    """Has sentences verified in batches, and repaired once if they fail."""

    def __init__(
        self, run: Run, models: Models, background: Background, language: str, repairs: bool
    ) -> None:
        self._run, self._models, self._background, self._language = run, models, background, language
        self._repairs, self._outage = repairs, ""
        self._draft: Sequence[DraftSentence] = ()
        self._batches: dict[DraftSentence, asyncio.Task[dict[DraftSentence, _Passed]]] = {}

    async def __aenter__(self) -> "SentenceChecker":
        return self

    async def __aexit__(self, *_: object) -> None:
        await cancel_all(self._batches.values())

    def start_checking(self, draft: Sequence[DraftSentence]) -> None:
        """Begin to check the finished sentences of a growing draft, once there are enough for a batch."""
        self._draft = draft
        # One with no number yet may still take that of the sentence being written.
        self._start([one for one in draft[:-1] if one.numbers or one.is_example], at_least=_BATCH)

    async def supported(self, draft: Sequence[DraftSentence]) -> tuple[list[AnswerSentence], int]:
        """What passed, as written or once repaired, and how many sentences were lost or cut short."""
        self._draft = draft
        self._start(draft, at_least=1)
        outcomes = {drafted: (await self._batches[drafted]).get(drafted) for drafted in draft}
        said = [drafted.text for drafted, passed in outcomes.items() if passed and passed.version == drafted]
        kept: dict[str, list[AnswerSentence]] = {}
        lead, lost, follows_a_gap = " ", set(), False
        for drafted, passed in outcomes.items():
            # A paragraph or a bullet outlives its first sentence.
            lead = lead if drafted.lead == " " else drafted.lead
            text = passed.version.text if passed else ""
            # With the sentence before it gone, "That theory prevailed" would seem to be about something else.
            dangles = follows_a_gap and leans_back(text)
            follows_a_gap = not passed or dangles
            if not passed or dangles or (passed.version != drafted and _repeats(text, said)):
                lost.add(drafted.text)
                continue
            if len(text) < _WHOLE_ENOUGH * len(drafted.text):
                lost.add(drafted.text)
            if text not in kept:
                said.append(text)
                kept[text], lead = self._shown(passed, lead), " "
        if self._outage and not kept:
            raise ModelError(f"The answer was withheld, as {self._outage}")
        return [sentence for shown in kept.values() for sentence in shown], len(lost - kept.keys())

    def _start(self, drafted: Sequence[DraftSentence], at_least: int) -> None:
        waiting = [sentence for sentence in dict.fromkeys(drafted) if sentence not in self._batches]
        if len(waiting) >= at_least:
            self._batches |= dict.fromkeys(waiting, asyncio.create_task(self._check_batch(waiting)))

    async def _check_batch(self, batch: list[DraftSentence]) -> dict[DraftSentence, _Passed]:
        verdicts = await self._verdicts(batch)
        faulty = {
            one: verdict for one, verdict in verdicts.items() if verdict.checked and not verdict.accepted
        }
        repaired = await self._repair(faulty) if faulty and self._repairs else {}
        verdicts |= await self._verdicts(
            [version for version in repaired.values() if version not in verdicts]
        )
        versions = {drafted: repaired.get(drafted, drafted) for drafted in batch}
        return {
            one: _Passed(last, verdicts[last]) for one, last in versions.items() if verdicts[last].accepted
        }

    async def _verdicts(self, drafted: list[DraftSentence]) -> dict[DraftSentence, Verdict]:
        faults = {sentence: self._visible_fault(sentence) for sentence in drafted}
        verdicts = {one: Verdict(accepted=False, reason=why) for one, why in faults.items() if why}
        for sentence, verdict in verdicts.items():
            await self._run.note("answer/rejected", ok=False, text=sentence.text, reason=verdict.reason)
        if rest := [sentence for sentence in faults if sentence not in verdicts]:
            found = await self._models.verifier.check_claims(self._run, list(map(self._statement, rest)))
            verdicts.update(zip(rest, found, strict=True))
        self._outage = next(
            (verdict.reason for verdict in verdicts.values() if not verdict.checked), self._outage
        )
        return {sentence: verdicts[sentence] for sentence in faults}

    def _visible_fault(self, sentence: DraftSentence) -> str | None:
        if not (sentence.is_example or self._citations(sentence)):
            return "it cites no real sentence of the evidence"
        return fault(sentence.text, self._language)

    def _citations(self, sentence: DraftSentence) -> list[Citation]:
        """What it cites. Code that is the source's own cites its place, whatever the writer said."""
        evidence, listing = self._background.evidence, sentence.listing
        numbered = enumerate(evidence.sentences, 1)
        places = [number for number, one in numbered if listing and is_quoted(listing.content, one.text)]
        return evidence.cite(places[:1] or sentence.numbers)

    def _statement(self, sentence: DraftSentence) -> Statement:
        background, citations = self._background, self._citations(sentence)
        if not sentence.is_example:
            return Statement(text=sentence.text, evidence="\n\n".join(map(grounds, citations)))
        for number in background.chosen:
            citations += background.evidence.cite([number])
        listing = sentence.listing
        return Statement(
            text="\n\n".join(filter(None, _around_listing(sentence))),
            evidence="\n\n".join(dict.fromkeys(map(grounds, citations))) or background.said,
            receipt=Receipt.ILLUSTRATION,
            code=listing.content if listing else "",
            language=listing.language if listing else "",
            context="" if background.question in background.learner_text else background.question,
            learner_text=background.learner_text,
        )

    def _shown(self, passed: _Passed, lead: str) -> list[AnswerSentence]:
        """A sentence, or an example and then whatever follows its code."""
        version, verdict = passed
        citations = tuple(self._citations(version))
        if not version.is_example:
            return [
                AnswerSentence(text=version.text, citations=citations, lead=lead, receipt=verdict.receipt)
            ]
        before, after = _around_listing(version)
        example = example_of(self._statement(version), verdict).model_copy(update={"text": before})
        code, output = example.code, example.output
        parts = (before, code and code_block(code, example.language), output and code_block(output, "output"))
        # With no evidence all is checked as an example, but words alone need no label.
        is_a_remark = (
            not (self._background.evidence.sentences or code) and example.kind is ExampleKind.ILLUSTRATION
        )
        shown = AnswerSentence(
            text="\n\n".join(filter(None, parts)),
            citations=citations,
            lead="\n\n",
            receipt=verdict.receipt,
            example=None if is_a_remark else example,
        )
        return (
            [shown, AnswerSentence(text=after, lead="\n\n", receipt=Receipt.ILLUSTRATION)]
            if after
            else [shown]
        )

    async def _repair(self, rejected: dict[DraftSentence, Verdict]) -> dict[DraftSentence, DraftSentence]:
        prompt = render(
            "answer/repair",
            background=self._background,
            rejected=rejected.items(),
            others=list(dict.fromkeys(one.text for one in self._draft if one not in rejected)),
            language=self._language,
        )
        room = sum(_REPAIR_TOKENS + estimate_tokens(sentence.text) for sentence in rejected)
        try:
            reply = await self._models.writer.ask(self._run, prompt, SentenceRepairs, max_tokens=room)
        except ModelError:
            return {}
        numbered = dict(enumerate(rejected, 1))
        versions = {
            numbered[one.n]: _repaired(numbered[one.n], one.cites, _said_once(one.text))
            for one in reply.repairs
            if one.n in numbered
        }
        return {drafted: version for drafted, version in versions.items() if version}


def _repaired(drafted: DraftSentence, numbers: list[int], text: str) -> DraftSentence | None:
    cites = tuple(sorted(set(numbers)))
    if not drafted.is_example:
        return drafted._replace(text=tidy(text), numbers=cites) if text.strip() else None
    example = next(iter(drafted_sentences(EXAMPLE + text)), None)
    return example and example._replace(numbers=cites, lead=drafted.lead)


def _said_once(text: str) -> str:
    """The text less each sentence of prose that only repeats an earlier one. Like calculations are no repeats."""
    found = sentences(text)
    for at, sentence in reversed(list(enumerate(found))):
        earlier = [one.text for one in found[:at]]
        is_prose = not re.search(r"[\d`$]", sentence.text)
        if sentence.text in earlier or (
            is_prose and len(terms(sentence.text)) > 2 and _repeats(sentence.text, earlier)
        ):
            text = text[: sentence.start].rstrip(" ") + text[sentence.end :]
    return text


def _around_listing(example: DraftSentence) -> tuple[str, str]:
    if not (listing := example.listing):
        return example.text, ""
    return example.text[: listing.start].strip(), example.text[listing.end :].strip()


def _repeats(text: str, others: list[str]) -> bool:
    """Whether it says little that one of the others does not, or says all of one again."""
    words = set(terms(text))
    for other in others:
        theirs = set(terms(other))
        if len(words & theirs) >= _SAME_WORDS * len(words) > 0 or (
            len(theirs) > 2 and other.rstrip(".") in text
        ):
            return True
    return text in others
