"""`syllabot restore`: a backup into an empty database."""

from pathlib import Path
from typing import Annotated

import typer

from syllabot.cli.output import AsJson, CommandResult, finish

commands = typer.Typer()


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `syllabot backup` wrote.")],
    as_json: AsJson = False,
) -> None:
    """Load a backup into an empty SQLite or PostgreSQL database."""
    finish(_restore(file.expanduser()), as_json)


async def _restore(file: Path) -> CommandResult:
    from datetime import UTC, datetime

    from syllabot.cli.database import open_database
    from syllabot.settings import load_settings
    from syllabot.storage import backups

    settings = load_settings()
    async with open_database(settings) as database:
        backups.restore(file, database, alive_since=datetime.now(UTC) - settings.worker_timeout)
    return CommandResult(
        {"status": "ok", "file": str(file)}, f"Restored {file} into {database.url.database}."
    )
