"""Verification by an embedded entailment model. It judges truth alone, and not a quiz's form."""

import asyncio

from syllabot.agent.verify.base import ACCEPTED, BaseVerifier, rejected
from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verdict
from syllabot.agent.verify.evidence import narrowed
from syllabot.agent.verify.wording import is_english
from syllabot.domain.runs import DataSource
from syllabot.models.entailment import EntailmentModel, Pair
from syllabot.run import Run

MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_PREMISE_CHARACTERS = 700
_SUPPORTED = 0.7


class EmbeddedVerifier(BaseVerifier):
    def __init__(self, model: EntailmentModel, multilingual: EntailmentModel) -> None:
        """`multilingual` reads what is not English, if `model` cannot."""
        self.name = f"local:{model.hub_id}"
        self._model = model
        self._multilingual = multilingual

    async def warm(self) -> None:
        await self._model.warm()

    async def aclose(self) -> None:
        self._model.unload()
        self._multilingual.unload()

    async def _judge_claims(self, run: Run, statements: list[Statement]) -> list[Verdict]:
        pairs = await asyncio.to_thread(
            lambda: [Pair(narrowed(s.evidence, s.text, _PREMISE_CHARACTERS), s.text) for s in statements]
        )
        return [
            ACCEPTED if support >= _SUPPORTED else rejected("it does not follow from the source")
            for support in await self._entailment(run, pairs)
        ]

    async def _judge_keys(self, run: Run, questions: list[KeyedQuestion], key_only: bool) -> list[Verdict]:
        return [await self._judge_key(run, question) for question in questions]

    async def _judge_key(self, run: Run, question: KeyedQuestion) -> Verdict:
        about = " ".join((question.question, *question.options))
        premise = await asyncio.to_thread(narrowed, question.evidence, about, _PREMISE_CHARACTERS)
        support = await self._entailment(
            run, [Pair(premise, f"{question.question} {option}") for option in question.options]
        )
        key = support.pop(question.answer)
        if key < 0.5:
            return rejected("the source does not support its key")
        return ACCEPTED if key - max(support, default=0) >= 0.3 else rejected("more than one option is right")

    async def _entailment(self, run: Run, pairs: list[Pair]) -> list[float]:
        english = all(is_english(text) for pair in pairs for text in pair)
        model = self._model if english or await self._model.is_multilingual() else self._multilingual
        async with run.step("verify/entailment", f"local:{model.hub_id}", DataSource.LLM_INFERENCE) as step:
            step.items_returned = len(pairs)
            return await model.entailment(pairs)
