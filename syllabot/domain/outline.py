"""Cutting a long document into parts that follow its own order."""

import re
from itertools import pairwise

from syllabot.domain.articles import Article
from syllabot.domain.reading import Heading

_SHORTEST_PART = 600
_LONGEST_PART = 12_000


def parts(article: Article, headings: tuple[Heading, ...]) -> list[Article]:
    """Parts that together hold the whole text, cut at headings where there are any."""
    starts = {0: article.title}
    last = 0
    for heading in headings:
        if min(heading.start - last, len(article.text) - heading.start) >= _SHORTEST_PART:
            last = heading.start
            starts[last] = heading.title
    found = []
    for start, end in pairwise([*starts, len(article.text)]):
        spans = list(pairwise(_cuts(article.text, start, end)))
        for number, span in enumerate(spans, 1):
            title = starts[start] if len(spans) == 1 else f"{starts[start]} ({number}/{len(spans)})"
            found.append(article.excerpt(*span).model_copy(update={"title": title}))
    return found


def _cuts(text: str, start: int, end: int) -> list[int]:
    """Evenly spaced, each moved on to the next paragraph, or failing that the next sentence or word."""
    count = -(-(end - start) // _LONGEST_PART)
    cuts = [start]
    for number in range(1, count):
        aim = start + (end - start) * number // count
        near = text[aim : aim + _LONGEST_PART // 6]
        gaps = (re.search(gap, near) for gap in (r"\n\n", r"[.!?。]\s", r"\s"))
        cuts.append(aim + next((gap.end() for gap in gaps if gap), 0))
    return [*cuts, end]
