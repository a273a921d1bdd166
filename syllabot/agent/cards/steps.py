"""A lesson's plan: its objective, and the steps of its explanation, each with the text that it teaches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from syllabot.domain.articles import Article, Citation
from syllabot.domain.lessons import Card
from syllabot.text.blocks import BlockKind, blocks
from syllabot.text.chunks import Chunk, cut, whole
from syllabot.text.evidence import Evidence, Passage
from syllabot.text.excerpts import quoted


@dataclass(frozen=True, eq=False)
class CardStep:
    """What one card teaches."""

    passages: tuple[Passage, ...]
    chunks: tuple[Chunk, ...]  # that the passages lie in
    title: str = ""
    example: bool = False  # it is to have one

    @classmethod
    def on(cls, chunks: Sequence[Chunk], title: str = "", *, example: bool = False) -> "CardStep":
        return cls(joined(chunk.passage for chunk in chunks), tuple(chunks), title, example)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.passages)

    @property
    def article(self) -> Article:
        return self.passages[0].article

    def numbers_of(self, *kinds: BlockKind) -> list[int]:
        return [n for n, sentence in enumerate(self.evidence.sentences, 1) if sentence.kind in kinds]

    def numbers_in(self, citation: Citation) -> list[int]:
        return [n for n, sentence in enumerate(self.evidence.sentences, 1) if sentence.text in citation.quote]

    def sentence(self, number: int) -> Passage:
        return self.evidence.sentences[number - 1]

    def cite(self, numbers: Iterable[int]) -> Citation | None:
        """The longest unbroken quotation of these sentences. None if a number is made up."""
        return max(self.evidence.cite(numbers), key=lambda citation: len(citation.quote), default=None)

    def cite_all(self) -> Citation | None:
        return self.cite(range(1, len(self.evidence.sentences) + 1))

    def around(self, number: int, reach: int) -> tuple["CardStep", int]:
        """The part of it within `reach` sentences of one, and that one's number there."""
        first = max(number - 1 - reach, 0)
        near = self.evidence.sentences[first : number + reach]
        return replace(self, passages=joined(near)), number - first


@dataclass(frozen=True)
class LessonPlan:
    steps: tuple[CardStep, ...]
    objective: str = ""  # empty for a digest, whose cards stand alone
    opening: str = ""
    passed_over: tuple[Chunk, ...] = ()  # given material that the objective has no use for


class Taught(NamedTuple):
    step: CardStep
    card: Card


def joined(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """Passages with only headings between them made one, so that a quotation can run across."""
    found: list[Passage] = []
    for passage in passages:
        if found and _adjoin(found[-1], passage):
            found[-1] = found[-1].through(passage)
        else:
            found.append(passage)
    return tuple(found)


def _adjoin(first: Passage, second: Passage) -> bool:
    if first.article is not second.article or first.closing or second.opening or second.start < first.end:
        return False
    between = blocks(first.article.text[first.end : second.start])
    return all(block.kind is BlockKind.HEADING for block in between)


def step_behind(card: Card, articles: Sequence[Article]) -> CardStep:
    """The text that a finished card was written from, or only its quotations if their article is gone."""
    cited = [claim.citation for claim in card.claims] + [e.citation for e in card.examples if e.citation]
    chunks: list[Chunk] = []
    for article in articles:
        quotes = (citation.quote for citation in cited if citation.article_id == article.id)
        if spans := [(at, at + len(quote)) for quote in quotes if (at := article.text.find(quote)) >= 0]:
            chunks += [
                chunk
                for chunk in cut(article)
                if any(chunk.passage.start < end and start < chunk.passage.end for start, end in spans)
            ]
    return CardStep.on(chunks or [whole(quoted(citation)) for citation in dict.fromkeys(cited)], card.title)
