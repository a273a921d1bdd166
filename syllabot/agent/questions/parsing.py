"""Reading a writer's reply while it streams: its review of the evidence, then cited sentences and examples."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from syllabot.agent.cards.listings import OUTPUT_LANGUAGES
from syllabot.agent.verify.cases import opens_a_case
from syllabot.agent.verify.programs import is_python
from syllabot.text.blocks import VERBATIM, Block, BlockKind, blocks, rewrite_prose
from syllabot.text.links import has_link
from syllabot.text.sentences import sentences

EXAMPLE = "⟦example⟧"  # opens what a writer has worked out or made up

_LONGEST_RANGE = 20
_MOST_GAPS = 3
_GAP_CHARACTERS = 120

_LABELS = ("use:", "missing:")
_NOTHING = re.compile(r"(?:none|nothing|n/a|없음)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_MARKER = re.compile(r" ?⟦[\d,;–\- ]{0,40}⟧")
_EXAMPLE_MARK = re.compile(rf"(?:^[-*•] )?{EXAMPLE}:?\s*", re.IGNORECASE | re.MULTILINE)
_HALF_A_MARKER = re.compile(r" ?⟦[^⟦⟧\n]{0,40}\Z")
# A small writer falls back on plain brackets. They are numbers of evidence only one at a time, where a sentence
# ends, and not where it gives a value.
_PLAIN_MARKERS = re.compile(
    r"(?P<value>\b(?:is|be|gives|returns|prints|becomes|get|list|leaves|equals) |= ?|[A-Za-z_](?=\[))?"
    r"(?P<markers>(?: ?\[\d{1,3}\])++)(?=[.!?]|, and |\s*\Z|\n| [A-Z가-힣])"
)
_HALF_A_PLAIN_MARKER = re.compile(r" \[\d*\Z")
# "It rises. ⟦1⟧, ⟦2⟧." would leave "It rises.,." behind.
_BETWEEN_MARKERS = re.compile(r"(?<=\d⟧)(?:[,;]|,? and)(?= ?⟦\d)")
_STOP_AFTER_MARKERS = re.compile(r"(?<=[.!?])((?: ?⟦[\d,;–\- ]{1,40}⟧)++)\.")
# Without its marker, "as shown in ⟦3⟧" would be left dangling.
_POINTS_AT_A_MARKER = re.compile(r",? (?:as \w+ (?:by|in)|according to)(?: (?:the )?evidence)?(?= ?⟦\d)")
_MARKED_BLOCK_END = re.compile(r"(^[ \t]*`{3,}|\$\$|^\|.*\|)\.?((?: ?⟦[^⟦⟧\n]*⟧)+)\.?[ \t]*$", re.MULTILINE)
_INDENTED_CODE = re.compile(r"^([ \t]+)```.*\n(?:(?!\1```).*\n)*+(?:\1```+|.*\Z)", re.MULTILINE)
_OUTPUT_LABEL = re.compile(
    r"\W*(?:(?:the )?output(?: is)?|(?:this |it )?prints|result|출력|결과)\W*", re.IGNORECASE
)


class EvidenceReview(NamedTuple):
    """What serves the goal, by number, and what the evidence lacks."""

    chosen: tuple[int, ...]
    missing: tuple[str, ...]


class DraftSentence(NamedTuple):
    """What is checked as one, with the numbers of the evidence that it cites.

    That is a sentence, a formula, a table, or a whole example with at most one listing.
    """

    text: str
    numbers: tuple[int, ...]
    lead: str
    is_example: bool = False

    @property
    def listing(self) -> Block | None:
        return next((block for block in blocks(self.text) if block.kind is BlockKind.CODE), None)


def split_review(reply: str, *, finished: bool) -> tuple[EvidenceReview, str] | None:
    """The review and the text after it, or None while the review is still being written."""
    values: dict[str, str] = {}
    body = reply
    while len(values) < len(_LABELS):
        line, newline, rest = body.lstrip().partition("\n")
        start = line.replace("*", "").lstrip("# ")
        label = next((label for label in _LABELS if start.lower().startswith(label)), None)
        undecided = label or any(label.startswith(start.lower()) for label in _LABELS)
        if undecided and not (newline or finished):
            return None
        if not label:
            break
        values[label], body = start[len(label) :], rest
    if "use:" not in values and not finished and not _numbers_cited(body):
        return None
    # A writer that skips the review is taken to have chosen what it cites.
    chosen = _numbers(values["use:"]) if "use:" in values else _numbers_cited(body)
    return EvidenceReview(chosen, _gaps(values.get("missing:", ""))), body


def drafted_sentences(body: str) -> list[DraftSentence]:
    """Split a draft into sentences and examples, of which the last may be unfinished.

    Markers, whole or half written, are not part of the text.
    """
    body = _in_one_form(body)
    found: list[DraftSentence] = []
    end = 0
    for block in blocks(body):
        last = found[-1] if found else None
        lead = "\n" if block.kind is BlockKind.LIST and body.count("\n", end, block.start) < 2 else "\n\n"
        lead, end = lead if found else "", block.end
        is_code = block.kind is BlockKind.CODE
        text = block.source if is_code else _MARKER.sub("", block.source.removeprefix(EXAMPLE)).strip()
        numbers = () if is_code else _numbers("".join(_MARKER.findall(block.source)))
        if block.source.startswith(EXAMPLE) or (not numbers and opens_a_case(text)):
            found.append(DraftSentence(text, numbers, lead, is_example=True))
        elif last and not text:
            found[-1] = last._replace(numbers=numbers or last.numbers)
        elif last and last.is_example and _claims_output(block, last):
            continue  # the real output is shown instead
        elif last and last.is_example and not numbers and not (is_code and last.listing):
            found[-1] = last._replace(text=f"{last.text}\n\n{text}".lstrip())
        elif block.kind in VERBATIM:
            found.append(
                DraftSentence(text, numbers or (last.numbers if last else ()), lead, is_example=is_code)
            )
        else:
            found.extend(_prose(block.content, lead))
    return [sentence for sentence in found if sentence.text]


def _in_one_form(body: str) -> str:
    """The draft with its markers in one spelling, and each block on lines of its own."""
    has_markers = "⟦" in body or "【" in body
    body = _INDENTED_CODE.sub(
        lambda code: textwrap.dedent(code[0]), body.replace("【", "⟦").replace("】", "⟧")
    )
    if not has_markers:
        body = rewrite_prose(
            _HALF_A_PLAIN_MARKER.sub("", body), lambda words: _PLAIN_MARKERS.sub(_marked, words)
        )
    body = _STOP_AFTER_MARKERS.sub(r"\1", _BETWEEN_MARKERS.sub("", body))
    body = _MARKED_BLOCK_END.sub(r"\1\n\n\2\n", _POINTS_AT_A_MARKER.sub("", _HALF_A_MARKER.sub("", body)))
    body = re.sub(r"\n(?=(?: ?⟦[\d, ]*⟧)+$)", "\n\n", body, flags=re.MULTILINE)
    body = _EXAMPLE_MARK.sub(f"\n\n{EXAMPLE}", body)
    return re.sub(rf"{EXAMPLE}(?=```|\$\$)", f"{EXAMPLE}\n\n", body)


def _marked(plain: re.Match[str]) -> str:
    return plain[0] if plain["value"] else plain[0].replace("[", "⟦").replace("]", "⟧")


def _claims_output(block: Block, example: DraftSentence) -> bool:
    if not (listing := example.listing) or not is_python(listing.content, listing.language):
        return False
    if block.kind is BlockKind.CODE:
        return block.language in ("", *OUTPUT_LANGUAGES) and not is_python(block.content, block.language)
    return bool(_OUTPUT_LABEL.fullmatch(block.source))


def _prose(text: str, lead: str) -> Iterator[DraftSentence]:
    for line in text.split("\n"):
        bullet = _BULLET.match(line)
        words, markers = _without_markers(line[bullet.end() :] if bullet else line)
        if any(character.isalnum() for character in words):
            yield from _line(words, markers, lead + ("• " if bullet else ""))
            lead = "\n"


def without_links(text: str) -> str:
    """Replace each link with an ellipsis, in text that is shown without a check."""
    return re.sub(r"\S+", lambda word: "…" if has_link(word[0]) else word[0], text)


def _line(text: str, markers: list[tuple[int, str]], lead: str) -> Iterator[DraftSentence]:
    """The sentences of one line.

    A sentence with no marker is checked against what the next one in its line cites.
    """
    parts = sentences(text)
    starts = [part.start for part in parts]
    cited = [""] * len(parts)
    for offset, marker in markers:
        cited[max(bisect_left(starts, offset) - 1, 0)] += marker
    for position, part in enumerate(parts):
        numbers = _numbers(next(filter(None, cited[position:]), ""))
        yield DraftSentence(part.text, numbers, " " if position else lead)


def _without_markers(line: str) -> tuple[str, list[tuple[int, str]]]:
    text, markers, end = "", [], 0
    for found in _MARKER.finditer(line):
        text += line[end : found.start()]
        markers.append((len(text), found[0]))
        end = found.end()
    return text + line[end:], markers


def _numbers_cited(text: str) -> tuple[int, ...]:
    return _numbers(" ".join(_MARKER.findall(_in_one_form(text))))


def _numbers(text: str) -> tuple[int, ...]:
    ranges = re.findall(r"(\d{1,4})(?: *[–-] *(\d{1,4}))?", text)
    spans = (range(int(first), int(last or first) + 1)[:_LONGEST_RANGE] for first, last in ranges)
    return tuple(sorted({number for span in spans for number in span}))


def _gaps(text: str) -> tuple[str, ...]:
    """Parse what the writer says is missing.

    No verifier sees these, so they are kept short and may name no address.
    """
    gaps = (gap.strip(" .") for gap in text.split(";"))
    fit = (
        gap[:_GAP_CHARACTERS]
        for gap in gaps
        if not _NOTHING.fullmatch(gap) and not has_link(gap) and "@" not in gap
    )
    return tuple(fit)[:_MOST_GAPS]
