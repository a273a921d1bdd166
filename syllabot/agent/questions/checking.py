"""Checking an answer's sentences while the rest is still being written."""

import asyncio
import re
from collections.abc import Sequence

from pydantic import BaseModel

from syllabot.agent.models import Models
from syllabot.agent.questions.parsing import DraftSentence
from syllabot.agent.verify.contract import Statement, Verdict
from syllabot.agent.wording import fault
from syllabot.cancelling import cancel_all
from syllabot.domain.errors import ModelError
from syllabot.domain.questions import AnswerSentence
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.evidence import Evidence, grounds

_CODE = re.compile(r"`+[^`]*`+")
_BATCH = 4  # every call to the verifier pays for its instructions again
_REPAIR_TOKENS = 150


class Repair(BaseModel):
    n: int
    cites: list[int]
    text: str


class SentenceRepairs(BaseModel):
    repairs: list[Repair]


class SentenceChecker:
    """Has sentences verified in batches, and repaired once if they fail."""

    def __init__(self, run: Run, models: Models, evidence: Evidence, language: str, repairs: bool) -> None:
        self._run, self._models, self._evidence, self._language = run, models, evidence, language
        self._repairs, self._outage = repairs, ""
        self._batches: dict[DraftSentence, asyncio.Task[dict[DraftSentence, AnswerSentence]]] = {}

    async def __aenter__(self) -> "SentenceChecker":
        return self

    async def __aexit__(self, *_: object) -> None:
        await cancel_all(self._batches.values())

    def start_checking(self, complete: Sequence[DraftSentence]) -> None:
        """Begin to check finished sentences, once there are enough for a batch."""
        # One with no number yet may still take that of the sentence being written.
        self._start([sentence for sentence in complete if sentence.numbers], at_least=_BATCH)

    async def supported(self, draft: Sequence[DraftSentence]) -> list[AnswerSentence]:
        """The sentences that are supported, as written or once repaired."""
        self._start(draft, at_least=1)
        kept, lead = [], " "
        for drafted in dict.fromkeys(draft):
            # A paragraph or a bullet outlives its first sentence.
            lead = lead if drafted.lead == " " else drafted.lead
            if sentence := (await self._batches[drafted]).get(drafted):
                kept.append(sentence.model_copy(update={"lead": lead}))
                lead = " "
        if self._outage and not kept:
            raise ModelError(f"The answer was withheld, as {self._outage}")
        return kept

    def _start(self, sentences: Sequence[DraftSentence], at_least: int) -> None:
        waiting = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._batches]
        if len(waiting) >= at_least:
            self._batches |= dict.fromkeys(waiting, asyncio.create_task(self._check_batch(waiting)))

    async def _check_batch(self, batch: list[DraftSentence]) -> dict[DraftSentence, AnswerSentence]:
        versions = {drafted: self._cited(drafted.text, drafted.numbers) for drafted in batch}
        rejected = await self._rejections(versions)
        faulty = {drafted: verdict for drafted, verdict in rejected.items() if verdict.checked}
        repaired = await self._repair(faulty) if faulty and self._repairs else {}
        rejected_again = await self._rejections(repaired)
        return {d: s for d, s in versions.items() if d not in rejected} | {
            d: s for d, s in repaired.items() if d not in rejected_again
        }

    def _cited(self, text: str, numbers: Sequence[int]) -> AnswerSentence:
        return AnswerSentence(text=text.strip(), citations=tuple(self._evidence.cite(numbers)))

    async def _rejections(
        self, sentences: dict[DraftSentence, AnswerSentence]
    ) -> dict[DraftSentence, Verdict]:
        faults = {drafted: self._visible_fault(sentence) for drafted, sentence in sentences.items()}
        verdicts = {d: Verdict(accepted=False, reason=why) for d, why in faults.items() if why}
        for drafted, verdict in verdicts.items():
            await self._run.note(
                "answer/rejected", ok=False, text=sentences[drafted].text, reason=verdict.reason
            )
        if rest := [drafted for drafted in sentences if drafted not in verdicts]:
            statements = [_statement(sentences[drafted]) for drafted in rest]
            verdicts.update(
                zip(rest, await self._models.verifier.check_claims(self._run, statements), strict=True)
            )
        self._outage = next(
            (verdict.reason for verdict in verdicts.values() if not verdict.checked), self._outage
        )
        return {drafted: verdicts[drafted] for drafted in sentences if not verdicts[drafted].accepted}

    def _visible_fault(self, sentence: AnswerSentence) -> str | None:
        if not sentence.citations:
            return "it cites no real sentence of the evidence"
        return fault(_CODE.sub("`", sentence.text), self._language)  # code is in no language

    async def _repair(self, rejected: dict[DraftSentence, Verdict]) -> dict[DraftSentence, AnswerSentence]:
        prompt = render(
            "answer/repair", evidence=self._evidence, rejected=rejected.items(), language=self._language
        )
        try:
            reply = await self._models.writer.ask(
                self._run, prompt, SentenceRepairs, max_tokens=_REPAIR_TOKENS * len(rejected)
            )
        except ModelError:
            return {}
        numbered = dict(enumerate(rejected, 1))
        return {
            numbered[repair.n]: self._cited(repair.text, repair.cites)
            for repair in reply.repairs
            if repair.n in numbered and repair.text.strip()
        }


def _statement(sentence: AnswerSentence) -> Statement:
    evidence = "\n\n".join(map(grounds, sentence.citations))
    return Statement(text=sentence.text, evidence=evidence)
