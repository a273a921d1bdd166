"""The arguments of `syllabot ask`."""

from typing import Annotated

import typer

from syllabot.cli.output import AsJson, Locations, finish

commands = typer.Typer()


@commands.command()
def ask(
    question: Annotated[str, typer.Argument(help="What you would like to know.")],
    source: Locations = None,
    language: Annotated[str | None, typer.Option(help="Of the answer, such as ko.")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, with checked citations."""
    from syllabot.cli.commands.ask.printing import print_answer

    finish(print_answer(question, source, language), as_json)
