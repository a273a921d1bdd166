"""Plain text out of bytes and out of HTML fragments."""

import re
import unicodedata
from collections.abc import Iterable

import lxml.html
from lxml.etree import ParserError, strip_elements

from syllabot.domain.source_faults import Fault, Unusable

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]"
)
_BLOCKS = "p div br li tr h1 h2 h3 h4 h5 h6 blockquote pre section figure dt dd hr"
_BREAK = "\u2029"
LONGEST_TITLE = 300


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Legacy code pages cannot be told apart reliably, and a wrong guess would garble quotations.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32"], threshold=1.0).best()
    if match is None:
        raise Unusable(Fault.ENCODING)
    return str(match)


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def title_line(text: str) -> str:
    return one_line(text)[:LONGEST_TITLE]


def paragraphs(pieces: Iterable[str]) -> str:
    return "\n\n".join(line for piece in pieces if (line := one_line(piece)))


def html_text(fragment: str) -> str:
    try:
        root = lxml.html.document_fromstring(f"<body>{visible(fragment).replace(chr(12), ' ')}")
    except ParserError:
        return ""
    strip_elements(root, "script", "style", "noscript", "iframe", "template", with_tail=False)
    for gap, tags in ((_BREAK, _BLOCKS.split()), (" ", ["td", "th"])):
        for element in root.iter(*tags):
            element.text = gap + _spaced(element.text)
            element.tail = gap + _spaced(element.tail)
    return paragraphs(root.text_content().split(_BREAK))


def _spaced(text: str | None) -> str:
    return re.sub(r"[^\S\u2029]+", " ", visible(text or ""))


def heading(level: int, title: str) -> str:
    """`title` marked as a heading, or as it is for level 0."""
    return f"{'#' * level} {title}" if level and title else title
