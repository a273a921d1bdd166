"""`syllabot worker`: the service without its bots."""

import typer

from syllabot.cli.output import finish

commands = typer.Typer()


@commands.command()
def worker() -> None:
    """Share the work of `syllabot run`, on PostgreSQL."""
    from syllabot.cli.service import run_service

    finish(run_service(with_chats=False))
