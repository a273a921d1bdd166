"""`syllabot console`: the operator's page, without the bots."""

import typer

from syllabot.cli.output import finish

commands = typer.Typer()


@commands.command()
def console() -> None:
    """Serve the operator's page on this machine."""
    finish(_console())


async def _console() -> None:
    from urllib.parse import quote

    from syllabot.cli.stopping import stop_signal
    from syllabot.cli.wiring import open_tutor
    from syllabot.console.access import console_token
    from syllabot.console.server import serving_console

    stop = stop_signal()
    async with open_tutor() as tutor, serving_console(tutor) as address:
        link = f"{address}/sign-in?token={quote(console_token(tutor.settings))}"
        print(f"The console is at {link}\nCtrl-C stops it.", flush=True)
        await stop.wait()
