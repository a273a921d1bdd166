"""What code can see is wrong with words that a model wrote for a learner."""

import re

from babel.core import get_global

from syllabot.domain.errors import UnsupportedLanguage
from syllabot.models.chat import ChatModel
from syllabot.prompts import language_name

LARGER_MODEL = (
    "Set OPENAI_API_KEY or ANTHROPIC_API_KEY, "
    "or name a multilingual model of 7B or more, such as SYLLABOT_WRITER=local:Qwen/Qwen3-8B-GGUF."
)

_LINK = re.compile(
    r"://|\bwww\.|\(link\)|\b[\w-]+\.(?:com|net|org|io|me|ru|xyz|biz|example)\b", re.IGNORECASE
)
_SENTENCE_NUMBERS = re.compile(r"(?:\s+|(?<=[.!?]))\[\d+(?:[,–-] ?\d+)*\](?:\[\d+\])*(?=\.?$)")
_SCRIPTS = {
    "Kore": "[가-힣]",
    "Jpan": "[ぁ-ヿ一-鿿]",
    "Hans": "[一-鿿]",
    "Hant": "[一-鿿]",
    "Cyrl": "[Ѐ-ӿ]",
    "Grek": "[Ͱ-Ͽ]",
    "Arab": "[ء-ي]",
    "Hebr": "[א-ת]",
    "Deva": "[ऀ-ॿ]",
    "Thai": "[ก-๛]",
    "Latn": "[A-Za-z]",
}


def tidy(text: str) -> str:
    """One line, without the sentence numbers that a writer may have left at its end."""
    return _SENTENCE_NUMBERS.sub("", " ".join(text.split()))


def has_link(text: str) -> bool:
    """Only code adds links, so that a source cannot advertise through a writer."""
    return bool(_LINK.search(text))


def is_in_language(text: str, language: str) -> bool:
    """Judged by script alone. Names and terms in another script are fine."""
    likely = get_global("likely_subtags").get(re.split("[-_]", language)[0], "")
    script = next((letters for name, letters in _SCRIPTS.items() if f"_{name}_" in likely), r"\w")
    words = [word for word in text.split() if any(character.isalpha() for character in word)]
    return 3 * sum(bool(re.search(script, word)) for word in words) >= len(words)


def fault(text: str, language: str) -> str | None:
    if not text:
        return "it is empty"
    if has_link(text):
        return "it holds a link"
    return None if is_in_language(text, language) else "it is not in the learner's language"


def require_language(writer: ChatModel, language: str) -> None:
    if not writer.profile.writes(language):
        raise UnsupportedLanguage(
            f"The model {writer.name} cannot write {language_name(language)}. {LARGER_MODEL}"
        )


def require_lesson_language(writer: ChatModel, language: str) -> None:
    """The small jobs of a lesson take sentences apart by the rules of English, whoever writes them."""
    require_language(writer, language)
    if writer.profile.small_jobs and not re.match(r"en\b|en_", language):
        raise UnsupportedLanguage(f"The model {writer.name} writes lessons only in English. {LARGER_MODEL}")
