"""Telling a page's own text from the menus, teasers and comments around it."""

import re
from copy import deepcopy

import trafilatura
from lxml.html import HtmlElement

from syllabot.sources.readers.html.convert import PageBlock, PictureAddress, pieces
from syllabot.sources.readers.html.documentation import documentation
from syllabot.sources.readers.html.elements import is_unseen
from syllabot.sources.readers.html.inline import markdown
from syllabot.sources.readers.html.styles import apply_styles
from syllabot.sources.readers.plain import one_line
from syllabot.text.blocks import PROSE, BlockKind, inlines

_ASIDES = frozenset({"nav", "aside", "footer", "form"})
_ASIDE_NAMES = re.compile(
    r"related|comments?\b|sidebar|share|social|promo|advert|newsletter|author|widget", re.I
)
_EXPLAINS = re.compile(
    r"(?i)\b(?:fig(?:ure|ura)?s?\b\.? ?\d|diagram|chart\b|graph\b|plot\b|schema|abb(?:ildung|\.))|그림|도표|[図图圖]"
    r"|^!\[.{20,}\]\(\S*\.(?:svg|png|gif)\b"  # a described drawing
)
_MANY_SPACES = re.compile(r"\s{20,}")
# A piece's number is written into the page as one rare character after a sign, to weigh as little as it can.
_SIGN, _FIRST, _MOST = "⸙", 0x20000, 42_000
_MARK = re.compile(f"{_SIGN}(.)")


def main_content(root: HtmlElement, picture: PictureAddress) -> list[PageBlock]:
    """The blocks of a page's own text. The tree is changed."""
    apply_styles(root)
    _reveal_whole(root)
    if found := documentation(root, picture):
        return found
    whole = pieces(root, picture)
    if len(whole) > _MOST:  # a book on one page
        return whole
    chosen, text = _chosen(root, whole)
    if not chosen:
        # The text is in the page's data, for a script to show. Or there is none, and a wall must be named.
        lines = filter(None, map(one_line, text.splitlines()))
        shown = _outside_asides(root)
        found = [PageBlock(BlockKind.PARAGRAPH, markdown([line]), root) for line in lines]
        return found or [piece for piece in whole if piece.element in shown]
    return _filled_in(whole, chosen, root)


def _reveal_whole(root: HtmlElement) -> None:
    """Some pages hide all their text until a script has run."""
    paragraphs = [paragraph for paragraph in root.iter("p") if len(paragraph.text_content()) > 80]
    if len(paragraphs) > 1:
        around = _common_ancestor(paragraphs, least_height=0)
        for element in filter(is_unseen, [around, *around.iterancestors()]):
            element.attrib.clear()


def _chosen(root: HtmlElement, whole: list[PageBlock]) -> tuple[set[int], str]:
    """The numbers of the pieces that trafilatura keeps, and its text.

    Its own text has lost exponents, formulas and indentation, so it serves only to choose.
    """
    for number, piece in enumerate(whole):
        if place := piece.longest or _longest_string(piece.element):
            text = getattr(*place)
            middle = len(text.rstrip()) - (len(text.strip()) // 2)
            middle = (
                max(text.rfind(" ", 0, middle), len(text) - len(text.lstrip())) if len(text) > 40 else middle
            )
            setattr(*place, f"{text[:middle]}{_SIGN}{chr(_FIRST + number)}{text[middle:]}")
    seen = deepcopy(root)
    for element in seen.xpath("//body//*[@hidden or @style or @class]"):
        if element.tag != "script" and is_unseen(element):
            element.drop_tree()
    for element in seen.iter():  # its time grows with the square of a run of spaces
        for side in ("text", "tail"):
            if len(string := getattr(element, side) or "") > 500:
                setattr(element, side, _MANY_SPACES.sub(" ", string))
    text = trafilatura.extract(seen, include_comments=False, favor_recall=True) or ""
    numbers = {ord(mark) - _FIRST for mark in _MARK.findall(text)}
    return numbers.intersection(range(len(whole))), _MARK.sub("", text)


def _longest_string(element: HtmlElement) -> tuple[HtmlElement, str] | None:
    strings = element.xpath(".//text()")
    longest = max(strings, key=lambda string: len(string.strip()), default=None)
    return None if longest is None else (longest.getparent(), "tail" if longest.is_tail else "text")


def _filled_in(whole: list[PageBlock], chosen: set[int], root: HtmlElement) -> list[PageBlock]:
    """The chosen pieces, and the code, formulas, tables, figures and headings that stand among them."""
    article = _common_ancestor([whole[number].element for number in chosen], least_height=1)
    inside = _outside_asides(article)
    is_story = bool(root.xpath("//meta[@property='og:type' or @property='og:image']")) and not any(
        piece.kind in (BlockKind.CODE, BlockKind.FORMULA) for piece in whole
    )
    lists = {whole[number].element.getparent() for number in chosen if whole[number].kind is BlockKind.LIST}
    first, last = min(chosen), max(chosen)

    def is_wanted(number: int, piece: PageBlock) -> bool:
        is_among = first < number <= last + 1
        if piece.kind is BlockKind.FIGURE:
            # A story's photographs and their credits teach nothing.
            is_near = piece.element in inside and first - 2 <= number <= last + 2
            return is_near and (not is_story or bool(_EXPLAINS.search(piece.text)))
        if number in chosen or piece.element not in inside:
            return number in chosen
        if piece.kind is BlockKind.HEADING:
            return number + 1 in chosen or (first < number < last and whole[number + 1].kind not in PROSE)
        if piece.kind in PROSE:
            is_item = piece.kind is BlockKind.LIST and piece.element.getparent() in lists
            return is_item or (is_among and (piece.longest is None or _is_technical(piece)))
        return is_among or piece.kind is not BlockKind.TABLE

    return [piece for number, piece in enumerate(whole) if is_wanted(number, piece)]


def _is_technical(piece: PageBlock) -> bool:
    return any(inline.kind is not BlockKind.PARAGRAPH for inline in inlines(piece.text))


def _common_ancestor(elements: list[HtmlElement], least_height: int) -> HtmlElement:
    line = [elements[0], *elements[0].iterancestors()]
    heights = {element: height for height, element in enumerate(line)}
    highest = min(least_height, len(line) - 1)
    for element in elements:
        while element not in heights:
            element = element.getparent()
        highest = max(highest, heights[element])
    return line[highest]


def _outside_asides(article: HtmlElement) -> set[HtmlElement]:
    """The elements of `article` that are in no menu, advertisement or the like."""
    inside = {article}
    for element in article.iterdescendants():
        is_named = element.tag in ("div", "section", "ul") and _ASIDE_NAMES.search(element.get("class", ""))
        if element.getparent() in inside and element.tag not in _ASIDES and not is_named:
            inside.add(element)
    return inside
