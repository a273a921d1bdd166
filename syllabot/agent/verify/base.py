"""What both verifiers do around their model: cheap checks first, rejection on error, and the trace."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from pydantic import JsonValue

from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verdict
from syllabot.agent.verify.wording import visible_fault
from syllabot.domain.errors import ModelError
from syllabot.run import Run

Item = TypeVar("Item", Statement, KeyedQuestion)

ACCEPTED = Verdict(accepted=True)


def rejected(reason: str) -> Verdict:
    return Verdict(accepted=False, reason=reason)


async def or_rejections(verdicts: Awaitable[list[Verdict]], count: int) -> list[Verdict]:
    try:
        return await verdicts
    except ModelError as error:
        return [Verdict(accepted=False, reason=f"it could not be checked: {error}", checked=False)] * count


class BaseVerifier(ABC):
    name: str

    @abstractmethod
    async def _judge_claims(self, run: Run, statements: list[Statement]) -> list[Verdict]: ...

    @abstractmethod
    async def _judge_keys(
        self, run: Run, questions: list[KeyedQuestion], key_only: bool
    ) -> list[Verdict]: ...

    async def check_claims(self, run: Run, statements: Sequence[Statement]) -> list[Verdict]:
        verdicts = await _check(statements, _claim_fault, partial(self._judge_claims, run))
        await _trace(run, "verify claims", [statement.text for statement in statements], verdicts)
        return verdicts

    async def check_keys(
        self, run: Run, questions: Sequence[KeyedQuestion], *, key_only: bool = False
    ) -> list[Verdict]:
        verdicts = await _check(questions, _key_fault, partial(self._judge_keys, run, key_only=key_only))
        await _trace(run, "verify keys", [question.question for question in questions], verdicts)
        return verdicts


def _claim_fault(statement: Statement) -> str | None:
    return visible_fault(statement.text, statement.evidence)


def _key_fault(question: KeyedQuestion) -> str | None:
    # A key may rightly hold a number that the learner works out, so its wording is left to the model.
    if not 0 <= question.answer < len(question.options):
        return "its key is not one of its options"
    return None if question.evidence.strip() else "it cites no passage"


async def _check(
    items: Sequence[Item],
    fault_of: Callable[[Item], str | None],
    judge: Callable[[list[Item]], Awaitable[list[Verdict]]],
) -> list[Verdict]:
    faults = await asyncio.to_thread(lambda: {item: fault_of(item) for item in items})
    verdicts = {item: rejected(fault) for item, fault in faults.items() if fault}
    if rest := [item for item in faults if item not in verdicts]:
        verdicts.update(zip(rest, await or_rejections(judge(rest), len(rest)), strict=True))
    return [verdicts[item] for item in items]


async def _trace(run: Run, name: str, texts: list[str], verdicts: list[Verdict]) -> None:
    entries: list[JsonValue] = [
        {"text": text, "accepted": verdict.accepted, "reason": verdict.reason}
        for text, verdict in zip(texts, verdicts, strict=True)
    ]
    if entries:
        await run.note(name, ok=all(verdict.checked for verdict in verdicts), verdicts=entries)
