"""A long article is many days of material. This cuts it into chunks, each enough for one card."""

import hashlib
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from syllabot.domain.articles import Article, SourceKind
from syllabot.text.evidence import Evidence, Passage
from syllabot.text.fingerprints import Story
from syllabot.text.sentences import sentences, terms

SHORTEST = 250  # characters; less is a teaser or a caption
USUAL = 1100
LONGEST = 2000
_NEIGHBOURHOOD = 30_000

_PARAGRAPH = re.compile(r"\S.*+(?:\n(?![^\S\n]*+\n).*+)*+")
_HEADING = re.compile(
    r"(?:#{1,6} (.{1,200}?)[ #]*+|={2,6}+(.{1,200}?)={2,6}+|(.{1,100})\n[*=~-]{4,})[^\S\n]*(?:\n|$)"
)
_STORIES = (SourceKind.WEB, SourceKind.FEED, SourceKind.PAPER)
_BACK_MATTER = {"references", "see also", "external links", "further reading", "bibliography", "footnotes"}


@dataclass(frozen=True, eq=False)
class Chunk:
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
        known = sum(fingerprint in seen for fingerprint in self._paragraph_fingerprints)
        if self.story:
            # Most of a short post's paragraphs may be its site's.
            return known == len(self._paragraph_fingerprints) or self.story.is_in(seen)
        return 2 * known > len(self._paragraph_fingerprints)

    @cached_property
    def _paragraph_fingerprints(self) -> list[str]:
        """Longest first. An edit elsewhere on the page changes none of them."""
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


def whole(excerpt: Article, heading: str = "") -> Chunk:
    """A quotation, however short, to ask a question about."""
    return Chunk(Passage(excerpt, 0, len(excerpt.text)), heading, 0, None, (excerpt.text,))


def cut(article: Article) -> list[Chunk]:
    """Whole paragraphs where they fit, and a fresh chunk at a heading where there is enough before it."""
    groups: list[tuple[str, list[Passage]]] = []
    for heading, entries in groupby(_paragraphs(article), itemgetter(0)):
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


def _paragraphs(article: Article) -> Iterator[tuple[str, Passage]]:
    heading, in_code = "", False
    for found in _PARAGRAPH.finditer(article.text):
        start = found.start()
        while not in_code and (title := _HEADING.match(article.text, start, found.end())):
            heading, start = title[title.lastindex or 0].strip(), title.end()
        in_code ^= found[0].count("```") % 2 == 1
        if start < found.end() and heading.casefold() not in _BACK_MATTER:
            yield from ((heading, piece) for piece in _pieces(Passage(article, start, found.end())))


def _pieces(paragraph: Passage) -> Iterator[Passage]:
    """A paragraph, or runs of its sentences if it is too long, as text from a PDF often is."""
    if paragraph.end - paragraph.start <= LONGEST:
        yield paragraph
        return
    for sentence in sentences(paragraph.text):
        for start in range(sentence.start, sentence.end, LONGEST):
            end = min(start + LONGEST, sentence.end)
            yield Passage(paragraph.article, paragraph.start + start, paragraph.start + end)
