"""The arguments of `syllabot doctor`."""

import typer

from syllabot.cli.output import AsJson, finish

commands = typer.Typer()


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check tokens, keys, models, sources and database, and name the fix for each fault."""
    from syllabot.cli.commands.doctor.checks import diagnose

    finish(diagnose(), as_json)
