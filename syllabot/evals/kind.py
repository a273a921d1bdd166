"""What a kind of eval is given, and what it gives back."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import Field, JsonValue

from syllabot.agent.models import Models
from syllabot.discovery import modules_in
from syllabot.domain.errors import ModelError, OverBudget, SyllabotError
from syllabot.domain.record import Record
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.tutor.context import Tutor

Row = TypeVar("Row")
Result = TypeVar("Result")

_FAILURES_IN_A_ROW = 5  # after which the model is taken to be down


class EvalReport(Record):
    items: list[dict[str, JsonValue]]
    scores: dict[str, JsonValue] = Field(default_factory=dict)  # empty where the rows have no labels
    table: str = Field("", exclude=True)  # printed in place of the scores


@dataclass
class Trial:
    """One eval in progress. `run` is under the daily spending cap."""

    tutor: Tutor
    run: Run
    progress: Callable[[int, int], None] = lambda done, total: None
    error: SyllabotError | None = None  # why some rows have no result
    skipped: int = 0

    @property
    def settings(self) -> Settings:
        return self.tutor.settings

    @property
    def models(self) -> Models:
        return self.tutor.models

    async def each(
        self, rows: Sequence[Row], work: Callable[[Row], Awaitable[Result]], *, at_once: int = 8
    ) -> list[tuple[Row, Result]]:
        """Results in the rows' order. A row on which the model failed, or past the cap, is left out."""
        results: dict[int, Result] = {}
        waiting = iter(enumerate(rows))
        failures = 0

        async def take_rows() -> None:
            nonlocal failures
            for position, row in waiting:
                if isinstance(self.error, OverBudget) or failures >= _FAILURES_IN_A_ROW:
                    return
                try:
                    results[position], failures = await work(row), 0
                except (ModelError, OverBudget) as error:
                    failures += 1
                    self.error = self.error if isinstance(self.error, OverBudget) else error
                self.progress(len(results), len(rows))

        await asyncio.gather(*(take_rows() for _ in range(at_once)))
        self.skipped += len(rows) - len(results)
        return [(rows[position], results[position]) for position in sorted(results)]


@dataclass(frozen=True)
class EvalKind:
    files: str  # for help and errors: "rows of id, source, summary"
    evaluate: Callable[[Trial, list[Path]], Awaitable[EvalReport]]
    least_files: int = 1


def kinds() -> dict[str, EvalKind]:
    modules = modules_in("syllabot.evals")
    return {module.__name__.rpartition(".")[2]: module.KIND for module in modules if hasattr(module, "KIND")}


def share(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 4) if outcomes else None
