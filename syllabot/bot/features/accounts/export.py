"""/export: an Anki deck, Markdown notes and all stored data, as files that fit a chat."""

import asyncio
import io
import zipfile
from collections.abc import Iterator
from datetime import datetime

from more_itertools import intersperse
from pydantic_core import to_json

from syllabot.bot.features.accounts.notes import markdown_notes
from syllabot.bot.language import N_, _
from syllabot.bot.replies import File, Reply, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.tutor.accounts.exporting import Export, export_of

routes = Routes()

LARGEST_FILE = 8 * 1024 * 1024  # within Discord's limit, which is the lowest


@routes.command("export", N_("Get an Anki deck, your notes and all your data"))
async def export(turn: Turn) -> None:
    async with turn.tutor.one_at_a_time(("export", turn.learner.id)):
        data = await export_of(turn.tutor.db, turn.learner.id)
        for message in await asyncio.to_thread(list, _messages(data, turn.tutor.now())):
            await turn.say(message)


def _messages(data: Export, now: datetime) -> Iterator[Reply]:
    if data.exercises:
        from syllabot.bot.features.accounts.anki import (
            anki_package,  # genanki loads on first use, off the event loop
        )

        deck = _(
            "Your questions as an Anki deck. Import a later one over it: it updates, and makes no copies."
        )
        yield from _sendable(deck, "syllabot.apkg", anki_package(data.exercises, now))
    if data.lessons:
        notes = markdown_notes(data.lessons).encode()
        yield from _sendable(_("Your lessons as notes, with their sources."), "syllabot-notes.md", notes)
    everything = _as_json(data.tables, now)
    yield from _sendable(_("Everything I hold about you."), "syllabot-data.json", everything)


def _as_json(tables: dict[str, list[bytes]], now: datetime) -> bytes:
    """The tables as one JSON object, with each row on a line of its own."""
    # Joined once, since it may be tens of megabytes.
    parts = [b'{\n"exported_at": ', to_json(now)]
    for name, rows in tables.items():
        parts += [b",\n%b: [\n " % to_json(name), *intersperse(b",\n ", rows), b"]"]
    return b"".join([*parts, b"\n}\n"])


def _sendable(caption: str, name: str, content: bytes) -> Iterator[Reply]:
    """A large file is zipped and, if that is not enough, cut into the numbered parts that 7-Zip joins."""
    if len(content) > LARGEST_FILE:
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(name, content)
        name, content = f"{name}.zip", zipped.getvalue()
    if len(content) <= LARGEST_FILE:
        yield reply(caption, file=File(name, content), silent=True)
        return
    for number, start in enumerate(range(0, len(content), LARGEST_FILE), 1):
        part = File(f"{name}.{number:03}", content[start : start + LARGEST_FILE])
        yield reply(
            caption, _("Part {number}. Join the parts in order, then unzip.").format(number=number), file=part
        )
