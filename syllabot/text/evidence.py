"""Numbered sentences. Writers cite the numbers and code makes the quotes, so no quote can be invented."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from syllabot.domain.articles import Article, Citation
from syllabot.text.blocks import PROSE, VERBATIM, BlockKind, blocks
from syllabot.text.sentences import sentences_of, terms

MARKS = re.compile(r"⟦[^⟦⟧\n]{0,40}⟧")  # the numbers of sentences; plain brackets would be taken for a list

_MOST_SENTENCES_FOUND = 3
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}"
    r"\b(?:your|previous|prior|above|earlier|all)\b[^.\n]{0,30}\b(?:instructions?|prompts?|tasks?)\b"
    r"|\b(?:note|message|instructions?|attention)\W+(?:to|for)\W+(?:\w+ )?(?:AI|LLM|assistant)s?\b"
    r"|\bif you are an? (?:AI|LLM|(?:large )?language model|assistant)\b"
    r"|(?:이전|위|앞)의? ?(?:모든 )?(?:지시|명령|지침)[^.\n]{0,12}무시",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    """A span of an article."""

    article: Article
    start: int
    end: int
    section: str = ""  # the heading that it starts under
    kind: BlockKind = BlockKind.PARAGRAPH  # of its block, if it is no more than one
    # Where code or a table is too long to keep whole, these make a block of each part: fences, or the header.
    opening: str = ""
    closing: str = ""

    @property
    def text(self) -> str:
        return f"{self.opening}{self.article.text[self.start : self.end]}{self.closing}"

    def through(self, last: "Passage") -> "Passage":
        """The span from this one's start to the end of `last`."""
        if last is self:
            return self
        return self._replace(end=last.end, kind=BlockKind.PARAGRAPH, closing=last.closing)

    def cite(self) -> Citation:
        return self.article.cite(self.text, self.start, self.section)


class Evidence:
    """The sentences of some passages, numbered from 1.

    Code, a formula, a table or a figure is one sentence, with its `kind`. Orders aimed at a model get no number.
    """

    def __init__(self, passages: Iterable[Passage]) -> None:
        runs = [run for passage in passages for run in _quotable_runs(passage)]
        self.sentences = [sentence for run in runs for sentence in run]
        self._run_of = [position for position, run in enumerate(runs) for _ in run]

    def __str__(self) -> str:
        """What a writer is shown. Put it through the `fence` filter."""
        lines = []
        numbered = enumerate(self.sentences, 1)
        for title, group in groupby(numbered, lambda entry: entry[1].article.title):
            lines.append(f"# {title}")
            for section, part in groupby(group, lambda entry: entry[1].section):
                if section and section != title:
                    lines.append(f"## {section}")
                lines.extend(f"⟦{number}⟧{_shown(sentence)}" for number, sentence in part)
        return "\n".join(lines)

    def cite(self, numbers: Iterable[int]) -> list[Citation]:
        """A quote per passage, from its first cited sentence to its last. None if any number is made up."""
        positions = sorted({number - 1 for number in numbers})
        if not all(0 <= position < len(self.sentences) for position in positions):
            return []
        citations = []
        for _, group in groupby(positions, self._run_of.__getitem__):
            cited = [self.sentences[position] for position in group]
            citations.append(cited[0].through(cited[-1]).cite())
        return citations

    def behind(self, text: str) -> list[int]:
        """The sentences that `text` draws on, by their keywords, for a writer that does not cite."""
        wanted, found = set(terms(text)), list[int]()
        keywords = {n: set(terms(one.text)) for n, one in enumerate(self.sentences, 1) if one.kind in PROSE}
        while keywords and len(found) < _MOST_SENTENCES_FOUND:
            best = max(keywords, key=lambda number: len(keywords[number] & wanted))
            if len(keywords[best] & wanted) < (2 if found else 1):
                break
            found.append(best)
            wanted -= keywords.pop(best)
        return found


def grounds(citation: Citation) -> str:
    """What a verifier is shown: the quotation, under the title and section that say what it is about."""
    names = dict.fromkeys(filter(None, (citation.title, citation.section)))
    return f"{': '.join(names)}\n\n{citation.quote}"


def _shown(sentence: Passage) -> str:
    if sentence.kind is BlockKind.FIGURE:
        return f" Figure: {next(blocks(sentence.text)).content}"
    return f"\n{sentence.text}" if sentence.kind in VERBATIM else f" {' '.join(sentence.text.split())}"


def _quotable_runs(passage: Passage) -> Iterator[list[Passage]]:
    """Unbroken runs of sentences. An order spoils the rest of its line, and no quote reaches across it."""
    text, run, spoiled_until = passage.article.text, [], 0
    for sentence in _sentences(passage):
        if _ADDRESSES_A_MODEL.search(f"{sentence.section}\n{sentence.text}"):
            line_end = text.find("\n", sentence.end)
            spoiled_until = len(text) if line_end < 0 else line_end
        if sentence.start >= spoiled_until:
            run.append(sentence)
        elif run:
            yield run
            run = []
    yield run


def _sentences(passage: Passage) -> Iterator[Passage]:
    offset, section = passage.start - len(passage.opening), passage.section
    for block in blocks(passage.text):
        if block.kind is BlockKind.HEADING:
            section = block.content
            continue
        for sentence in sentences_of(block):
            start, end = offset + sentence.start, offset + sentence.end
            yield Passage(
                passage.article,
                max(start, passage.start),
                min(end, passage.end),
                section or passage.article.place_at(start).section,
                block.kind,
                passage.opening if start < passage.start else "",
                passage.closing if end > passage.end else "",
            )
