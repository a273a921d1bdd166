"""Asks several sources at once, and does not wait for the slow ones when there is enough."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from more_itertools import interleave_longest

from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Article
from syllabot.domain.errors import Insufficient, OverBudget, SourceError
from syllabot.domain.lessons import SourcesDown
from syllabot.run import Run
from syllabot.sources.source import Query, QueuedSource, Source

PATIENCE_SECONDS = 25.0
GRACE_SECONDS = 0.3  # for sources that are only just behind the one that brought enough


@dataclass
class Findings:
    """What the sources have returned so far, and which have failed."""

    by_source: dict[Source, list[Article]] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)  # source name: what happened

    @property
    def articles(self) -> list[Article]:
        """Each source's best, then each one's second best, whoever answered first."""
        found = (self.by_source[source] for source in sorted(self.by_source, key=lambda source: source.name))
        return list(interleave_longest(*found))

    def nothing_on(self, subject: str) -> Insufficient:
        nothing = f"No source has anything on “{subject}”."
        if not self.failed:
            return Insufficient(f"{nothing} Try other words, or add a source of your own.")
        failures = " ".join(f"{name} failed: {reason.rstrip('.')}." for name, reason in self.failed.items())
        return SourcesDown(f"{nothing} {failures} Try again later.")


async def search(
    run: Run,
    requests: Iterable[tuple[Source, Query]],
    findings: Findings,
    enough: Callable[[], Awaitable[bool]] | None = None,
) -> None:
    """Add to `findings`. Sources on this machine, a learner's own among them, are always waited for."""

    async def ask(source: Source, query: Query) -> None:
        try:
            if isinstance(source, QueuedSource):
                articles = await source.search_in_turn(run, query)
            else:
                articles = await asyncio.wait_for(source.search(run, query), PATIENCE_SECONDS)
        except (SourceError, OverBudget, TimeoutError) as error:
            findings.failed[source.name] = str(error) or "it did not answer in time"
        else:
            findings.by_source.setdefault(source, []).extend(articles)

    tasks = {asyncio.create_task(ask(source, query)): source for source, query in requests}
    try:
        await asyncio.gather(*(task for task, source in tasks.items() if not source.remote))
        pending = {task for task, source in tasks.items() if source.remote}
        while pending:
            _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            if pending:
                _, pending = await asyncio.wait(pending, timeout=GRACE_SECONDS)
            if pending and enough and await enough():
                break
        for task in tasks:
            if task.done():
                task.result()
    finally:
        await cancel_all(tasks)
