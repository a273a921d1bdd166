"""Telling a document's body from its title page, licence, contents, index, references and acknowledgements.

Each is known by what it holds. Headings only say where a section ends, since "References" is also a chapter
of any book on C++. Where a part could be either, it is taught.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from syllabot.text import matter_signs as signs
from syllabot.text.blocks import PROSE, Block, BlockKind, blocks

Span = tuple[int, int]

_EDGE = 8000  # characters at either end where notices stand, or a twentieth of a longer text
_LEAST_BODY = 150  # characters; a text with less left is itself what its reader wants to learn
_LONGEST_NOTICE = 2500
_LONGEST_CLAUSE = 3500  # of a licence, without any of its set phrases
_LONGEST_ENTRY = 160  # of the contents or an index
_MARKER = re.compile(r"[ \t|]*+(?:[-•*] |#+ )?")
_NUMBERING = re.compile(r"^\W*(?:\w+ )?(?:\d+(?:\.\d+)*|[IVXLC]+)\b[.:)]? ")
_PAGE = re.compile(r"[\s.·…|](\d{1,4}|[ivxl]{1,6})[ |]*$")
_LEADER = re.compile(r"[.·…] ?[.·…] ?[.·…] ?[.·…] ?(?:\d{1,4}|[ivxl]{1,6})\b")
_LOCATORS = re.compile(
    r"[^\W\d)]\)?(?:,| ) ?\d{1,3}(?:[–-]\d{1,3}|ff?|n)?(?:, ?\d{1,4}(?:[–-]\d{1,4}|ff?|n)?)*+(?![\w.%])"
)
_SENTENCE_END = re.compile(r"[^\W\dA-Z]{2}[.!?][\"”’)]?(?:\s|$)|[。！？]|[다요]\.")


class _Line(NamedTuple):
    text: str  # without its list marker
    start: int
    end: int


def untaught_spans(text: str) -> tuple[Span, ...]:
    """The parts of `text` that no lesson may use, in order and apart from each other."""
    first, last = _gutenberg_body(text)
    parts = [block._replace(start=block.start + first) for block in blocks(text[first:last])]
    lines = [line for block in parts for line in _lines(block)]
    edge = max(_EDGE, (last - first) // 20)
    at_edges = [block for block in parts if block.start < first + edge or block.end > last - edge]
    contents = list(_contents(lines, parts))
    found = [
        *contents,
        *_index(lines),
        *_references(lines),
        *_reading_lists(lines),
        *_notices(at_edges),
        *_licences(parts),
    ]
    title_page = _title_page(parts, _merged(found), first + edge)
    found += [*title_page, *(span for _, end in title_page for span in _about_the_author(parts, end))]
    found = _with_sections(parts, _merged(found))
    if last - first - sum(end - start for start, end in found) < _LEAST_BODY:
        found = []
    outside = [span for span in ((0, first), (last, len(text))) if text[slice(*span)].strip()]
    return tuple(_merged(found + outside))


def _gutenberg_body(text: str) -> Span:
    start = signs.GUTENBERG_START.search(text, 0, 30_000)
    end = signs.GUTENBERG_END.search(text, max(start.end() if start else 0, len(text) - 60_000))
    return start.end() if start else 0, end.start() if end else len(text)


def _lines(block: Block) -> Iterator[_Line]:
    """A block's lines. Code and formulas are one empty line, which ends any list of entries."""
    if block.kind in (BlockKind.CODE, BlockKind.FORMULA):
        yield _Line("", block.start, block.end)
    elif block.kind is not BlockKind.FIGURE:
        start = block.start
        for line in block.source.split("\n"):
            if not line.startswith("| ---"):
                yield _Line(line[_MARKER.match(line).end() :], start, start + len(line))  # type: ignore[union-attr]
            start += len(line) + 1


def _runs(lines: list[_Line], is_entry: Callable[[str], object], gap: int) -> Iterator[list[_Line]]:
    """The entries that follow each other, with at most `gap` characters of other lines between two."""
    run: list[_Line] = []
    for line in lines:
        if is_entry(line.text):
            if run and line.start - run[-1].end > gap:
                yield run
                run = []
            run.append(line)
    if run:
        yield run


def _share_in_order(values: list[int]) -> float:
    return sum(before <= after for before, after in pairwise(values)) / max(len(values) - 1, 1)


def _title(line: str) -> str:
    """What a heading and its entry in the contents have in common."""
    unnumbered = _NUMBERING.sub("", _PAGE.sub("", line)) or line
    return "".join(filter(str.isalpha, unnumbered.casefold()))


def _contents(lines: list[_Line], parts: list[Block]) -> Iterator[Span]:
    """Lines that lead to rising page numbers, or that the document repeats later as its headings."""
    for run in _runs(lines, lambda line: line[-1:].isalnum() and _LEADER.search(line[-30:]), _LONGEST_ENTRY):
        pages = [int(page) for line in run for page in re.findall(r"[.·…] ?(\d{1,4})\b(?!\.)", line.text)]
        if len(pages) >= 3 and _share_in_order(pages) >= 0.85:
            yield run[0].start, run[-1].end
    short = [line for line in lines if 0 < len(line.text) <= _LONGEST_ENTRY and line.text[-1] not in ",;:"]
    heading_starts = {block.start for block in parts if block.kind is BlockKind.HEADING}
    # A text without markup sets a title apart as a paragraph of its own, before one of prose.
    heading_starts.update(
        block.start
        for block, following in pairwise(parts)
        if block.kind is BlockKind.PARAGRAPH and len(block.source) < 80 and len(following.source) > 200
    )
    titles = {line: _title(line.text) for line in short}
    headed = {title: line.start for line, title in titles.items() if line.start in heading_starts and title}
    # Chapters that share their subheadings repeat each other's too, but have text under them.
    with_text = {
        block.start
        for block, following in pairwise(parts)
        if block.kind is BlockKind.HEADING and following.kind is not BlockKind.HEADING
    }
    listed = [
        line
        for line, title in titles.items()
        if headed.get(title, 0) > line.start and line.start not in with_text
    ]
    for run in _runs(listed, bool, _LONGEST_ENTRY):
        places = [headed[titles[line]] for line in run]
        is_dense = 2 * sum(line.end - line.start + 2 for line in run) > run[-1].end - run[0].start
        if (
            len(set(places)) >= 3
            and is_dense
            and min(places) > run[-1].start
            and _share_in_order(places) >= 0.7
        ):
            yield run[0].start, run[-1].end
    for run in _runs(
        short[:1000], lambda line: _NUMBERING.match(line) and _PAGE.search(line), _LONGEST_ENTRY
    ):
        pages = [int(page[1]) for line in run if (page := _PAGE.search(line.text)) and page[1].isdecimal()]
        is_first = run[0].start < _EDGE and parts[-1].end > 20 * (run[-1].end - run[0].start) + _EDGE
        if (
            len(pages) >= 5
            and is_first
            and _share_in_order(pages) == 1
            and pages[0] < 30
            and not any(line.text.endswith("|") or "=" in line.text for line in run)
        ):
            yield run[0].start, run[-1].end


def _index_terms(line: str) -> list[str]:
    """The terms of a line that holds nothing but terms and their pages."""
    if not line[-1:].isalnum() or not any(map(str.isdigit, line[-40:])):
        return []
    pieces = _LOCATORS.split(line)
    is_dense = len(line) < 70 * (len(pieces) - 1) and not re.search(r"[=+$]|\w{3}\. \w", line)
    return [piece.strip(" ;,").casefold() for piece in pieces[:-1]] if is_dense else []


def _index(lines: list[_Line]) -> Iterator[Span]:
    """Terms in alphabetical order, each with its pages, late in the document."""
    late = [line for line in lines if line.end > lines[-1].end // 2]
    for run in _runs(late, _index_terms, _LONGEST_ENTRY):
        terms = [term for line in run for term in _index_terms(line.text)]
        # A list of facts gives one number for each name.
        with_several = sum(len(re.findall(r"\d(?:, |–|-)\d", line.text)) for line in run)
        initials = [ord(term[0]) for term in terms if term]
        is_sorted = _share_in_order(initials) >= 0.7 or max(initials) > 0x3000  # sorted by sound
        if len(terms) >= 6 and len(set(initials)) >= 3 and is_sorted and 8 * with_several >= len(terms):
            yield run[0].start, run[-1].end


def _is_reference(line: str) -> bool:
    """Whether a line, or a paragraph of several run together, cites works: authors, a year, and where."""
    authors = signs.AUTHORS.match(line[:200])
    if not authors or not (years := len(signs.YEAR.findall(line))) or len(line) > 500 * years:
        return False
    if len(line.split()) < 6 and line.isascii():  # "Paris, France, 1900"
        return False
    published = len(signs.PUBLISHED.findall(line))
    return len(line) < 350 * (published + bool(authors["initials"] or authors["dated"]))


def _references(lines: list[_Line]) -> Iterator[Span]:
    for run in _runs(lines, _is_reference, 300):
        between = lines[
            bisect_left(lines, run[0].start, key=_start) : bisect_right(lines, run[-1].start, key=_start)
        ]
        cited = sum(len(line.text) for line in run)
        is_several = len(run) > 1 or len(signs.YEAR.findall(run[0].text)) > 2 or run[0] is lines[-1]
        if is_several and 2 * cited > sum(len(line.text) for line in between):
            yield run[0].start, run[-1].end


def _reading_lists(lines: list[_Line]) -> Iterator[Span]:
    """Authors in alphabetical order, each with a title and no more."""
    for run in _runs(lines, signs.AUTHOR_AND_TITLE.match, _LONGEST_ENTRY):
        initials = [ord(line.text.lstrip("0123456789. ")[0]) for line in run]
        if len(run) >= 6 and _share_in_order(initials) >= 0.9:
            yield run[0].start, run[-1].end


def _start(part: _Line | Block) -> int:
    return part.start


def _notices(at_edges: list[Block]) -> Iterator[Span]:
    """Paragraphs of copyright, of printing and of thanks."""
    for block in at_edges:
        if block.kind in PROSE and len(block.source) < _LONGEST_NOTICE:
            words = block.source.casefold()
            marks = len({mark[0] for mark in signs.IMPRINT.finditer(words)})
            is_imprint = len(words) < 250 * marks and (marks > 1 or signs.IMPRINT_OPENING.match(words))
            is_thanks = signs.THANKS.search(words[:250]) and signs.THANKED.search(words)
            if is_imprint or is_thanks or signs.FUNDING.match(words):
                yield block.start, block.end


def _licences(parts: list[Block]) -> Iterator[Span]:
    """The text of a licence, wherever it stands: clauses that follow each other closely."""
    clauses = []
    for block in parts:
        if block.kind in PROSE:
            words = block.source.lower()
            found = (phrase for phrase in (*signs.GRANTS, *signs.LICENCE_TERMS) if phrase in words)
            clauses += [_Line(phrase, block.start, block.end) for phrase in found]
    for run in _runs(clauses, bool, _LONGEST_CLAUSE):
        phrases = {clause.text for clause in run}
        if len(phrases) >= 3 and len(phrases.intersection(signs.GRANTS)) >= 2:
            yield run[0].start, run[-1].end


def _is_body(block: Block) -> bool:
    if block.kind in PROSE:
        return any(len(line) > 100 and _SENTENCE_END.search(line) for line in block.source.split("\n"))
    return block.kind not in (BlockKind.HEADING, BlockKind.FIGURE)


def _covering(found: list[Span]) -> Callable[[Block], bool]:
    """A test of whether a block starts inside one of the spans."""
    starts = [start for start, _ in found]
    return lambda block: (
        bool(passed := bisect_right(starts, block.start)) and block.start < found[passed - 1][1]
    )


def _title_page(parts: list[Block], found: list[Span], edge: int) -> list[Span]:
    """The short lines that a book opens with, up to the last of them that only a book has."""
    is_found = _covering(found)
    opening: list[Block] = []
    for block in parts:
        if not is_found(block) and (_is_body(block) or block.kind is BlockKind.LIST or block.start > edge):
            break
        opening.append(block)
    ends = [block.end for block in opening if is_found(block)]
    lines = [block for block in opening if block.kind is BlockKind.PARAGRAPH and not is_found(block)]
    ends += [block.end for block in lines[:12] if signs.TITLE_PAGE.search(block.source.casefold())]
    ends += _bylines(opening[:8])
    # A note may open with short lines too, but they are many, or are sentences.
    before = [block for block in lines if ends and block.start < max(ends)]
    is_note = (
        len(before) > 40
        or sum(len(block.source) for block in before if _SENTENCE_END.search(block.source)) > 400
    )
    return [(parts[0].start, max(ends))] if ends and not is_note else []


def _is_names(line: str) -> bool:
    return len(line) < 300 and bool(signs.NAMES.fullmatch(line))


def _bylines(opening: list[Block]) -> Iterator[int]:
    """The ends of the lines that say where a paper's authors work, under their names."""
    is_under_names = False
    for line in (line for block in opening if block.kind is BlockKind.PARAGRAPH for line in _lines(block)):
        if is_under_names and signs.AFFILIATION.search(line.text) and not _SENTENCE_END.search(line.text):
            yield line.end
        else:
            is_under_names = _is_names(line.text)


def _about_the_author(parts: list[Block], title_page_end: int) -> Iterator[Span]:
    """A closing paragraph on someone whom the title page names, and the rest of the book does not."""
    front = [
        block for block in parts[:12] if block.kind is BlockKind.PARAGRAPH and block.end <= title_page_end
    ]
    lines = (re.sub("^(?:[Bb]y|von|par|por) ", "", line.text) for block in front for line in _lines(block))
    for name in filter(_is_names, islice(lines, 12)):
        about = [
            block for block in parts if block.start > title_page_end and name.split()[-1] in block.source
        ]
        if len(about) == 1 and about[0] in parts[-3:] and about[0].source.startswith(name):
            yield about[0].start, about[0].end


def _with_sections(parts: list[Block], found: list[Span]) -> list[Span]:
    """The spans, grown to take in a section that is mostly found, and the short lines between two finds."""
    is_found = _covering(found)
    grown = list(found)
    numbers = accumulate(block.kind is BlockKind.HEADING for block in parts)
    for _, members in groupby(zip(numbers, parts, strict=True), lambda pair: pair[0]):
        section = [block for _, block in members]
        inside = sum(
            len(block.source) for block in section if is_found(block) and block.kind is not BlockKind.HEADING
        )
        if not inside:
            continue
        rest = [block for block in section if not is_found(block) and block.kind is not BlockKind.HEADING]
        left = sum(len(block.source) for block in rest)
        opens_with_it = not rest or all(map(is_found, section[1:2]))
        if (not any(map(_is_body, rest)) and left < inside + 100) or (
            opens_with_it and 3 * left < inside and _ends_with(section, is_found)
        ):
            grown.append((section[0].start, section[-1].end))
        elif section[0].kind is not BlockKind.HEADING or not opens_with_it:
            grown += _with_labels(section, is_found)
    return _merged(grown)


def _ends_with(section: list[Block], is_found: Callable[[Block], bool]) -> bool:
    return is_found(section[-1]) or not _is_body(section[-1])


def _with_labels(section: list[Block], is_found: Callable[[Block], bool]) -> Iterator[Span]:
    """A few words just before a find are its heading, in a text that marks none."""
    for block, following in pairwise(section):
        is_label = block.kind is BlockKind.PARAGRAPH and len(block.source) < 30 and block.source[-1].isalpha()
        if is_label and is_found(following):
            yield block.start, following.start


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 2:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
