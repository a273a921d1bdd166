"""A book's own chapters, found from its headings with no model."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from syllabot.agent.courses.outline import LONGEST_TITLE, MOST_CONCEPTS
from syllabot.domain.articles import Article
from syllabot.domain.courses import CHAPTER_IDS, Chapter, Course, Level, names_something
from syllabot.text.blocks import Block, BlockKind, blocks, inlines, prose
from syllabot.text.chunks import Chunk, cut
from syllabot.text.shortening import shortened

_LONGEST_CHAPTER_FILE = 40  # chunks. Among several documents, a longer one is a book in itself.
_NUMBER = r"(?:\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))"
_PART = re.compile(rf"(?i:part|book|volume) {_NUMBER}\b|제? ?\d+ ?[부편]\b")
_NUMBERING = re.compile(
    rf"(?:(?i:chapter|lesson|lecture) {_NUMBER}\b|제? ?\d+ ?장\b|\d{{1,3}}(?:\.\d+)*(?=[.:)]? )|[IVX]+(?=\. ))"
    r"[\s.:)–—-]+"
)
_LONGEST_CLOSING = 3  # chunks. A paper's long discussion is a chapter.
_LONGEST_PREAMBLE = 400  # characters of prose
_FEWEST_TO_JOIN = 3  # sections, so that two chapters remain
_CLOSING = re.compile(
    r"(?:(?:summary|discussion|conclusions?|recap|review|key (?:points|takeaways)|exercises?|questions|problems"
    r"|practice|further reading|요약|정리|결론|연습 ?문제)(?:,? and |, | & | 및 | |$))+",
    re.IGNORECASE,
)


class _Section(NamedTuple):
    title: str
    chunks: list[Chunk]


def book_chapters(articles: Sequence[Article], level: Level = Level.BEGINNER) -> tuple[Chapter, ...]:
    """The chapters of a book, or of documents that are read in turn. Empty if nothing marks any."""
    return chapters_in(distinct_chunks(articles), level)


def distinct_chunks(articles: Iterable[Article]) -> list[Chunk]:
    """All that may be taught of the articles, in order. Text that is repeated counts where it first stands."""
    first: dict[str, Chunk] = {}
    for article in articles:
        for chunk in cut(article):
            first.setdefault(chunk.id, chunk)
    return list(first.values())


def chapters_in(chunks: Sequence[Chunk], level: Level = Level.BEGINNER) -> tuple[Chapter, ...]:
    """As `book_chapters`, for articles that have been cut."""
    documents = [list(own) for _, own in groupby(chunks, lambda chunk: chunk.article.id)]
    if 2 * len({own[0].article.title for own in documents}) <= len(documents):
        return ()  # pieces of one text, all under its name
    sections: list[_Section] = []
    for own in documents:
        is_book = len(documents) == 1 or len(own) > _LONGEST_CHAPTER_FILE
        sections += (_with_closings(_with_preamble(_by_headings(own))) if is_book else []) or [
            _Section(own[0].article.title, own)
        ]
    if len(sections) == 1:
        return ()
    titles = _unnumbered([_plain(section.title) for section in sections])
    chapters = (_chapter(title, own, level) for title, (_, own) in zip(titles, sections, strict=True))
    return Course(chapters=tuple(chapters)).chapters


def _by_headings(chunks: Sequence[Chunk]) -> list[_Section]:
    """One document, divided at its shallowest headings that are neither its title nor those of its parts."""
    headings = _headings(chunks[0].article)
    parts: list[_Section] = []
    for level in sorted({heading.level for heading in headings}):
        divided = _under([heading for heading in headings if heading.level <= level], chunks)
        titles = [heading.content for heading, _ in divided if heading and heading.level == level]
        if len(titles) > 1:
            sections = [_Section(h.content if h else own[0].article.title, own) for h, own in divided]
            if 2 * sum(bool(_PART.match(title)) for title in titles) < len(titles):
                return sections
            parts = sections
    return parts


def _with_preamble(sections: Sequence[_Section]) -> Sequence[_Section]:
    """A few words under the document's own title only lead to its first chapter, and so begin it."""
    if len(sections) < _FEWEST_TO_JOIN:
        return sections
    preamble, first, *rest = sections
    length = sum(len(prose(chunk.passage.text)) for chunk in preamble.chunks)
    if preamble.title != preamble.chunks[0].article.title or length > _LONGEST_PREAMBLE:
        return sections
    return [_Section(first.title, preamble.chunks + first.chunks), *rest]


def _with_closings(sections: Sequence[_Section]) -> list[_Section]:
    """A short "Summary" or "Exercises" names no subject, so it ends the chapter before it."""
    chapters: list[_Section] = []
    for section in sections:
        title = _NUMBERING.sub("", _plain(section.title), count=1)
        if chapters and len(section.chunks) <= _LONGEST_CLOSING and _CLOSING.fullmatch(title):
            chapters[-1] = _Section(chapters[-1].title, chapters[-1].chunks + section.chunks)
        else:
            chapters.append(section)
    return chapters


def _headings(article: Article) -> list[Block]:
    found = [b for b in blocks(article.text) if b.kind is BlockKind.HEADING and names_something(b.content)]
    if article.untaught is not None:
        return found
    # In a document that 0.1.0 stored, code may have no fences. Its comments are known by the line that follows.
    return [heading for heading in found if article.text.startswith("\n\n", heading.end)]


def _under(headings: Sequence[Block], chunks: Sequence[Chunk]) -> list[tuple[Block | None, list[Chunk]]]:
    """Group chunks by the heading before their middle, since one may open with a scrap of the text before."""
    starts = [heading.start for heading in headings]

    def passed(chunk: Chunk) -> int:
        return bisect_right(starts, (chunk.passage.start + chunk.passage.end) // 2)

    return [(headings[count - 1] if count else None, list(own)) for count, own in groupby(chunks, passed)]


def _chapter(title: str, chunks: Sequence[Chunk], level: Level) -> Chapter:
    book = chunks[0].article
    return Chapter(
        title=title,
        # A topic's lessons are stored by this id, and two of its books may each have a chapter "Classes".
        id=zlib.crc32(f"{book.title}\n{title}".encode()) % CHAPTER_IDS,
        concepts=tuple(_main_headings(chunks)[:MOST_CONCEPTS]),
        level=level,
        material=tuple(chunk.id for chunk in chunks),
        private=book.private,
    )


def _main_headings(chunks: Sequence[Chunk]) -> list[str]:
    """The shallowest headings inside a chapter."""
    inside = [
        h
        for chunk in chunks
        for h in chunk.headings
        if not all(h in c.headings for c in (chunks[0], chunks[-1]))
    ]
    top = min((heading.level for heading in inside), default=0)
    return _unnumbered(
        [*dict.fromkeys(_plain(heading.content) for heading in inside if heading.level == top)]
    )


def _plain(heading: str) -> str:
    return shortened("".join(part.content for part in inlines(heading)), LONGEST_TITLE)


def _unnumbered(titles: list[str]) -> list[str]:
    """The roadmap numbers chapters itself. A number stays unless most titles have one, as in "12 Angry Men"."""
    numbers = [_NUMBERING.match(title) for title in titles]
    if 2 * sum(map(bool, numbers)) <= len(titles):
        return titles
    return [
        (title[number.end() :] if number else title) or title
        for title, number in zip(titles, numbers, strict=True)
    ]
