"""Verification by an embedded entailment model. It judges truth alone, and not an exercise's form."""

import asyncio
import math
import re

from syllabot.agent.verify.base import ACCEPTED, BaseVerifier, rejected
from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verdict
from syllabot.agent.verify.embedded_examples import doubts, key_verdict, with_its_case
from syllabot.agent.verify.evidence import narrowed, windows
from syllabot.agent.verify.keys import ExaminedKey
from syllabot.agent.verify.receipts import Examined
from syllabot.domain.runs import DataSource
from syllabot.models.entailment import EntailmentModel, Pair, Relation
from syllabot.run import Run
from syllabot.text.languages import is_english
from syllabot.text.sentences import sentences

MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_CLAIM_PREMISE, _EXERCISE_PREMISE = 700, 800  # characters; time grows with them, and accuracy soon does not
_MOST_WINDOWS = 8
_ENGLISH_SUPPORT, _OTHER_SUPPORT = 0.9, 0.7  # the multilingual model is less sure of what is true
_MOST_CLASH = 0.5
_KEY_SUPPORT = 0.5
_KEY_LEAD = 1.5  # in log-odds, over the next best option
_BLANK = re.compile(r"_{3,}(?![^\W_])|(?:\.\.\.|…)$")


class EmbeddedVerifier(BaseVerifier):
    def __init__(self, model: EntailmentModel, multilingual: EntailmentModel) -> None:
        """`multilingual` reads what is not English, if `model` cannot."""
        self.name = f"local:{model.hub_id}"
        self._model = model
        self._multilingual = multilingual

    async def warm(self) -> None:
        await self._model.loaded()

    async def aclose(self) -> None:
        self._model.unload()
        self._multilingual.unload()

    async def _judge_statements(self, run: Run, statements: list[Examined]) -> list[Verdict]:
        asked = await asyncio.to_thread(lambda: [doubts(statement) for statement in statements])
        claims = [claim for one in asked for claim in one.must_follow]
        on_claims = dict(zip(claims, await self._judge_claims(run, claims), strict=True))
        verdicts = []
        for statement, one in zip(statements, asked, strict=True):
            failed = [on_claims[claim] for claim in one.must_follow if not on_claims[claim].accepted]
            if failed or one.fault:
                verdicts.append(failed[0] if failed else rejected(one.fault))
            elif await self._clashes(run, statement.evidence, one.must_not_clash):
                verdicts.append(rejected("it contradicts the source"))
            else:
                verdicts.append(ACCEPTED)
        return verdicts

    async def _clashes(self, run: Run, evidence: str, claims: list[tuple[str, str]]) -> bool:
        pairs = [
            Pair(f"{narrowed(evidence, claim, _CLAIM_PREMISE)} {case}".strip(), claim)
            for case, claim in claims
            if evidence
        ]
        return any(relation.clashes >= _MOST_CLASH for relation in (await self._read(run, pairs)).values())

    async def _judge_exercises(self, run: Run, questions: list[ExaminedKey], key_only: bool) -> list[Verdict]:
        by_rules = [key_verdict(question) for question in questions]
        rest = [with_its_case(one) for one, verdict in zip(questions, by_rules, strict=True) if not verdict]
        by_model = iter(await self._judge_keys(run, rest, key_only))
        return [verdict or next(by_model) for verdict in by_rules]

    async def _judge_claims(self, run: Run, statements: list[Statement]) -> list[Verdict]:
        needs = await asyncio.to_thread(lambda: [_needs(statement) for statement in statements])
        read = await self._read(run, [pair for need in needs for pairs in need for pair in pairs])
        held = {pair for pair, relation in read.items() if relation.follows >= _least_support(pair)}
        follows = (all(not held.isdisjoint(pairs) for pairs in need) for need in needs)
        return [
            ACCEPTED if it_does else rejected("it does not follow from the source") for it_does in follows
        ]

    async def _judge_keys(self, run: Run, questions: list[KeyedQuestion], key_only: bool) -> list[Verdict]:
        # Each option is scored alone, so the model is blind even though a weak key spares it the rest.
        options = await asyncio.to_thread(lambda: [_answers(question) for question in questions])
        contested = [(question.answer, pairs) for question, pairs in zip(questions, options, strict=True)]
        read = await self._read(run, [pairs[key] for key, pairs in contested])
        held = [
            pair for key, pairs in contested if read[pairs[key]].follows >= _KEY_SUPPORT for pair in pairs
        ]
        read |= await self._read(run, [pair for pair in held if pair not in read])
        return [_key_verdict(key, pairs, read) for key, pairs in contested]

    async def relations(self, run: Run, pairs: list[Pair]) -> list[Relation]:
        """How each hypothesis stands to its premise, for texts in one language. Raises `ModelError`."""
        model = await self._model_for(pairs[0])
        async with run.step("marking/entailment", f"local:{model.hub_id}", DataSource.LLM_INFERENCE):
            return await model.relations(pairs)

    async def _model_for(self, pair: Pair) -> EntailmentModel:
        readable = all(map(is_english, pair)) or await self._model.is_multilingual()
        return self._model if readable else self._multilingual

    async def _read(self, run: Run, pairs: list[Pair]) -> dict[Pair, Relation]:
        by_model: dict[EntailmentModel, list[Pair]] = {}
        for pair in dict.fromkeys(pairs):
            by_model.setdefault(await self._model_for(pair), []).append(pair)
        read: dict[Pair, Relation] = {}
        for model, share in by_model.items():
            async with run.step(
                "verify/entailment", f"local:{model.hub_id}", DataSource.LLM_INFERENCE
            ) as step:
                step.items_returned = len(share)
                read.update(zip(share, await model.relations(share), strict=True))
        return read


def _needs(statement: Statement) -> list[list[Pair]]:
    """For each sentence that is not the source's own, the pairs of which one must hold."""
    evidence, needs = statement.evidence, []
    for claim, _, _ in sentences(statement.text):
        if is_english(claim) != is_english(evidence):  # keywords cannot find the place
            premises = windows(evidence, _CLAIM_PREMISE)[:_MOST_WINDOWS]
        else:
            premises = [narrowed(evidence, claim, _CLAIM_PREMISE)]
        if not any(claim == sentence.text for premise in premises for sentence in sentences(premise)):
            needs.append([Pair(premise, claim) for premise in premises])
    return needs


def _least_support(pair: Pair) -> float:
    return _ENGLISH_SUPPORT if all(map(is_english, pair)) else _OTHER_SUPPORT


def _answers(question: KeyedQuestion) -> list[Pair]:
    premise = narrowed(question.evidence, " ".join((question.question, *question.options)), _EXERCISE_PREMISE)
    before, *after = _BLANK.split(question.question.strip(), maxsplit=1)
    return [Pair(premise, f"{before.rstrip()} {option}{''.join(after)}") for option in question.options]


def _key_verdict(key: int, options: list[Pair], read: dict[Pair, Relation]) -> Verdict:
    if read[options[key]].follows < _KEY_SUPPORT:
        return rejected("the source does not support its key")
    wrong = {at: read[option] for at, option in enumerate(options) if at != key}
    bar = _log_odds(read[options[key]].follows) - _KEY_LEAD
    close = [at for at, relation in wrong.items() if _log_odds(relation.follows) > bar]
    rivals = tuple(at for at, relation in wrong.items() if at in close or relation.clashes < _MOST_CLASH)
    reason = "another option fits the source as well" if close else ""
    return Verdict(accepted=not close, reason=reason, rivals=rivals)


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))
