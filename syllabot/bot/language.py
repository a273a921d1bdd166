"""Interface text. English is written in the source, and each feature has a gettext catalogue per language."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

from babel import Locale, UnknownLocaleError
from babel.messages.pofile import read_po

TRANSLATED = ("en", "ko")

_language = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language if language in TRANSLATED else "en")
    try:
        yield
    finally:
        _language.reset(token)


def interface_language() -> str:
    return _language.get()


def _(message: str) -> str:
    return catalogue(_language.get()).get(message, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    # Korean has one form, so the only plural rule needed is that of English.
    return catalogue(_language.get()).get(singular) or (singular if count == 1 else plural)


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Mark text that is translated later, where it is shown."""
    return message


def language_code(tag: str | None) -> str:
    """`pt-BR` as `pt`; English for a platform that names no language, or none that exists."""
    try:
        return Locale.parse((tag or "en").replace("_", "-").split("-")[0].lower()).language
    except (ValueError, UnknownLocaleError):
        return "en"


@cache
def catalogue(language: str) -> dict[str, str]:
    translations: dict[str, str] = {}
    if language == "en":
        return translations
    for path in files("syllabot.bot").joinpath("locales", language).iterdir():
        with path.open("rb") as file:
            for message in read_po(file):
                if message.id and message.string:
                    source, text = (
                        form if isinstance(form, str) else form[0] for form in (message.id, message.string)
                    )
                    translations[source] = text
    return translations
