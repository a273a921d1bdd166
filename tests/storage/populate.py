"""Fills a database by using the bot. `python -m tests.storage.populate` keeps one for the upgrade test.

Run it once for each schema, before the release that brings it, and never edit its output.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from syllabot.cli.wiring import open_tutor
from syllabot.settings import Settings
from syllabot.storage.schema import revisions
from tests.fakes.providers import Providers
from tests.fakes.web import FakeWeb
from tests.school import Clock, School

KEPT = Path(__file__).with_name("schemas")


async def populate(school, name="Ada", interest="tides"):
    learner = await school.student(interest, name=name)
    await learner.take_quiz(right=3)
    await learner.send("/feedback Use more examples from the sea, 바다처럼.")
    await learner.send(f"What drives {interest}?")
    return learner


async def dump():
    clock = Clock()
    with TemporaryDirectory() as home, FakeWeb() as web:
        async with Providers() as providers:
            chosen = {"home": home, "database_url": None, "open_to_all": True, "embedder": "none"}
            async with open_tutor(Settings(**providers.settings() | web.settings() | chosen), clock) as tutor:
                await populate(School(tutor, clock))
        with closing(sqlite3.connect(tutor.db.file())) as connection:
            return "\n".join(connection.iterdump()) + "\n"


if __name__ == "__main__":
    KEPT.mkdir(exist_ok=True)
    (KEPT / f"{revisions()[-1]}.sql").write_text(asyncio.run(dump()), "utf-8")
