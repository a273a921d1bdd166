"""The arguments of `syllabot lesson`."""

from typing import Annotated

import typer

from syllabot.cli.output import AsJson, Locations, finish

commands = typer.Typer()


@commands.command()
def lesson(
    topic: Annotated[str, typer.Argument(help="What to learn.")],
    source: Locations = None,
    as_json: AsJson = False,
) -> None:
    """Plan a course and make its next lesson."""
    from syllabot.cli.commands.lesson.printing import print_lesson

    finish(print_lesson(topic, source), as_json)
