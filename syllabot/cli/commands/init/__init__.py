"""The arguments of `syllabot init`."""

import typer

from syllabot.cli.output import finish

commands = typer.Typer()


@commands.command()
def init() -> None:
    """Set up tokens and keys, step by step."""
    from pathlib import Path

    from syllabot.cli.commands.init.wizard import set_up

    finish(set_up(Path(".env")))
