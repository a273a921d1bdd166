"""Telling a text's language, by its script and by the small words of English."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache

import regex  # type: ignore[import-untyped]
from babel.core import get_global

_LATIN = "Latn"
# Writing systems that mix scripts, or that Unicode does not tell apart.
_SCRIPTS_OF = {"Jpan": {"Hani", "Hira", "Kana"}, "Kore": {"Hang"}, "Hans": {"Hani"}, "Hant": {"Hani"}}
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = re.compile(r"\b(?:the|of|and|is|are|was|that|with|for|it|this|which|from|by|be|to)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:el|l[aoe]s?|de[lmnrs]?|die|das|und|ist|es?t|que|un[ae]|il|di|e[mn]|se|y|het|och|[a-z]*[à-öø-ž]\w*)\b"
)
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f]{2}")


@lru_cache(maxsize=32)
def is_english(text: str) -> bool:
    """A quick guess. Text in Latin letters is English unless its small words say otherwise."""
    words = _WORD.findall(text)
    if sum(bool(_OTHER_SCRIPT.search(word)) for word in words) > len(words) / 8:
        return False
    lower = text.lower()
    return len(_OTHER_WORDS.findall(lower)) <= max(len(_ENGLISH_WORDS.findall(lower)), 1)


def is_in_language(text: str, language: str) -> bool:
    """Whether a third of its words are in the language's script. Names and terms in another are fine."""
    scripts = _scripts_of(re.split("[-_]", language)[0])
    words = [found for word in text.split() if (found := set(map(_script, filter(str.isalpha, word))))]
    return not scripts or 3 * sum(bool(word & scripts) for word in words) >= len(words)


def likely_languages(text: str, language: str) -> list[str]:
    """The languages that a few words may be in, likeliest first. `language` is that of whoever wrote them."""
    letters = Counter(map(_script, filter(str.isalpha, text)))
    latin = letters.pop(_LATIN, 0)
    scripts = _scripts_of(language)
    if letters.keys() & scripts:
        return [language]
    # A Greek letter in an English phrase is a symbol. A Chinese character is worth three letters.
    if letters.total() > 1 and 3 * letters.total() >= latin:
        commonest = "Hira" if letters.keys() & {"Hira", "Kana"} else letters.most_common(1)[0][0]
        return [_likely(f"und_{commonest}")[0] or "en"]
    # A few words in Latin letters do not show their language.
    return [language, "en"] if _LATIN in scripts and language != "en" else ["en"]


def _scripts_of(language: str) -> set[str]:
    """Empty for a language that CLDR does not know."""
    script = _likely(language)[1]
    return _SCRIPTS_OF.get(script, {script} if script else set())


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
