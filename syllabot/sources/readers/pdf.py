"""The text of a PDF, page by page, with its bookmarks as headings."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2.raw import FPDF_ERR_PASSWORD

from syllabot.domain.faults import Fault, Unusable
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.reading import Entry, Format, Heading, Reading
from syllabot.sources.readers.plain import one_line, title_line

_LEAST_PER_PAGE = 25  # characters on average; a scan may carry a stamp or page numbers
_FULL_LINE = 0.8  # of the usual line's length; a shorter line ends its paragraph
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_NOT_A_TITLE = re.compile(r"untitled|^microsoft |\.(docx?|dvi|tex|pdf|indd)$", re.IGNORECASE)


def read_pdf(data: bytes, url: str, name: str, progress: Callable[[int, int], None]) -> Reading:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = _page_lines(document, progress)
            bookmarks = [
                (mark.level + 1, title_line(mark.get_title()), target.get_index())
                for mark in document.get_toc(max_depth=3)
                if (target := mark.get_dest())
            ]
            title = title_line(document.get_metadata_value("Title"))
    except pdfium.PdfiumError as error:
        raise Unusable(Fault.LOCKED if error.err_code == FPDF_ERR_PASSWORD else Fault.DAMAGED) from None
    text, starts = _join(_without_running_heads(pages))
    if len(text) < _LEAST_PER_PAGE * len(pages):
        raise Unusable(Fault.SCAN)
    ends = [*starts[1:], len(text)]
    headings = [
        Heading(title=label, level=level, start=max(text.find(label, starts[page], ends[page]), starts[page]))
        for level, label, page in bookmarks
        if label and page is not None and page < len(starts)
    ]
    entry = Entry(
        title=name if not title or _NOT_A_TITLE.search(title) else title,
        url=url,
        text=text,
        page_starts=tuple(starts),
        headings=tuple(sorted(headings, key=lambda heading: heading.start)),
    )
    return Reading(format=Format.PDF, title=entry.title, entries=(entry,))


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

    def shape(line: str) -> str:
        return re.sub(r"^\d+\b|\b\d+$|(?<=age )\d+", "#", line)

    edges = Counter(edge for lines in pages for edge in {shape(line) for line in lines[:1] + lines[-1:]})
    often = max(3, len(pages) // 4)
    running = {edge for edge, count in edges.items() if count >= often and len(edge) < 100}
    return [
        [line for at, line in enumerate(lines) if 0 < at < len(lines) - 1 or shape(line) not in running]
        for lines in pages
    ]


def _join(pages: list[list[str]]) -> tuple[str, list[int]]:
    """Undo the line wrapping, across pages too, and note where each page starts."""
    pieces: list[str] = []
    starts, offset = [], 0
    for lines in pages:
        starts.append(offset)
        usual = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            wrapped = len(line) >= _FULL_LINE * usual or following[:1].islower()
            pieces.append(line + (" " if wrapped else "\n\n"))
            offset += len(pieces[-1])
    return "".join(pieces).rstrip(), starts
