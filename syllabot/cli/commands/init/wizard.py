"""Guided set-up: ask for each token and key, check it, and keep it in `.env`."""

import getpass
import os
import signal
import sys
from pathlib import Path

from dotenv import dotenv_values, set_key
from pydantic import ValidationError

from syllabot.cli.commands.init.steps import STEPS, WORKSPACE, SetupStep, named_models, prove_model
from syllabot.cli.output import CommandResult
from syllabot.domain.certificates import CERTIFICATE_FIX, lacks_authority
from syllabot.domain.errors import BadInput, SyllabotError
from syllabot.models.backend import WorkspaceNeeded
from syllabot.settings import Settings, encoding_of, load_settings
from syllabot.text.printable import printable


class _OtherSetting(Exception):
    """Another setting is wrong, so no token that is typed here could work."""


async def set_up(file: Path) -> CommandResult:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or Ctrl-C would wait for the prompt to end
    _read(file)
    print("Every step is optional: Enter skips it, or keeps what is there. Tokens and keys stay hidden.")
    print("A model's key is checked by one tiny request, which costs under a cent.")
    links = {}
    for number, step in enumerate(STEPS, 1):
        print(f"\n{number} of {len(STEPS)}: {step.title}\n{step.guide}")
        value, link = await _obtain(step, file, {})
        _save(file, step.variable, value)
        if link is not None:
            links[step.title] = link
    await _prove_keyless_models(file)
    return CommandResult({}, _farewell(file, links))


async def _obtain(step: SetupStep, file: Path, unsaved: dict[str, str]) -> tuple[str, str | None]:
    """A value that works or could not be checked, and its bot's link; or nothing."""
    current = _current(file, step.variable)
    while True:
        typed = _ask(f"{step.variable}{' (one is set)' if current else ''}: ", hidden=step.secret)
        # People paste the whole line from a guide, or the quotes with it.
        value = typed.removeprefix("export ").removeprefix(f"{step.variable}=").strip(" \"'“”‘’`") or current
        if not value:
            return "", None
        try:
            link = await step.check(value, _settings_with(step, {**unsaved, step.variable: value}, file))
        except _OtherSetting as fault:
            raise BadInput(str(fault)) from None
        except WorkspaceNeeded:
            print(WORKSPACE.guide)
            if workspace := (await _obtain(WORKSPACE, file, {step.variable: value}))[0]:
                _save(file, WORKSPACE.variable, workspace)
                return value, None
            print("✗ The key does not work without it. A key made inside one workspace needs none.")
        except BadInput as refusal:
            _say(f"✗ {refusal}", step, value)
        except SyllabotError as fault:
            reason = (
                f"no CA certificate here vouches for it. {CERTIFICATE_FIX}"
                if lacks_authority(fault)
                else fault
            )
            _say(f"? It is kept, but could not be checked: {reason}", step, value)
            return value, "`syllabot run` prints its link" if step.is_bot else None
        else:
            print(f"✓ {step.accepted}")
            return value, link
        current = current if typed else ""


async def _prove_keyless_models(file: Path) -> None:
    """Try the models on a server of one's own, such as Ollama. It takes no key, so no step has tried them."""
    try:
        settings = Settings(_env_file=file, _env_file_encoding=encoding_of(file))
    except ValidationError:
        return  # a value that was refused above, and left as it was
    keys = {"openai": settings.openai_api_key, "anthropic": settings.anthropic_api_key}
    for name in (
        name for provider, key in keys.items() if not key for name in named_models(provider, settings)
    ):
        try:
            await prove_model(name, settings)
        except SyllabotError as fault:
            print(printable(f"\n✗ {settings.redact(str(fault))}"))
        else:
            print(printable(f"\n✓ {name} works."))


def _say(text: str, step: SetupStep, value: str) -> None:
    print(printable(text.replace(value, "[secret]") if step.secret else text))


def _ask(prompt: str, *, hidden: bool) -> str:
    try:
        if not sys.stdin.isatty():
            return input(f"{prompt}\n").strip()
        return (getpass.getpass(prompt) if hidden else input(prompt)).strip()
    except EOFError:
        return ""


def _settings_with(step: SetupStep, values: dict[str, str], file: Path) -> Settings:
    """Settings with `values` and without the other steps', so that one broken key does not block another."""
    blank = {other.variable: None if other.secret else "" for other in STEPS}
    given = {_argument(variable): value for variable, value in (blank | values).items()}
    try:
        return Settings(_env_file=file, _env_file_encoding=encoding_of(file), **given)  # type: ignore[arg-type]
    except ValidationError as error:
        if fault := next(
            (fault for fault in error.errors() if fault["loc"][0] == _argument(step.variable)), None
        ):
            if fault["type"] == "string_pattern_mismatch":
                raise BadInput(
                    "It goes into a header, which takes no accents and only Latin letters."
                ) from None
            reason = fault["msg"].removeprefix("Value error, ")
            raise BadInput(reason[0].upper() + reason[1:]) from None
    try:
        return load_settings()  # for its account of whichever other setting is wrong
    except BadInput as fault:
        raise _OtherSetting(str(fault)) from None


def _argument(variable: str) -> str:
    """The name under which `Settings` takes a variable."""
    return variable.removeprefix("SYLLABOT_").lower() if variable.startswith("SYLLABOT_") else variable


def _current(file: Path, variable: str) -> str:
    return os.environ.get(variable) or _read(file).get(variable) or ""


def _save(file: Path, variable: str, value: str) -> None:
    if value and value not in (os.environ.get(variable), _read(file).get(variable)):
        _write(file, variable, value)
        if os.environ.get(variable):
            print(f"The environment also sets {variable}, and comes first. Unset it there.")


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
    """Save one value at once, so that a set-up that is broken off keeps the steps it finished."""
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
