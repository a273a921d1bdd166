"""Interface text. English is written in the source, and each feature has a gettext catalogue per language."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

TRANSLATED = ("en", "ko")

_LOCALES = files("syllabot.bot") / "locales"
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
    # For the empty string, gettext would give the catalogue's header.
    return message and translations(_language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form that the language's plural rule gives for `count`."""
    return translations(_language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Mark text that is translated later, where it is shown."""
    return message


def language_code(tag: str | None) -> str:
    """`pt-BR` as `pt`; English for a platform that names no language, or none that exists."""
    try:
        return Locale.parse((tag or "en").replace("_", "-").split("-")[0].lower()).language
    except (ValueError, UnknownLocaleError):
        return "en"


def catalogue(language: str) -> Catalog:
    """All of a language's .po files as one catalogue, with Babel's plural rule for that language."""
    joined = Catalog(language, fuzzy=False)
    for path in (_LOCALES / language).iterdir():
        with path.open("rb") as file:
            for message in read_po(file, locale=language):
                if message.id and message.string:
                    joined[message.id] = message
    return joined


@cache
def translations(language: str) -> NullTranslations:
    """A language's catalogue, compiled in memory so that the package needs no build step."""
    if language == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, catalogue(language))
    compiled.seek(0)
    return GNUTranslations(compiled)
