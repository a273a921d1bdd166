"""Numbered sentences. Writers cite the numbers and code makes the quotes, so no quote can be invented."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from syllabot.domain.articles import Article, Citation
from syllabot.text.sentences import sentences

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

    @property
    def text(self) -> str:
        return self.article.text[self.start : self.end]

    def cite(self) -> Citation:
        return self.article.cite(self.text)


class Evidence:
    """The sentences of some passages, numbered from 1. Orders aimed at a model get no number."""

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
            lines.extend(f"[{number}] {' '.join(sentence.text.split())}" for number, sentence in group)
        return "\n".join(lines)

    def cite(self, numbers: Iterable[int]) -> list[Citation]:
        """A quote per passage, from its first cited sentence to its last. None if any number is made up."""
        positions = sorted({number - 1 for number in numbers})
        if not all(0 <= position < len(self.sentences) for position in positions):
            return []
        citations = []
        for _, group in groupby(positions, self._run_of.__getitem__):
            cited = [self.sentences[position] for position in group]
            citations.append(cited[0]._replace(end=cited[-1].end).cite())
        return citations


def grounds(citation: Citation) -> str:
    """What a verifier is shown: the quotation, under the title that says what it is about."""
    return f"{citation.title}\n\n{citation.quote}"


def _quotable_runs(passage: Passage) -> Iterator[list[Passage]]:
    """Unbroken runs of sentences. An order spoils the rest of its line, and no quote reaches across it."""
    text, run, spoiled_until = passage.text, [], 0
    for sentence in sentences(text):
        if _ADDRESSES_A_MODEL.search(sentence.text):
            spoiled_until = (text + "\n").index("\n", sentence.end)
        if sentence.start >= spoiled_until:
            run.append(Passage(passage.article, passage.start + sentence.start, passage.start + sentence.end))
        elif run:
            yield run
            run = []
    yield run
