"""Languages as people name them, and as each names itself."""

import re
from functools import cache

from babel import Locale, localedata

from syllabot.bot.language import TRANSLATED
from syllabot.bot.phrases.gazetteer import plain

_FILLER = re.compile(
    r"^in |(?:,? please| ?으?로(?:요| 해 ?줘| 해 ?주세요)?|(?<=^\w\w)[-_]\w+)?[.!]?$", re.IGNORECASE
)
_EVERYDAY_NAMES = {
    "한국말": "ko",
    "한글": "ko",
    "mandarin": "zh",
    "farsi": "fa",
    "brazilian portuguese": "pt",
}


def language_label(code: str) -> str:
    """A language's name for itself."""
    return Locale.parse(code).get_display_name() or code


def read_language(text: str) -> str | None:
    """`ko`, `Korean`, `한국어`, `Deutsch` or `프랑스어`, as a code."""
    return _codes().get(plain(_FILLER.sub("", text.strip())))


@cache
def _codes() -> dict[str, str]:
    known = [code for code in localedata.locale_identifiers() if len(code) == 2]
    codes = {code: code for code in known if code not in ("no", "hi")}  # those two are words
    codes |= _EVERYDAY_NAMES
    for language in TRANSLATED:
        codes |= {name: code for code, name in Locale(language).languages.items() if code in known}
    # Each language's own name costs a file to load, so only the widely spoken are known by it.
    spoken = ("ar", "de", "es", "fr", "hi", "id", "it", "ja", "nl", "pl", "pt", "ru", "tr", "uk", "vi", "zh")
    codes |= {language_label(code): code for code in spoken}
    return {plain(name): code for name, code in codes.items()}
