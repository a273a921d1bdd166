"""Turns the text of sources and writers into spans."""

import re
from collections.abc import Iterable
from dataclasses import replace

from more_itertools import last

from syllabot.bot.language import _
from syllabot.bot.replies import Span, Style, code_block, italic, lines, link
from syllabot.bot.rich_text.tables import aligned, records
from syllabot.domain.lessons import Example, Figure
from syllabot.text.blocks import Block, BlockKind, blocks, inlines
from syllabot.text.formulas import readable
from syllabot.text.showing import language_name, shown_blocks, shown_inlines

_BEGUN = re.compile(r"(?<!\\)\$(?:\$|(?=[^\s\d]|\S[^$\n]{0,40}[\\^_]|\Z))|`+[^`]*\Z")


def rich(text: str, style: Style = Style.PLAIN) -> list[Span]:
    """Spans for a claim, question, option, answer, title or quotation. Its prose is set in `style`."""
    return [replace(span, is_outside=True) for span in _spans(text, style) if span.text]


def filled(template: str, text: str, style: Style = Style.PLAIN) -> list[Span]:
    """One of the bot's own phrases, such as "The answer: {answer}", with the text in its one blank."""
    before, after = re.split(r"\{\w+\}", template)
    return [Span(before, style), *rich(text, style), Span(after, style)]


def draft_spans(text: str) -> list[Span]:
    """Spans for text that is still being written, less a formula or code that has only begun."""
    text = re.sub(r"\n`{1,2}\Z", "", text)
    block = last(blocks(text), None)
    if block and block.kind in (BlockKind.PARAGRAPH, BlockKind.LIST):
        tail = last(inlines(block.source))
        if tail.kind is BlockKind.PARAGRAPH and (begun := _BEGUN.search(block.source, tail.start)):
            text = text[: block.start + begun.start()]
    return without_pictures(rich(text))


def without_pictures(spans: Iterable[Span]) -> list[Span]:
    """The spans for a list or a draft, where a picture would be in the way."""
    return [replace(span, tex="", picture=b"") for span in spans]


def plain(text: str) -> str:
    """The text on one line and without markup, for a button, a toast, a link or a list."""
    return " ".join("".join(span.text for span in _spans(text, Style.PLAIN)).split())


def example_spans(example: Example) -> list[Span]:
    """An example's words, its code, and what the code printed."""
    output = example.output.strip("\n")
    return lines(
        rich(example.text),
        _code(example.code, example.language),
        lines(italic(_("Output")), code_block(output)) if output.strip() else None,
    )


def figure_spans(figure: Figure | None) -> list[Span]:
    """A figure's caption, which brings the picture into the reply. Without a picture it links to the source's."""
    if figure is None:
        return []
    caption = _caption(figure.caption)
    if figure.picture:
        return [Span(caption, Style.ITALIC, picture=figure.picture.data, is_outside=True)]
    return [replace(link(caption, figure.address), style=Style.ITALIC, is_outside=True)]


def _spans(text: str, style: Style) -> list[Span]:
    spans: list[Span] = []
    for block in shown_blocks(text):
        if shown := _block(block, style):
            if spans:
                spans.append(_gap(spans[-1], shown[0]))
            spans += shown
    return spans


def _block(block: Block, style: Style) -> list[Span]:
    match block.kind:
        case BlockKind.CODE:
            return _code(block.content, block.language)
        case BlockKind.FORMULA:
            return [_formula(block.content, style, displayed=True)]
        case BlockKind.TABLE:
            table = aligned([[plain(cell) for cell in row] for row in block.rows])
            return [code_block(table)] if table else records(block.rows, _inline)
        case BlockKind.FIGURE:
            return [Span(_caption(block.content), style)]
        case BlockKind.HEADING:
            return _inline(block.content, Style.BOLD if style is Style.PLAIN else style)
        case BlockKind.PARAGRAPH if style is Style.QUOTE:
            return _inline(re.sub(r"\s*\n\s*", " ", block.source), style)  # the breaks of a page's layout
    return _inline(block.source, style)


def _inline(text: str, style: Style) -> list[Span]:
    spans = []
    for kind, content in shown_inlines(text):
        if kind is BlockKind.CODE:
            spans.append(Span(content, Style.QUOTED_CODE if style is Style.QUOTE else Style.CODE))
        elif kind is BlockKind.FORMULA:
            spans.append(_formula(content, style, displayed=False))
        elif content:
            spans.append(Span(content, style))
    return spans


def _formula(tex: str, style: Style, *, displayed: bool) -> Span:
    formula = readable(tex)
    text = formula.text if displayed else formula.line
    return Span(text, style, tex=tex if formula.is_long else "")


def _code(code: str, language: str) -> list[Span]:
    return [code_block(code.strip("\n"), language_name(language))] if code.strip() else []


def _caption(caption: str) -> str:
    return _("Figure: {caption}").format(caption=plain(caption)) if caption.strip() else _("Figure")


def _gap(before: Span, after: Span) -> Span:
    if Style.CODE_BLOCK in (before.style, after.style):
        return Span("\n")  # a platform draws its own margin around code
    return Span("\n\n", Style.QUOTE if before.is_quoted and after.is_quoted else Style.PLAIN)
