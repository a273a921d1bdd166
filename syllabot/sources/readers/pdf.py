"""The text of a PDF, page by page, with its bookmarks as headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2.raw import FPDF_ERR_PASSWORD

from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Entry, Format, ParsedSource
from syllabot.sources.readers.plain import heading, one_line, title_line

_LEAST_PER_PAGE = 25  # characters on average; a scan may carry a stamp or page numbers
_FULL_LINE = 0.8  # of the usual line's length; a shorter line ends its paragraph
_LONGEST_RUNNING_HEAD = 100
_CONTENTS_LINE = re.compile(r"(\. ?){5}\d+$")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_NOT_A_TITLE = re.compile(r"untitled|^microsoft |\.(docx?|dvi|tex|pdf|indd)$", re.IGNORECASE)


class _Bookmark(NamedTuple):
    level: int
    title: str


def read_pdf(data: bytes, url: str, name: str, progress: Callable[[int, int], None]) -> ParsedSource:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = _page_lines(document, progress)
            bookmarks: defaultdict[int, list[_Bookmark]] = defaultdict(list)
            for mark in document.get_toc(max_depth=3):
                if (target := mark.get_dest()) and (label := title_line(mark.get_title())):
                    bookmarks[target.get_index()].append(_Bookmark(mark.level + 1, label))
            title = title_line(document.get_metadata_value("Title"))
    except pdfium.PdfiumError as error:
        raise Unusable(Fault.LOCKED if error.err_code == FPDF_ERR_PASSWORD else Fault.DAMAGED) from None
    pages = _without_running_heads(pages)
    if sum(len(line) for lines in pages for line in lines) < _LEAST_PER_PAGE * max(len(pages), 1):
        raise Unusable(Fault.SCAN)
    texts = [_page_text(lines, bookmarks[number]) for number, lines in enumerate(pages)]
    entry = Entry(
        title=name if not title or _NOT_A_TITLE.search(title) else title,
        url=url,
        text="".join(texts).rstrip(),
        page_starts=tuple(accumulate(map(len, texts[:-1]), initial=0)),
    )
    return ParsedSource(format=Format.PDF, title=entry.title, entries=(entry,))


def _page_lines(document: pdfium.PdfDocument, progress: Callable[[int, int], None]) -> list[list[str]]:
    pages, size = [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as content:
            text = content.get_text_range()
        size += len(text)
        if size > FILE_BYTES:
            raise Unusable(Fault.TOO_LARGE)
        pages.append([line for raw in text.translate(_LIGATURES).splitlines() if (line := one_line(raw))])
        progress(number + 1, len(document))
    return pages


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers and the headers and footers that recur, which would land in mid-sentence."""

    def traits(page: int, edge: int) -> set[tuple[int, str | int]]:
        """An edge line's wording, and how far any number at its ends is from the page's place."""
        line = pages[page][edge] if pages[page] else ""
        numbers = re.findall(r"^\d{1,4}\b|\b\d{1,4}$|(?<=age )\d{1,4}", line)
        found: list[str | int] = [line, *(int(number) - page for number in numbers)]
        return {(edge, trait) for trait in found if len(line) < _LONGEST_RUNNING_HEAD}

    counts = Counter(trait for page in range(len(pages)) for edge in (0, -1) for trait in traits(page, edge))

    def runs(page: int, edge: int) -> bool:
        return any(counts[trait] >= max(3, len(pages) // 4) for trait in traits(page, edge))

    return [lines[runs(page, 0) : len(lines) - runs(page, -1)] for page, lines in enumerate(pages)]


def _page_text(lines: list[str], bookmarks: list[_Bookmark]) -> str:
    """Undo the line wrapping. A full last line runs on into the next page."""
    usual = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    unplaced = {_letters(mark.title): mark for mark in bookmarks}
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if mark := unplaced.pop(_letters(line), None) if unplaced else None:
            pieces.append(f"\n\n{heading(mark.level, line)}\n\n")
        elif not _CONTENTS_LINE.search(line):
            full = len(line) >= _FULL_LINE * usual and not following.startswith("•")
            wrapped = full or following[:1].islower()
            pieces.append(line + (" " if wrapped else "\n\n"))
    # A bookmark worded unlike any line still says that its section starts on this page.
    text = "".join([*(f"\n\n{heading(*mark)}\n\n" for mark in unplaced.values()), *pieces])
    return re.sub(r" ?\n{2,}", "\n\n", text)


def _letters(title: str) -> str:
    """A page numbers its headings where a bookmark may not."""
    return re.sub(r"[\W\d]+", "", title.casefold())
