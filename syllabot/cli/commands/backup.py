"""`syllabot backup`: all data into one file."""

from pathlib import Path
from typing import Annotated

import typer

from syllabot.cli.output import AsJson, CommandResult, finish

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")], as_json: AsJson = False) -> None:
    """Copy all data into one file, while Syllabot runs or not."""
    finish(_backup(file.expanduser()), as_json)


async def _backup(file: Path) -> CommandResult:
    from syllabot.cli.database import open_database
    from syllabot.settings import load_settings
    from syllabot.storage.backups import back_up

    async with open_database(load_settings()) as database:
        size = back_up(database, file)
    return CommandResult(
        {"status": "ok", "file": str(file), "bytes": size}, f"Backed up to {file} ({size / 1e6:.1f} MB)."
    )
