"""A learner's lessons as Markdown, each claim with the passage that it was checked against."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from syllabot.bot.citations import source_link
from syllabot.bot.language import _
from syllabot.domain.history import PastLesson
from syllabot.domain.lessons import Card

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#&]")
_LIST_MARKER = re.compile(r"\d+(?=[.)](?: |$))|(?=[-+=])")


def markdown_notes(lessons: Sequence[PastLesson]) -> str:
    by_topic: defaultdict[str, list[PastLesson]] = defaultdict(list)
    for lesson in lessons:
        by_topic[lesson.topic].append(lesson)
    blocks = ["# " + _("My Syllabot notes")]
    for topic, taught in by_topic.items():
        blocks.append(f"## {_text(topic)}")
        for lesson in taught:
            blocks.append(f"### {_text(lesson.chapter_title)} ({lesson.day})")
            blocks += (block for card in lesson.cards for block in _card(card))
    return "\n\n".join(blocks) + "\n"


def _card(card: Card) -> Iterator[str]:
    yield f"#### {_text(card.title)}"
    for claim in card.claims:
        if not claim.quoted:
            yield _text(claim.text)
        yield f"> {_text(claim.citation.quote)}"
    source = source_link(card.source)
    name = _text(source.text)
    yield f"[{name}]({quote(source.url, safe=':/?#&=%+,;@')})" if source.url else name


def _text(text: str) -> str:
    line = _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    marker = _LIST_MARKER.match(line)
    return f"{marker[0]}\\{line[marker.end() :]}" if marker else line
