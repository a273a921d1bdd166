"""The terminal's input: lines from a prompt that stays beneath whatever arrives, or from a pipe."""

import asyncio
import io
import re
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, redirect_stderr

from rich.text import Text

from syllabot.bot.channels.terminal.screen import Screen
from syllabot.bot.routes import all_routes
from syllabot.text.printable import printable

_DRAFT_LINES = 6
_REFRESH_SECONDS = 0.1
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


async def piped_lines() -> AsyncIterator[str]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None](maxsize=1)

    def read() -> None:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as pipe:
            for line in pipe:
                asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()
        asyncio.run_coroutine_threadsafe(lines.put(None), loop)

    # A daemon, since nothing can interrupt a read from a pipe that stays open.
    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line


class Keyboard(io.TextIOBase):
    """Shows the live buttons, an answer as it is written, and the progress bars that go to standard error."""

    def __init__(self, screen: Screen) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter

        self._screen = screen
        self._progress = ""
        commands = {f"/{name}" for name, command in all_routes().commands.items() if command.in_private}
        self._session = PromptSession[str](
            completer=WordCompleter(sorted(commands), sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            erase_when_done=True,
        )

    @contextmanager
    def showing(self) -> Iterator[None]:
        from prompt_toolkit.patch_stdout import patch_stdout

        with patch_stdout(raw=True), redirect_stderr(self):
            yield

    async def lines(self) -> AsyncIterator[str]:
        def follow() -> None:
            self._session.app.create_background_task(self._follow_heading())

        while True:
            try:
                yield await self._session.prompt_async(pre_run=follow, handle_sigint=False)
            except (EOFError, KeyboardInterrupt):
                return

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        shown = printable(_ESCAPE_SEQUENCE.sub("", text)).strip()
        if text.startswith("\r"):
            self._progress = "" if "100%" in shown else shown
        elif shown:
            self._screen.note(shown)
        return len(text)

    async def _follow_heading(self) -> None:
        """Redraw what stands above the prompt when it changes, so that an idle chat leaves the cores to the models."""
        from prompt_toolkit.formatted_text import ANSI

        shown = None
        while True:
            if (heading := self._heading()) != shown:
                self._session.message, shown = ANSI(heading), heading
                self._session.app.invalidate()
            await asyncio.sleep(_REFRESH_SECONDS)

    def _heading(self) -> str:
        console = self._screen.console
        written = printable("\n".join(self._screen.drafts.values()))
        draft = Text(written, "dim").wrap(console, console.width - 1)[-_DRAFT_LINES:]
        parts = [*(draft if written else ()), Text(self._progress, "dim"), self._screen.keys()]
        with console.capture() as captured:
            console.print(Text("\n").join([*filter(None, parts), Text("› ", "bold green")]), end="")
        return captured.get()
