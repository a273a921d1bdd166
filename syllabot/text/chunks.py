"""Cutting articles at paragraphs and sentences: into chunks for lesson cards, and passages for search.

Where the cuts fall must not change. Courses and `seen` rows hold the fingerprints of chunks, and libraries
hold passages by their offsets.
"""

import hashlib
import re
import sys
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from syllabot.domain.articles import Article, SourceKind
from syllabot.text.evidence import Evidence, Passage
from syllabot.text.fingerprints import Story
from syllabot.text.sentences import sentences, terms

SHORTEST = 250  # characters; less is a teaser or a caption
USUAL = 1100
LONGEST = 2000
PASSAGE_CHARACTERS = 1200
_NEIGHBOURHOOD = 30_000

Span = tuple[int, int]

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_HEADING = re.compile(
    r"(?:#{1,6} (.{1,200}?)[ #]*+|={2,6}+(.{1,200}?)={2,6}+|(.{1,100})\n[*=~-]{4,})[^\S\n]*(?:\n|$)"
)
_STORIES = (SourceKind.WEB, SourceKind.FEED, SourceKind.PAPER)
_BACK_MATTER = {"references", "see also", "external links", "further reading", "bibliography", "footnotes"}


class _Limit(NamedTuple):
    """How a paragraph that is too long is split."""

    longest: int
    piece: re.Pattern[str]  # as much of a sentence as fits
    split_at_once: int  # sentence splitting slows down on very long runs of text


_FOR_CHUNKS = _Limit(LONGEST, re.compile(rf".{{1,{LONGEST}}}", re.S), sys.maxsize)
_FOR_PASSAGES = _Limit(
    PASSAGE_CHARACTERS,
    re.compile(rf"\S(?:.{{0,{PASSAGE_CHARACTERS - 2}}}\S(?!\S)|\S{{0,{PASSAGE_CHARACTERS - 1}}})", re.S),
    20 * PASSAGE_CHARACTERS,
)


@dataclass(frozen=True, eq=False)
class Chunk:
    """As much of an article as one card teaches."""

    passage: Passage
    heading: str  # of the section that it is in, if the article has sections
    position: int  # among its article's chunks
    story: Story | None  # set if its article is worth one card, once, however long it is
    paragraphs: tuple[str, ...]

    @property
    def article(self) -> Article:
        return self.passage.article

    @property
    def id(self) -> str:
        return self._paragraph_fingerprints[0]

    @property
    def fingerprints(self) -> frozenset[str]:
        return frozenset(self._paragraph_fingerprints).union(self.story.fingerprints if self.story else ())

    def is_in(self, seen: Set[str]) -> bool:
        """Whether a learner whose fingerprints are `seen` has had it."""
        known = sum(fingerprint in seen for fingerprint in self._paragraph_fingerprints)
        if self.story:
            # Most of a short post's paragraphs may be its site's.
            return known == len(self._paragraph_fingerprints) or self.story.is_in(seen)
        return 2 * known > len(self._paragraph_fingerprints)

    @cached_property
    def _paragraph_fingerprints(self) -> list[str]:
        """Hashes of its main paragraphs, longest first. An edit elsewhere on the page changes none of them."""
        own = [text for text in self.paragraphs if text.strip() not in self.article.boilerplate]
        longest = sorted(("".join(text.split()) for text in own or self.paragraphs), key=len, reverse=True)
        telling = [paragraph for paragraph in longest if len(paragraph) * 4 >= len(longest[0])]
        return ["r" + hashlib.sha256(paragraph.encode()).hexdigest()[:14] for paragraph in telling]

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence([self.passage])

    @cached_property
    def neighbourhood(self) -> Evidence:
        """The article around it. A book's far pages are about other things."""
        start = max(self.passage.start - _NEIGHBOURHOOD, 0)
        end = min(self.passage.end + _NEIGHBOURHOOD, len(self.article.text))
        return Evidence([Passage(self.article, start, end)])

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset(terms(f"{self.heading}\n{self.passage.text}"))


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


def whole(quotation: Article, heading: str = "") -> Chunk:
    """All of a quotation, however short, as a chunk to write an exercise on."""
    return Chunk(Passage(quotation, 0, len(quotation.text)), heading, 0, None, (quotation.text,))


def passage_spans(text: str) -> list[Span]:
    """Passages for search: whole paragraphs where they fit, else whole sentences, else whole words."""
    passages: list[Span] = []
    for first, last in _paragraphs(text):
        for start, end in _pieces(text, first, last, len(text[first:last].strip()), _FOR_PASSAGES):
            if passages and end - passages[-1][0] <= PASSAGE_CHARACTERS:
                passages[-1] = (passages[-1][0], end)
            else:
                passages.append((start, end))
    return passages


def cut(article: Article) -> list[Chunk]:
    """Chunks for cards: whole paragraphs where they fit, and a new chunk at a heading with enough before it."""
    groups: list[tuple[str, list[Passage]]] = []
    for heading, entries in groupby(_under_headings(article), itemgetter(0)):
        section = [paragraph for _, paragraph in entries]
        for paragraph in section:
            if groups and _belongs(groups[-1][1], paragraph, section):
                groups[-1][1].append(paragraph)
            else:
                groups.append((heading, [paragraph]))
    kept = [
        (heading, group)
        for heading, group in groups
        if group[-1].end - group[0].start >= SHORTEST and not _is_boilerplate(group)
    ]
    is_story = article.kind in _STORIES or (article.kind is SourceKind.ENCYCLOPEDIA and len(kept) == 1)
    story = Story(article) if is_story else None
    return [
        Chunk(group[0]._replace(end=group[-1].end), heading, position, story, tuple(p.text for p in group))
        for position, (heading, group) in enumerate(kept)
    ]


def _is_boilerplate(group: list[Passage]) -> bool:
    return all(paragraph.text.strip() in paragraph.article.boilerplate for paragraph in group)


def _belongs(group: list[Passage], paragraph: Passage, section: list[Passage]) -> bool:
    so_far = group[-1].end - group[0].start
    if paragraph.end - group[0].start > LONGEST:
        return False
    if paragraph is section[0]:
        return so_far < USUAL / 2
    return so_far < USUAL or section[-1].end - paragraph.start < USUAL / 2


def _under_headings(article: Article) -> Iterator[tuple[str, Passage]]:
    """The article's paragraphs, each with its section's heading, without the back matter."""
    text, heading, in_code = article.text, "", False
    for first, end in _paragraphs(text):
        start = end - len(text[first:end].lstrip())
        while not in_code and (title := _HEADING.match(text, start, end)):
            heading, start = title[title.lastindex or 0].strip(), title.end()
        in_code ^= text.count("```", first, end) % 2 == 1
        if heading.casefold() not in _BACK_MATTER:
            for span in _pieces(text, start, end, end - start, _FOR_CHUNKS):
                yield heading, Passage(article, *span)


def _paragraphs(text: str) -> Iterator[Span]:
    start = 0
    for gap in _PARAGRAPH_BREAK.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)


def _pieces(text: str, start: int, end: int, length: int, limit: _Limit) -> Iterator[Span]:
    """A paragraph, or its sentences if its `length` is over the limit, as is common in text from a PDF."""
    spans = [(start, end)]
    if length > limit.longest:
        spans = [
            (part + sentence.start, part + sentence.end)
            for part in range(start, end, limit.split_at_once)
            for sentence in sentences(text[part : min(part + limit.split_at_once, end)])
        ]
    return (piece.span() for span in spans for piece in limit.piece.finditer(text, *span))
