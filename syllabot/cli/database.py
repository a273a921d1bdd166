"""Opening the data alone, for commands that need no model or source and should not wait for their imports."""

import os
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from syllabot.cli.logs import start_logging
from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.settings import Settings
from syllabot.storage.database import UNAVAILABLE, Database, explain


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """The database as it is, whatever its schema."""
    start_logging(settings)
    os.umask(0o077)  # learners' data is for this account's eyes only
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"{settings.home} cannot be the data folder ({error.strerror}). Set SYLLABOT_HOME to another."
        ) from None
    async with aclosing(Database(settings.database)) as database:
        try:
            yield database
        except UNAVAILABLE as error:
            raise SyllabotError(settings.redact(explain(error))) from error
