"""Cutting articles into the passages that search finds."""

import re
from collections.abc import Iterator
from functools import cached_property

from syllabot.domain.articles import Article
from syllabot.text.sentences import sentences

PASSAGE_CHARACTERS = 1200

Span = tuple[int, int]

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_LINE_OF_WORDS = re.compile(
    rf"\S(?:.{{0,{PASSAGE_CHARACTERS - 2}}}\S(?!\S)|\S{{0,{PASSAGE_CHARACTERS - 1}}})", re.S
)
_SPLIT_AT_ONCE = 20 * PASSAGE_CHARACTERS


class Excerpt(Article):
    """One passage that stands for its article, which may be megabytes long and is never loaded."""

    article_id: str

    @cached_property
    def id(self) -> str:
        return self.article_id


def excerpt(article: Article, start: int, text: str) -> Excerpt:
    page_starts = tuple(offset - start for offset in article.page_starts)
    fields = {name: getattr(article, name) for name in Article.model_fields}
    return Excerpt(**fields | {"text": text, "page_starts": page_starts}, article_id=article.id)


def cut(text: str) -> list[Span]:
    """Passages of whole paragraphs where they fit, else of whole sentences, else of whole words."""
    passages: list[Span] = []
    for start, end in _pieces(text):
        if passages and end - passages[-1][0] <= PASSAGE_CHARACTERS:
            passages[-1] = (passages[-1][0], end)
        else:
            passages.append((start, end))
    return passages


def _pieces(text: str) -> Iterator[Span]:
    start = 0
    for end in (*(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)):
        paragraph = text[start:end]
        if len(paragraph.strip()) <= PASSAGE_CHARACTERS:
            yield from _words(text, start, end)
        else:
            # Sentence splitting slows down on very long runs of text, so it gets them in parts.
            for part in range(start, end, _SPLIT_AT_ONCE):
                for sentence in sentences(text[part : min(part + _SPLIT_AT_ONCE, end)]):
                    yield from _words(text, part + sentence.start, part + sentence.end)
        start = end


def _words(text: str, start: int, end: int) -> Iterator[Span]:
    return (found.span() for found in _LINE_OF_WORDS.finditer(text, start, end))
