"""What keeps the arms of an experiment alike in all but what is tested: sources, and replies."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from syllabot.domain.articles import Article
from syllabot.domain.runs import Step
from syllabot.run import Run
from syllabot.sources.source import Query, Source


class FrozenSource:
    """A source that gives every arm the same reply to the same query."""

    def __init__(self, source: Source) -> None:
        self.name, self.kind, self.remote = source.name, source.kind, source.remote
        self._source = source
        self._found: dict[Query, list[Article]] = {}

    async def search(self, run: Run, query: Query) -> list[Article]:
        if query not in self._found:
            self._found[query] = await self._source.search(run, query)
        return self._found[query]


class ArmRun(Run):
    """One lesson's part of the experiment's run. A reply that another arm paid for counts as its own."""

    def __init__(self, whole: Run, *, borrows: bool) -> None:
        super().__init__()
        self._whole = whole
        self._paid = {step.request_key: step for step in whole.steps if borrows and step.request_key}

    def replay(self, request_key: str) -> str | None:
        if step := self._paid.pop(request_key, None):
            self.steps.append(step)
        return step.reply if step else None

    @asynccontextmanager
    async def step(self, *args: Any, **options: Any) -> AsyncIterator[Step]:
        async with self._whole.step(*args, **options) as step:
            self.steps.append(step)
            yield step
