"""A direct reply is not verified, so one that seems to state something new is sent to search."""

import re
from collections.abc import Sequence

from syllabot.agent.verify.wording import added_name, is_english
from syllabot.domain.answers import Question
from syllabot.domain.text import terms
from syllabot.prompts import fragment, language_name

_FIGURE = re.compile(r"\d{2,}")
_SMALL_TALK_KEYWORDS = 14  # a warm greeting has about this many, most of them new


def brings_news(reply: Sequence[str], question: Question) -> bool:
    text = " ".join(reply)
    if not set(_FIGURE.findall(text)) <= set(_FIGURE.findall(question.model_dump_json())):
        return True
    # Every word of a translation is new, be it of the last message or of the bot's English description.
    english = question.language.startswith("en") and is_english(text)
    if not english or not all(is_english(said.text) for said in question.said[-1:]):
        return False
    known = _known(question)
    if any(added_name(sentence, known) for sentence in reply):
        return True
    keywords = set(terms(text))
    return len(keywords) > _SMALL_TALK_KEYWORDS and 2 * len(keywords.difference(terms(known))) > len(keywords)


def _known(question: Question) -> str:
    asked = [question.text, *(exchange.question for exchange in question.thread)]
    setting = [fragment("answer/about_the_bot"), f"{question.today:%A %B}", language_name(question.language)]
    return "\n".join([*asked, *(said.text for said in question.said), *setting])
