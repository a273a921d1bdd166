"""The arguments of `syllabot ideas`."""

from typing import Annotated

import typer

from syllabot.cli.output import AsJson, finish

commands = typer.Typer()


@commands.command()
def ideas(
    theme: Annotated[str, typer.Argument(help="What the ideas should be about.")] = "",
    difficulty: Annotated[str | None, typer.Option(help="The most effort: 1day, weekend or 1week.")] = None,
    lean: Annotated[str | None, typer.Option(help="technology or culture.")] = None,
    exclude_existing: Annotated[
        bool, typer.Option("--exclude-existing", help="Replace an idea that has been built already.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Propose three things to build, from today's trends and your courses."""
    from syllabot.cli.commands.ideas.printing import print_ideas

    finish(print_ideas(theme, difficulty, lean, exclude_existing), as_json)
