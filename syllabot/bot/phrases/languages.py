from functools import cache

from babel import Locale, localedata

from syllabot.bot.language import TRANSLATED


def language_label(code: str) -> str:
    """A language's name for itself."""
    return Locale.parse(code).get_display_name() or code


def read_language(text: str) -> str | None:
    """`ko`, `Korean`, `한국어`, `Deutsch` or `프랑스어`, as a code."""
    return _codes().get(text.strip().rstrip(".!").casefold())


@cache
def _codes() -> dict[str, str]:
    known = [code for code in localedata.locale_identifiers() if len(code) == 2]
    codes = {code: code for code in known}
    for language in TRANSLATED:
        codes |= {name.casefold(): code for code, name in Locale(language).languages.items() if code in known}
    # Each language's own name costs a file to load, so only the widely spoken are known by it.
    spoken = ("ar", "de", "es", "fr", "hi", "id", "it", "ja", "nl", "pl", "pt", "ru", "tr", "uk", "vi", "zh")
    return codes | {language_label(code).casefold(): code for code in spoken}
