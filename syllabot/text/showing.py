"""What chat, the console and the exports share in showing the Markdown of `blocks.py`."""

import html
import re
from collections.abc import Iterator

from syllabot.text.blocks import Block, BlockKind, Inline, blocks, inlines
from syllabot.text.formulas import readable

# A source may write "rust,ignore" or "{.python .input}", and platforms take only a plain name.
_LANGUAGE = re.compile(r"[A-Za-z][A-Za-z0-9+#-]{0,19}")
# Writers sometimes put a formula in TeX's own brackets. With no sign of TeX inside, they may be part of a pattern.
_BRACKETED = re.compile(r"\\\(([^\n]{1,500}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)
_SIGN_OF_TEX = re.compile(r"\\[a-zA-Z]{2}|\w[\^_][\w{]|\w ?= ?\w")
_BULLET = re.compile(r"(?<![^\n])-(?= )")
_NEW_LINE = re.compile(r"\n( *)")
_WORD = re.compile(r"[ (](?!sin|cos|tan|log|ln|exp|mod)[^\W\d_]{2,} ")


def shown_blocks(text: str) -> list[Block]:
    """The text's blocks. A heading with nothing beneath it is words, as the option "# comment" is."""
    found = list(blocks(text))
    if len(found) == 1 and found[0].kind is BlockKind.HEADING:
        return [found[0]._replace(kind=BlockKind.PARAGRAPH)]
    return found


def shown_inlines(text: str) -> Iterator[tuple[BlockKind, str]]:
    """The prose, code and formulas of a paragraph or cell, each without its markup."""
    if text and not any(mark in text for mark in "`$\\"):  # most text, which is spared two slow searches
        yield BlockKind.PARAGRAPH, text
        return
    for part in inlines(text):
        if part.kind is BlockKind.PARAGRAPH:
            yield from _prose_and_formulas(part.content)
        elif part.kind is BlockKind.FORMULA and _only_has_dollars(part, text):
            yield BlockKind.PARAGRAPH, text[part.start : part.end]
        else:
            yield part.kind, part.content


def language_name(label: str) -> str:
    name = _LANGUAGE.search(label)
    return name[0].lower() if name else ""


class Html:
    """Writes text as HTML in which nothing of the text itself is markup. Formulas are readable text."""

    def escaped(self, text: str) -> str:
        return html.escape(text)

    def formula(self, tex: str, *, displayed: bool) -> str:
        return self._lines(readable(tex).text if displayed else readable(tex).line)

    def of(self, text: str) -> str:
        """A single paragraph comes without a tag around it, so that it can stand in a line."""
        found = shown_blocks(text)
        if len(found) == 1 and found[0].kind is BlockKind.PARAGRAPH:
            return self._inline(found[0].source)
        return "".join(map(self._block, found))

    def code(self, code: str, language: str = "") -> str:
        name = language_name(language)
        label = f' class="language-{name}"' if name else ""
        return f"<pre><code{label}>{self.escaped(code)}</code></pre>"

    def _block(self, block: Block) -> str:
        match block.kind:
            case BlockKind.CODE:
                return self.code(block.content, block.language)
            case BlockKind.FORMULA:
                return f"<div>{self.formula(block.content, displayed=True)}</div>"
            case BlockKind.TABLE:
                header, *body = block.rows
                rows = [self._row(header, "th"), *(self._row(row, "td") for row in body)]
                return f"<table>{''.join(rows)}</table>"
            case BlockKind.HEADING:
                return f"<div><b>{self._inline(block.content)}</b></div>"
            case BlockKind.LIST:  # a hyphen before a sum would read as a minus sign
                return f"<div>{self._inline(_BULLET.sub('•', block.content))}</div>"
        return f"<div>{self._inline(block.content)}</div>"

    def _row(self, cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{self._inline(cell)}</{tag}>" for cell in cells) + "</tr>"

    def _inline(self, text: str) -> str:
        written = ""
        for kind, content in shown_inlines(text):
            if kind is BlockKind.PARAGRAPH:
                written += self._lines(content)
            elif kind is BlockKind.CODE:
                written += f"<code>{self.escaped(content)}</code>"
            else:
                written += self.formula(content, displayed=False)
        return written

    def _lines(self, text: str) -> str:
        return _NEW_LINE.sub(lambda indent: "<br>" + "&nbsp;" * len(indent[1]), self.escaped(text))


def _only_has_dollars(formula: Inline, text: str) -> bool:
    """Whether it is what stands between two variables or prices, as in $HOME/$USER and "5$ or 6$"."""
    inside = formula.content
    runs_on = inside.endswith(tuple(":.,=+-")) and text[formula.end : formula.end + 1].isalpha()
    opens_at_a_price = inside[:1].isdigit() or text[formula.start - 1 : formula.start].isdigit()
    is_words = _WORD.search(inside) and not re.search(r"[\\^_=+<>]", inside)
    return runs_on or inside.endswith("/") or bool(opens_at_a_price and is_words)


def _prose_and_formulas(text: str) -> Iterator[tuple[BlockKind, str]]:
    done = 0
    for found in _BRACKETED.finditer(text):
        if _SIGN_OF_TEX.search(tex := found[1] or found[2]):
            yield BlockKind.PARAGRAPH, text[done : found.start()]
            yield BlockKind.FORMULA, tex.strip()
            done = found.end()
    yield BlockKind.PARAGRAPH, text[done:]
