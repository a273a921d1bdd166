"""One streamed call that reviews the evidence and then answers from it."""

import asyncio
from collections.abc import Callable, Sequence

from syllabot.agent.models import Models
from syllabot.agent.questions.checking import Background, SentenceChecker
from syllabot.agent.questions.parsing import (
    EXAMPLE,
    DraftSentence,
    EvidenceReview,
    drafted_sentences,
    split_review,
    without_links,
)
from syllabot.agent.questions.plan import Plan
from syllabot.cancelling import cancel_all
from syllabot.domain.questions import Answer, AnswerProgress, Phase, Question
from syllabot.domain.tutoring import Task
from syllabot.models.prices import estimate_tokens
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.text.evidence import Evidence, Passage

_ANSWER_TOKENS, _BRIEF_TOKENS = 1200, 200
_INSTRUCTION_TOKENS = 650
_READING_SECONDS = 60
_NOTHING_TO_REVIEW = f"USE: none\nMISSING: none\n{EXAMPLE}"  # with no evidence, all is checked as an example
_NEEDS_A_SEARCH = "SEARCH"


class Draft:
    """An answer being written.

    It starts at once and pauses after its review, so that it can be held or dropped before it is shown.
    """

    def __init__(
        self,
        run: Run,
        models: Models,
        question: Question,
        prompt: Prompt,
        background: Background,
        opening: str = "",
    ) -> None:
        self._run, self._models, self._question, self._background = run, models, question, background
        self._evidence = background.evidence
        limit = _BRIEF_TOKENS if models.writer.profile.small_jobs else _ANSWER_TOKENS
        self._stream = models.writer.stream(run, prompt, max_tokens=limit)
        self._reply, self._finished = opening, False

    @classmethod
    def from_passages(
        cls, run: Run, models: Models, question: Question, plan: Plan, passages: Sequence[Passage]
    ) -> "Draft":
        profile = models.writer.profile
        tokens_left = profile.context_tokens - _ANSWER_TOKENS - _INSTRUCTION_TOKENS
        tokens_left = min(
            tokens_left - estimate_tokens(plan.model_dump_json() + question.text),
            profile.tokens_read_in(_READING_SECONDS),
        )
        evidence = Evidence(_fitting(passages, tokens_left))
        template = "answer/write_briefly" if profile.small_jobs else "answer/write"
        prompt = render(template, question=question, plan=plan, evidence=evidence)
        return cls(run, models, question, prompt, Background(evidence, (), "", question.text, plan.question))

    @classmethod
    def from_context(
        cls, run: Run, models: Models, question: Question, known: str, task: Task | None, found: str
    ) -> "Draft":
        """A reply from what is `known` of the learner, after what code has `found` in their work."""
        prompt = render("answer/tutor", question=question, known=known, task=task, found=found)
        grounds = "\n\n".join(filter(None, [known, found]))
        background = Background(Evidence([]), (), grounds, question.learner_text, question.text)
        return cls(run, models, question, prompt, background, _NOTHING_TO_REVIEW)

    async def __aenter__(self) -> "Draft":
        self._opening = asyncio.create_task(self._open())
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

    async def goes_on_with_an_example(self) -> bool:
        """Whether a writer that found no use for the evidence works the answer out instead."""
        while len(body := (await self._so_far())[1].lstrip()) < len(EXAMPLE) and not self._finished:
            await self._read()
        return body.lower().startswith(EXAMPLE)

    async def answer(self, show: Callable[[AnswerProgress], None]) -> Answer:
        """Stream the rest, and return what passed its check."""
        # A small writer says the same again, as slowly.
        repairs = not self._models.writer.profile.small_jobs
        review, _ = await self._opening
        background = self._background._replace(chosen=review.chosen)
        async with SentenceChecker(
            self._run, self._models, background, self._question.language, repairs
        ) as checker:
            while True:
                review, body = await self._so_far()
                gives_up = _NEEDS_A_SEARCH.startswith(body.removeprefix(EXAMPLE).strip().rstrip("."))
                drafted = [] if gives_up else drafted_sentences(body)
                if self._finished:
                    break
                if drafted:
                    show(AnswerProgress(phase=Phase.WRITING, draft=_shown(drafted)))
                checker.start_checking(drafted)
                await self._read()
            show(AnswerProgress(phase=Phase.CHECKING, draft=_shown(drafted)))
            if self._models.writer.profile.small_jobs:
                drafted = list(map(self._with_numbers, drafted))
            kept, removed = await checker.supported(drafted)
        return Answer(sentences=tuple(kept), missing=review.missing, removed=removed)

    def _with_numbers(self, sentence: DraftSentence) -> DraftSentence:
        """A small writer often forgets to cite. Its sentence is then checked against those that it draws on."""
        if sentence.numbers or sentence.is_example:
            return sentence
        return sentence._replace(numbers=tuple(sorted(self._evidence.behind(sentence.text))))

    async def _open(self) -> tuple[EvidenceReview, str]:
        await self._read()  # which sends the request, even if there is no review to wait for
        return await self._so_far()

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
