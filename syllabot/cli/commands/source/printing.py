"""`syllabot source preview`."""

import asyncio
from contextlib import aclosing
from pathlib import Path
from textwrap import shorten

from syllabot.cli.output import CommandResult
from syllabot.domain.errors import BadInput, SourceError
from syllabot.domain.source_faults import Unusable
from syllabot.domain.sources import ParsedSource
from syllabot.settings import load_settings
from syllabot.sources.catalog import Catalog
from syllabot.sources.intake import Intake, files_in, unless_blocked
from syllabot.text.links import is_url

_GLIMPSE = 300


async def print_preview(location: str) -> CommandResult:
    async with aclosing(Catalog(load_settings())) as catalog:
        try:
            documents, skipped = await _read(catalog.intake, location)
        except Unusable as error:
            raise SourceError(f"{location}: {error}") from None
    entries = [entry for parsed in documents for entry in parsed.entries]
    feeds = [feed for parsed in documents for feed in parsed.feeds]
    data = {
        "status": "partial" if skipped else "ok",
        "entries": [
            entry.model_dump(mode="json", include={"title", "url", "text", "published_at"})
            for entry in entries
        ],
        "feeds": [feed.model_dump() for feed in feeds],
        "skipped": [{"file": name, "error": reason} for name, reason in skipped.items()],
    }
    shown = [
        *(
            (entry.title, entry.url, shorten(entry.text[: 2 * _GLIMPSE], _GLIMPSE, placeholder="…"))
            for entry in entries
        ),
        *((f"Feed: {feed.title}", feed.url) for feed in feeds),
        *((f"Skipped {name}", reason) for name, reason in skipped.items()),
        (f"Entries: {len(entries)}. Feeds: {len(feeds)}.",),
    ]
    return CommandResult(data, "\n\n".join("\n".join(filter(None, block)) for block in shown))


async def _read(intake: Intake, location: str) -> tuple[list[ParsedSource], dict[str, str]]:
    """What was read, and why each other file of a folder was not."""
    if is_url(location):
        return [unless_blocked((await intake.visit(location, trusting=location)).parsed)], {}
    path, files = await asyncio.to_thread(_files_at, location)
    if files is None:
        return [unless_blocked(await intake.file(path))], {}
    documents, skipped = [], {}
    for file in files:
        try:
            documents.append(unless_blocked(await intake.file(file)))
        except Unusable as error:
            skipped[str(file.relative_to(path))] = str(error)
    if not documents:
        causes = "".join(f" {name}: {reason}" for name, reason in skipped.items())
        raise SourceError(
            f"{location} has no PDF, Markdown, HTML, text or feed file that can be read.{causes}"
        )
    return documents, skipped


def _files_at(location: str) -> tuple[Path, list[Path] | None]:
    path = Path(location).expanduser()
    if not path.exists():
        raise BadInput(f"There is no file or folder at {location}. Check the path, or give a URL.")
    return path, files_in(path) if path.is_dir() else None
