"""Receipts as they are shown beneath claims and answers: passages, source links and how examples were checked."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from syllabot.bot.language import _
from syllabot.bot.replies import Span, Style, italic, joined, lines, link
from syllabot.bot.rich_text import example_spans, plain, rich
from syllabot.domain.articles import Citation
from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import Example, ExampleKind
from syllabot.text.sentences import sentences

# Words with which a writer says, in its first sentence, that what follows is an analogy or an invented case.
_SAYS_IT_ILLUSTRATES = re.compile(
    r"(?:^|, )(?:think of|think about|suppose|imagine|picture (?:an?|the|it|two|your\w*)|pretend|let's say|say you)\b"
    r"|\b(?:for example|for instance|as an example|is like|are like|it's like)\b"
    r"|예를 들|예컨대|가령|비유|상상해|생각해 ?[보봐]|가정해|[다라]고 (?:하자|합시다|해 ?[보봐볼])",
    re.IGNORECASE,
)
_SPACING = re.compile(r"[\s_.:-]+")


def illustration(text: str, lead: str) -> list[Span]:
    """An analogy or an invented case. It begins with `lead`, unless its own words say what it is."""
    first = next((sentence.text for sentence in sentences(text)), "")
    return joined(" ", [None if _SAYS_IT_ILLUSTRATES.search(first) else italic(lead), rich(text)])


def checked_examples(examples: Sequence[Example]) -> list[list[Span]]:
    """The author's formulas share one receipt, as do a listing and the output that they show for it."""
    return [
        example_spans(one) if after and one.kind is after.kind is ExampleKind.QUOTED else checked_example(one)
        for one, after in zip_longest(examples, examples[1:])
    ]


def checked_example(example: Example) -> list[Span]:
    """An example that says, once, how it was checked."""
    match example.kind:
        case ExampleKind.PROGRAM:
            receipt = _("✓ I ran this code.")
        case ExampleKind.WORKING:
            receipt = _("✓ I checked each calculation.")
        case ExampleKind.QUOTED if example.code:
            receipt = _("From the source. I did not run it.")
        case _ if example.kind is ExampleKind.QUOTED or example.retold:
            receipt = _("From the source.")
        case _ if example.code:
            receipt = _("An illustration. I did not run it.")
        case _:
            return illustration(example.text, _("For example:"))
    return lines(example_spans(example), italic(receipt))


def source_link(citation: Citation) -> Span:
    """The source's name and the place in it, such as "The Book › Ownership, page 3". No name is said twice."""
    publisher, title = citation.publisher, plain(citation.title)
    series, _colon, rest = title.partition(": ")
    title = rest if rest and publisher.startswith(series) else title
    is_repeat = _letters(title) in (_letters(publisher), _letters(publisher.rpartition(".")[0]))
    name = f"{publisher}: {title}" if publisher and not is_repeat else title or publisher
    section = citation.section and plain(citation.section)
    if section and _letters(section) not in ("", _letters(title), _letters(publisher)):
        name = f"{name} › {section}"
    if citation.seconds is not None:
        name = _("{source}, at {time}").format(source=name, time=_clock(citation.seconds))
    elif citation.page:
        is_slide = any(file.lower().endswith(".pptx") for file in (publisher, citation.url))
        place = _("{source}, slide {page}") if is_slide else _("{source}, page {page}")
        name = place.format(source=name, page=citation.page)
    return replace(link(name, citation.url), is_outside=True)


def passage(citation: Citation) -> list[Span]:
    """The source's own words, with its code and formulas."""
    return rich(citation.quote, Style.QUOTE)


def explanation(exercise: Exercise) -> list[Span]:
    """Why the answer is right. Where no reason passed its check, the passage has to say it."""
    return rich(exercise.explanation) or passage(exercise.citation)


def _letters(name: str) -> str:
    """What is left to compare once case, and the marks that stand for spaces in a file's name, are gone."""
    return _SPACING.sub("", name.casefold())


def _clock(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
