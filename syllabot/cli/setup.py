"""Guided set-up: ask for each token and key, check it, and keep it in `.env`."""

import getpass
import os
import signal
import sys
from pathlib import Path

from dotenv import dotenv_values, set_key
from pydantic import ValidationError

from syllabot.cli.output import Outcome
from syllabot.cli.setup_steps import STEPS, Step
from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.domain.printable import printable
from syllabot.settings import Settings, encoding_of, load_settings


class _OtherSetting(Exception):
    """No token that is typed here could mend it."""


async def set_up(file: Path) -> Outcome:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or Ctrl-C would wait for the prompt to end
    saved = _read(file)
    print("Every step is optional: Enter skips it, or keeps what is there. What you paste stays hidden.")
    links = {}
    for number, step in enumerate(STEPS, 1):
        print(f"\n{number} of {len(STEPS)}: {step.title}\n{step.guide}")
        exported = os.environ.get(step.variable)
        value, link = await _obtain(step, exported or saved.get(step.variable) or "", file)
        if value and value not in (exported, saved.get(step.variable)):
            _write(file, step.variable, value)
            if exported:
                print(f"The environment also sets {step.variable}, and comes first. Unset it there.")
        if link is not None:
            links[step.title] = link
    return Outcome({}, _farewell(file, links))


async def _obtain(step: Step, current: str, file: Path) -> tuple[str, str | None]:
    """A value that works or could not be checked, and its bot's link; or nothing."""
    while True:
        typed = _ask(f"{step.variable}{' (one is set)' if current else ''}: ")
        # People paste the whole line from a guide, or the quotes with it.
        value = typed.removeprefix("export ").removeprefix(f"{step.variable}=").strip(" \"'“”‘’`") or current
        if not value:
            return "", None
        try:
            link = await step.check(value, _settings_with(step.variable, value, file))
        except _OtherSetting as fault:
            raise BadInput(str(fault)) from None
        except BadInput as refusal:
            print(printable(f"✗ {refusal}".replace(value, "[secret]")))
            current = current if typed else ""
        except SyllabotError as fault:
            print(printable(f"? It is kept, but could not be checked: {fault}".replace(value, "[secret]")))
            return value, "`syllabot run` prints its link" if step.variable.endswith("_BOT_TOKEN") else None
        else:
            print("✓ It works.")
            return value, link


def _ask(prompt: str) -> str:
    try:
        return (getpass.getpass(prompt) if sys.stdin.isatty() else input(f"{prompt}\n")).strip()
    except EOFError:
        return ""


def _settings_with(variable: str, value: str, file: Path) -> Settings:
    """The other tokens and keys are left out, so that one broken key does not stand in the way of mending it."""
    given = {step.variable: None for step in STEPS} | {variable: value}
    try:
        return Settings(_env_file=file, _env_file_encoding=encoding_of(file), **given)  # type: ignore[arg-type]
    except ValidationError as error:
        if fault := next((fault for fault in error.errors() if fault["loc"][0] == variable), None):
            raise BadInput(fault["msg"].removeprefix("Value error, ").capitalize()) from None
    try:
        return load_settings()  # for its account of whichever other setting is wrong
    except BadInput as fault:
        raise _OtherSetting(str(fault)) from None


def _read(file: Path) -> dict[str, str | None]:
    try:
        if file.exists():
            file.chmod(0o600)
        return dotenv_values(file, encoding=encoding_of(file))
    except UnicodeDecodeError:
        raise BadInput(f"The file {file} is not UTF-8 text. Save it as UTF-8 and start again.") from None
    except OSError as error:
        raise BadInput(f"The file {file.resolve()} cannot be used ({error.strerror}).") from None


def _write(file: Path, variable: str, value: str) -> None:
    """At once, so that a set-up that is broken off keeps the steps it finished."""
    try:
        file.touch(mode=0o600)
        # A byte order mark would hide the first name.
        file.write_text(file.read_text(encoding_of(file)), "utf-8")
        # Unquoted, since `docker run --env-file` would keep the quotes.
        set_key(file.resolve(), variable, value, quote_mode="never")
    except OSError as error:
        raise BadInput(f"The file {file.resolve()} cannot be written ({error.strerror}).") from None


def _farewell(file: Path, links: dict[str, str]) -> str:
    kept = (
        f"Your settings are in {file.resolve()}, which only you can read."
        if file.exists()
        else "Nothing was saved."
    )
    if not links:
        return f"\n{kept}\nThere is no bot yet, but `syllabot chat` works without one."
    reach = "\n".join(f"    {platform}: {link}" for platform, link in links.items())
    return (
        f"\n{kept}\nStart the bot from this folder with `syllabot run`. The first time, it prints a code.\n"
        f"Send that to the bot, and it is yours:\n\n{reach}\n"
    )
