"""`syllabot run`: the whole service."""

import typer

from syllabot.cli.output import finish

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Run the bots, the scheduler and a worker."""
    from syllabot.cli.service import run_service

    finish(run_service(with_chats=True))
