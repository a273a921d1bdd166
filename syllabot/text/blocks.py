"""The structure of a text: its blocks, and the code and formulas inside a paragraph.

Readers and writers all produce the same small part of Markdown, with a blank line between blocks:

- `# Heading`, to six levels.
- A list, whose items start with `- ` or `1. `, and are indented where they nest.
- Code between fences, which start at the margin and name the language. Inside a line, `code`.
- TeX between `$$` and `$$`. Inside a line, `$TeX$`. A dollar sign that could be taken for that is `\\$`.
- A table, each of whose rows starts and ends with `|`. A bar inside a cell is `\\|`.
- A figure, as `![caption](address)` by itself.

Nothing else is markup. There is no emphasis, link or other escape, so `2*3*4` and `x_1` are as they stand.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST = "list"
    CODE = "code"
    FORMULA = "formula"
    TABLE = "table"
    FIGURE = "figure"


PROSE = (BlockKind.PARAGRAPH, BlockKind.LIST)
# These are never split into sentences, tidied or rewrapped.
VERBATIM = frozenset({BlockKind.CODE, BlockKind.FORMULA, BlockKind.TABLE, BlockKind.FIGURE})

_ITEM = r"(?:(?<![ \t])[ \t]++)?(?:-|\d{1,9}\.) "  # a long indent is scanned once, and not from each space
_ROW = r"\|[^\n]*\|[ \t\r]*(?=\n|\Z)"
_OPENS = rf"`{{3,}}[^`\n]*(?:\n|\Z)|\$\$|\#{{1,6}}[ ]\S|{_ROW}|!\["
_LINE_END = r"(?=[ \t\r]*(?:\n|\Z))"
_MORE_LINES = rf"(?:\n(?!{_OPENS})[^\S\n]*+\S[^\n]*+)*+"
_BLOCK = re.compile(
    rf"(?P<code>(?P<fence>`{{3,}}+)[^`\n]*+"
    rf"(?:\n(?![ \t]*+(?P=fence)`*+{_LINE_END})[^\n]*+)*+(?:\n[ \t]*+`++)?)(?![^\n\r \t])"
    rf"|(?P<formula>\$\$(?:\\[^\n]|\\|[^$\\\n]|\$(?!\$)|\n(?![^\S\n]*\n))++\$\${_LINE_END})"
    r"|(?P<heading>\#{1,6}[ ]\S[^\n]{0,250}+(?![^\n]))"
    rf"|(?P<table>{_ROW}(?:\n{_ROW})++)"
    rf"|(?P<figure>!\[[^\n]*\]\([^\s()]*+\){_LINE_END})"
    rf"|(?P<list>{_ITEM}[^\n]*+{_MORE_LINES})"
    rf"|(?P<paragraph>\S[^\n]*+{_MORE_LINES})"
)
# As Pandoc has it, so that "from $5 to $10" holds no formula.
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>[^\n]{1,500}?)(?<!`)(?P=ticks)(?!`)"
    r"|\$\$(?P<display>(?:\\.|[^$\\]){1,2000}+)\$\$"
    r"|\$(?![\s$])(?P<formula>(?:\\.|[^$\\\n`]){1,1000}+)(?<!\s)\$(?!\d)"
    r"|\\\$"
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE_CELL = re.compile(r":?-{3,}:?")


class Block(NamedTuple):
    """One block. `source` is its text with the markup, found at `start`."""

    kind: BlockKind
    source: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def content(self) -> str:
        """A heading's words, the code, the TeX or a figure's caption. Other blocks are as they stand."""
        match self.kind:
            case BlockKind.HEADING:
                return self.source.lstrip("#").strip()
            case BlockKind.CODE:
                opening, *lines = re.split(r"\r?\n", self.source)
                is_closed = lines and lines[-1].lstrip().startswith(opening[: opening.count("`")])
                return "\n".join(lines[:-1] if is_closed else lines)
            case BlockKind.FORMULA:
                return self.source[2:-2].strip()
            case BlockKind.FIGURE:
                return self.source[2:].rpartition("](")[0]
        return self.source

    @property
    def level(self) -> int:
        """Of a heading."""
        return len(self.source) - len(self.source.lstrip("#"))

    @property
    def language(self) -> str:
        """Of code."""
        return self.source.partition("\n")[0].lstrip("`").strip()

    @property
    def address(self) -> str:
        """Of a figure."""
        return self.source[:-1].rpartition("](")[2]

    @property
    def rows(self) -> list[list[str]]:
        """The cells of a table, the header's first."""
        rows = (
            [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(line.strip()[1:-1])]
            for line in self.source.split("\n")
        )
        return [row for n, row in enumerate(rows) if n != 1 or not all(map(_RULE_CELL.fullmatch, row))]


class Inline(NamedTuple):
    """A stretch of a paragraph: prose (`PARAGRAPH`), `CODE` or a `FORMULA`. `content` has no markup."""

    kind: BlockKind
    content: str
    start: int
    end: int


def blocks(text: str) -> Iterator[Block]:
    for found in _BLOCK.finditer(text):
        kind = BlockKind(found.lastgroup or "")
        yield Block(kind, found[0].rstrip(), found.start())


def inlines(text: str) -> Iterator[Inline]:
    """A paragraph, list, heading or cell, cut where its code and formulas are."""
    done = 0
    for found in _INLINE.finditer(text):
        if found[0] == "\\$":
            continue
        if found.start() > done:
            yield _prose(text, done, found.start())
        if code := found["code"]:
            is_padded = len(found["ticks"]) > 1 and code[0] == code[-1] == " " and code.strip()
            yield Inline(BlockKind.CODE, code[1:-1] if is_padded else code, *found.span())
        else:
            yield Inline(BlockKind.FORMULA, (found["formula"] or found["display"]).strip(), *found.span())
        done = found.end()
    if done < len(text):
        yield _prose(text, done, len(text))


def prose(text: str) -> str:
    """The words of a text, without its code, formulas, tables and figures."""
    parts = (part for block in blocks(text) if block.kind not in VERBATIM for part in inlines(block.content))
    return " ".join(part.content.strip() for part in parts if part.kind is BlockKind.PARAGRAPH)


def unwrapped(text: str) -> str:
    """`text` without its markup, if all of it is one listing, one piece of code or one formula."""
    found = list(blocks(text))
    if len(found) == 1 and found[0].kind in (BlockKind.CODE, BlockKind.FORMULA):
        return found[0].content
    parts = list(inlines(text.strip()))
    return parts[0].content if len(parts) == 1 else text.strip()


def rewrite_prose(text: str, change: Callable[[str], str]) -> str:
    """`text` with `change` applied to each stretch of prose, and a blank line between its blocks."""

    def changed(block: Block) -> str:
        if block.kind in VERBATIM:
            return block.source
        parts = ((part.kind, block.source[part.start : part.end]) for part in inlines(block.source))
        return "".join(change(part) if kind is BlockKind.PARAGRAPH else part for kind, part in parts).strip()

    return "\n\n".join(filter(None, map(changed, blocks(text))))


def _prose(text: str, start: int, end: int) -> Inline:
    return Inline(BlockKind.PARAGRAPH, text[start:end].replace("\\$", "$"), start, end)


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(code) + 1)
    body = code.strip("\n").rstrip()
    return f"{fence}{language}\n{body}\n{fence}"


def inline_code(code: str) -> str:
    ticks = "`" * (_longest_ticks(code) + 1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"


def formula_block(tex: str) -> str:
    lines = "\n".join(line.rstrip() for line in tex.strip().split("\n") if line.strip())
    return f"$$\n{lines}\n$$"


def table_block(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is its header. Short rows are filled with empty cells."""
    width = max(map(len, rows))
    header, *body = ([*row, *[""] * (width - len(row))] for row in rows)
    return "\n".join(map(_table_row, [header, ["---"] * width, *body]))


def figure_block(caption: str, address: str) -> str:
    safe_address = address.translate({ord(" "): "%20", ord("("): "%28", ord(")"): "%29"})
    return f"![{' '.join(caption.split())}]({''.join(safe_address.split())})"


def _table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)
