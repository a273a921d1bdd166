"""Reading a writer's reply while it streams: first its review of the evidence, then cited sentences."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from syllabot.agent.wording import has_link
from syllabot.domain.text import sentences

_LONGEST_RANGE = 20
_MOST_GAPS = 3
_GAP_CHARACTERS = 120

_LABELS = ("use:", "missing:")
_NOTHING = re.compile(r"(?:none|nothing|n/a|없음)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_CODE_BLOCK = re.compile(r"(```.*?(?:```|\Z))", re.DOTALL)
# Inline code is matched only to be stepped over, and `row[0] is` is an index, not a marker.
_MARKER = re.compile(r"`[^`]*`|\w\[\d+\](?= [a-z=])|(?P<marker> *\[\d{1,4}(?: *[,;–-] *\d{1,4})*\])")
# Without its marker, "as shown in [3]" would be left dangling.
_POINTS_AT_A_MARKER = re.compile(r",? (?:as \w+ (?:by|in)|according to)(?: (?:the )?evidence)?(?= \[\d)")
_HALF_A_MARKER = re.compile(r" *\[[\d,;–\- ]*\Z")


class Review(NamedTuple):
    """What serves the goal, by number, and what the evidence lacks."""

    chosen: tuple[int, ...]
    missing: tuple[str, ...]


class Drafted(NamedTuple):
    text: str
    numbers: tuple[int, ...]
    lead: str


def split_review(reply: str, *, finished: bool) -> tuple[Review, str] | None:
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
    return Review(chosen, _gaps(values.get("missing:", ""))), body


def drafted_sentences(body: str) -> list[Drafted]:
    """The last may be unfinished. Markers, whole or half written, are not part of the text."""
    found: list[Drafted] = []
    lead = ""
    for position, part in enumerate(_CODE_BLOCK.split(_HALF_A_MARKER.sub("", body))):
        if position % 2:
            found.append(Drafted(part, found[-1].numbers if found else (), "\n"))
            continue
        for number, line in enumerate(part.split("\n")):
            lead = (lead + "\n")[:2] if number else "\n" if position else ""
            bullet = _BULLET.match(line)
            text, markers = _without_markers(line[bullet.end() :] if bullet else line)
            if any(character.isalnum() for character in text):
                found.extend(_line(text, markers, lead + ("• " if bullet else "")))
                lead = ""
            elif markers and found:
                found[-1] = found[-1]._replace(numbers=_numbers_cited(line))
    return found


def without_links(text: str) -> str:
    """For what is shown without a check. Only code writes links."""
    return re.sub(r"\S+", lambda word: "…" if has_link(word[0]) else word[0], text)


def _line(text: str, markers: list[tuple[int, str]], lead: str) -> Iterator[Drafted]:
    """A sentence with no marker is checked against what the next one in its line cites."""
    parts = sentences(text)
    starts = [part.start for part in parts]
    cited = [""] * len(parts)
    for offset, marker in markers:
        cited[max(bisect_left(starts, offset) - 1, 0)] += marker
    for position, part in enumerate(parts):
        numbers = _numbers(next(filter(None, cited[position:]), ""))
        yield Drafted(part.text, numbers, " " if position else lead)


def _without_markers(line: str) -> tuple[str, list[tuple[int, str]]]:
    line, text, markers, end = _POINTS_AT_A_MARKER.sub("", line), "", [], 0
    for found in _MARKER.finditer(line):
        if found["marker"]:
            text += line[end : found.start()]
            markers.append((len(text), found["marker"]))
            end = found.end()
    return text + line[end:], markers


def _numbers_cited(text: str) -> tuple[int, ...]:
    return _numbers(" ".join(marker for _, marker in _without_markers(text)[1]))


def _numbers(text: str) -> tuple[int, ...]:
    ranges = re.findall(r"(\d{1,4})(?: *[–-] *(\d{1,4}))?", text)
    spans = (range(int(first), int(last or first) + 1)[:_LONGEST_RANGE] for first, last in ranges)
    return tuple(sorted({number for span in spans for number in span}))


def _gaps(text: str) -> tuple[str, ...]:
    """No verifier sees these, so they are kept short and may name no address."""
    gaps = (gap.strip(" .") for gap in text.split(";"))
    fit = (
        gap[:_GAP_CHARACTERS]
        for gap in gaps
        if not _NOTHING.fullmatch(gap) and not has_link(gap) and "@" not in gap
    )
    return tuple(fit)[:_MOST_GAPS]
