"""The arguments of `syllabot source`."""

from typing import Annotated

import typer

from syllabot.cli.output import AsJson, finish

commands = typer.Typer(name="source", help="Look at a source.", no_args_is_help=True)


@commands.command()
def preview(
    location: Annotated[str, typer.Argument(help="A file, folder or URL.")], as_json: AsJson = False
) -> None:
    """Show what a source yields, unfiltered. No link is followed."""
    from syllabot.cli.commands.source.printing import print_preview

    finish(print_preview(location), as_json)
