"""Which of Wikipedia's editions can answer a query."""

from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache

import regex  # type: ignore[import-untyped]
from babel.core import get_global

_LATIN = "Latn"
# Writing systems that mix scripts, or that Unicode does not tell apart.
_SCRIPTS_OF = {"Jpan": {"Hani", "Hira", "Kana"}, "Kore": {"Hang"}, "Hans": {"Hani"}, "Hant": {"Hani"}}
_EDITION_OF = {"nb": "no", "fil": "tl", "yue": "zh-yue", "gsw": "als", "bho": "bh"}


def editions(text: str, language: str) -> list[str]:
    """In the order in which to try them. `language` is the learner's, and `text` need not be in it."""
    letters = Counter(map(_script, filter(str.isalpha, text)))
    latin = letters.pop(_LATIN, 0)
    script = _likely(language)[1]
    own = _EDITION_OF.get(language, language)
    if letters.keys() & _SCRIPTS_OF.get(script, {script}):
        return [own]
    # A Greek letter in an English phrase is a symbol. A Chinese character is worth three letters.
    if letters.total() > 1 and 3 * letters.total() >= latin:
        commonest = "Hira" if letters.keys() & {"Hira", "Kana"} else letters.most_common(1)[0][0]
        return [_likely(f"und_{commonest}")[0] or "en"]
    # A few words in Latin letters do not show their language.
    return [own, "en"] if script == _LATIN and own != "en" else ["en"]


def _likely(tag: str) -> tuple[str, str]:
    """The language and script that CLDR gives for a part of a locale's name, or empty strings."""
    language, script, *_ = get_global("likely_subtags").get(tag, "_").split("_")
    return language, script


@lru_cache(maxsize=4096)
def _script(letter: str) -> str:
    if letter.isascii():
        return _LATIN
    return next((code for code, pattern in _scripts().items() if pattern.match(letter)), _LATIN)


@cache
def _scripts() -> dict[str, regex.Pattern[str]]:
    found = {}
    for tag in get_global("likely_subtags"):
        if code := regex.fullmatch(r"und_([A-Z][a-z]{3})", tag):
            with suppress(regex.error):  # a writing system, and not one script
                found[code[1]] = regex.compile(rf"\p{{Script={code[1]}}}")
    return found
