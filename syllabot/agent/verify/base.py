"""What both verifiers do around their model: code's own checks first, rejection on error, and the trace."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from pydantic import JsonValue

from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verdict
from syllabot.agent.verify.keys import ExaminedKey, examine_key
from syllabot.agent.verify.receipts import Examined, examine
from syllabot.domain.errors import ModelError
from syllabot.run import Run

Item = TypeVar("Item", Examined, ExaminedKey)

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
    async def _judge_statements(self, run: Run, statements: list[Examined]) -> list[Verdict]: ...

    @abstractmethod
    async def _judge_exercises(
        self, run: Run, questions: list[ExaminedKey], key_only: bool
    ) -> list[Verdict]: ...

    async def check_claims(self, run: Run, statements: Sequence[Statement]) -> list[Verdict]:
        examined = await asyncio.gather(*map(examine, statements))
        judge = partial(self._judge_statements, run)
        verdicts = await _check(examined, lambda one: one.is_bare_listing, judge)
        await _trace(run, "verify claims", [one.text or one.code for one in statements], verdicts)
        return verdicts

    async def check_keys(
        self, run: Run, questions: Sequence[KeyedQuestion], *, key_only: bool = False
    ) -> list[Verdict]:
        examined = await asyncio.gather(*map(examine_key, questions))
        judge = partial(self._judge_exercises, run, key_only=key_only)
        verdicts = await _check(examined, lambda one: one.is_settled and key_only, judge)
        await _trace(run, "verify keys", [question.question for question in questions], verdicts)
        return verdicts


async def _check(
    items: Sequence[Item],
    needs_no_model: Callable[[Item], bool],
    judge: Callable[[list[Item]], Awaitable[list[Verdict]]],
) -> list[Verdict]:
    verdicts = {item: ACCEPTED for item in items if needs_no_model(item)}
    verdicts |= {item: rejected(item.fault) for item in items if item.fault}
    if rest := [item for item in dict.fromkeys(items) if item not in verdicts]:
        verdicts.update(zip(rest, await or_rejections(judge(rest), len(rest)), strict=True))
    return [
        item.accepted().model_copy(update=verdict.model_dump(include={"needs_options", "rivals"}))
        if verdict.accepted
        else verdict
        for item, verdict in zip(items, map(verdicts.__getitem__, items), strict=True)
    ]


async def _trace(run: Run, name: str, texts: list[str], verdicts: list[Verdict]) -> None:
    entries: list[JsonValue] = [
        {
            "text": text,
            "accepted": verdict.accepted,
            "reason": verdict.reason,
            "receipt": verdict.receipt.value,
        }
        for text, verdict in zip(texts, verdicts, strict=True)
    ]
    if entries:
        await run.note(name, ok=all(verdict.checked for verdict in verdicts), verdicts=entries)
