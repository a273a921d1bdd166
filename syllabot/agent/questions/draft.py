"""One streamed call that reviews the evidence and then answers from it."""

import asyncio
from collections.abc import Callable, Sequence

from syllabot.agent.models import Models
from syllabot.agent.questions.checking import SentenceChecker
from syllabot.agent.questions.parsing import (
    DraftSentence,
    EvidenceReview,
    drafted_sentences,
    split_review,
    without_links,
)
from syllabot.agent.questions.plan import Plan
from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Article
from syllabot.domain.questions import Answer, AnswerProgress, Phase, Question
from syllabot.models.prices import estimate_tokens
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.evidence import Evidence, Passage

_ANSWER_TOKENS, _BRIEF_TOKENS = 1200, 200
_INSTRUCTION_TOKENS = 500
_READING_SECONDS = 60


class Draft:
    """An answer being written.

    It starts at once and pauses after its review, so that it can be held or dropped before it is shown.
    """

    def __init__(
        self, run: Run, models: Models, question: Question, plan: Plan, passages: Sequence[Passage]
    ) -> None:
        self._run, self._models, self._language = run, models, question.language
        profile = models.writer.profile
        tokens_left = profile.context_tokens - _ANSWER_TOKENS - _INSTRUCTION_TOKENS
        tokens_left = min(
            tokens_left - estimate_tokens(plan.model_dump_json()), profile.tokens_read_in(_READING_SECONDS)
        )
        self._passages = _fitting(passages, tokens_left)
        self._evidence = Evidence(self._passages)
        template = "answer/write_briefly" if profile.small_jobs else "answer/write"
        prompt = render(template, question=question, plan=plan, evidence=self._evidence)
        limit = _BRIEF_TOKENS if profile.small_jobs else _ANSWER_TOKENS
        self._stream = models.writer.stream(run, prompt, max_tokens=limit)
        self._reply = ""
        self._finished = False

    async def __aenter__(self) -> "Draft":
        self._opening = asyncio.create_task(self._so_far())
        return self

    async def __aexit__(self, *_: object) -> None:
        await cancel_all([self._opening])
        await self._stream.aclose()

    async def review(self) -> EvidenceReview:
        review, _ = await self._opening
        chosen = tuple(number for number in review.chosen if self._evidence.cite([number]))
        await self._run.note(
            "answer/review", decision=True, chosen=list(chosen), missing=list(review.missing)
        )
        return review._replace(chosen=chosen)

    async def answer(self, show: Callable[[AnswerProgress], None]) -> tuple[Answer, list[Article]]:
        """Stream the rest, and return what passed its check, with the articles that it cites."""
        # A small writer says the same again, as slowly.
        repairs = not self._models.writer.profile.small_jobs
        async with SentenceChecker(
            self._run, self._models, self._evidence, self._language, repairs
        ) as checker:
            while True:
                review, body = await self._so_far()
                drafted = drafted_sentences(body)
                if self._finished:
                    break
                if drafted:
                    show(AnswerProgress(phase=Phase.WRITING, draft=_shown(drafted)))
                checker.start_checking(drafted[:-1])
                await self._read()
            show(AnswerProgress(phase=Phase.CHECKING, draft=_shown(drafted)))
            kept = await checker.supported(drafted)
        answer = Answer(sentences=tuple(kept), missing=review.missing, removed=len(set(drafted)) - len(kept))
        cited = {citation.article_id for citation in answer.citations}
        return answer, [passage.article for passage in self._passages if passage.article.id in cited]

    async def _so_far(self) -> tuple[EvidenceReview, str]:
        while not (parts := split_review(self._reply, finished=self._finished)):
            await self._read()
        return parts

    async def _read(self) -> None:
        text = await anext(self._stream, None)
        self._reply += text or ""
        self._finished = text is None


def _shown(drafted: Sequence[DraftSentence]) -> str:
    return without_links("".join(sentence.lead + sentence.text for sentence in drafted)).strip()


def _fitting(passages: Sequence[Passage], tokens_left: int) -> Sequence[Passage]:
    """As many of the best as fit in `tokens_left`, and at least one."""
    for count, passage in enumerate(passages):
        tokens_left -= estimate_tokens(passage.article.title + passage.text)
        if tokens_left < 0:
            return passages[: max(count, 1)]
    return passages
