"""Cuts search results down to the few sentences that answer a question, with cross-encoders.

A small writer reads too slowly for whole passages, and answers whether or not they hold the answer.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from syllabot.domain.articles import Article
from syllabot.models.reranking import Reranker
from syllabot.run import Run
from syllabot.text.evidence import Evidence, Passage
from syllabot.text.languages import is_english
from syllabot.text.links import has_link
from syllabot.text.ranking import KeywordIndex
from syllabot.text.sentences import leans_back

_CANDIDATES = 12
_FINALISTS = 3
# In log odds. A text need not be so plainly relevant if the reader finds the answer in it.
_SURELY_RELEVANT, _RELEVANT, _ANSWERABLE = 1.0, -1.0, -7.0
_MOST_WORDS = 55  # of several sentences
_SHORTEST, _LONGEST = 20, 600  # characters
_EVIDENCE_CHARACTERS = 800

_ASKS_FOR_A_FACT = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)
_WANTS_EXPLAINING = re.compile(r"how (?!many|much|long|old|far)|why|explain|what (?:is|are|does)\b", re.I)


class _Candidate(NamedTuple):
    sentence: Passage
    quote: Passage  # with any neighbour that it needs
    context: Passage  # the quote, from the start of the sentence before


class Extract(NamedTuple):
    quote: Passage  # the best answer in the source's own words
    evidence: list[Passage]  # that, and what else a writer should read


async def extract(run: Run, reranker: Reranker, question: str, passages: Sequence[Article]) -> Extract | None:
    """Find the sentences that best answer the question, or None if none does."""
    candidates = _candidates(question, passages)
    if not candidates:
        return None
    texts = [_titled(candidate.sentence) for candidate in candidates]
    english = is_english(question) and is_english(" ".join(texts))
    odds = await reranker.relevance(run, question, texts, english=english)
    await run.note("answer/extract", decision=True, log_odds=round(max(odds), 2))
    ranked = sorted(zip(odds, candidates, strict=True), key=itemgetter(0), reverse=True)
    finalists = [candidate for relevance, candidate in ranked[:_FINALISTS] if relevance >= _RELEVANT]
    if not (english and _ASKS_FOR_A_FACT.search(question)):
        return _around(finalists[0], finalists) if max(odds) >= _SURELY_RELEVANT else None
    # Relevance alone would give a question with a false premise the nearest sentence.
    for candidate in finalists:
        if await reranker.answerability(run, question, _titled(candidate.context)) >= _ANSWERABLE:
            return _around(candidate, finalists)
    return None


def _around(best: _Candidate, finalists: Sequence[_Candidate]) -> Extract:
    """The best quote, with as much as fits of its context and of the other finalists, overlaps merged."""
    chosen = [best.quote]
    for more in (best.context, *(finalist.quote for finalist in finalists)):
        if sum(len(passage.text) for passage in _merged([*chosen, more])) <= _EVIDENCE_CHARACTERS:
            chosen.append(more)
    return Extract(best.quote, _merged(chosen))


def _merged(passages: Sequence[Passage]) -> list[Passage]:
    articles = [passage.article for passage in passages]
    in_order = sorted(passages, key=lambda passage: (articles.index(passage.article), passage.start))
    merged: list[Passage] = []
    for article, (first, *rest) in groupby(in_order, lambda passage: passage.article):
        merged.append(first)
        for passage in rest:
            if article.text[merged[-1].end : passage.start].strip():
                merged.append(passage)
            else:
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, passage.end))
    return merged


def _titled(passage: Passage) -> str:
    return f"{passage.article.title}: {' '.join(passage.text.split())}"


def _candidates(question: str, passages: Sequence[Article]) -> list[_Candidate]:
    """The sentences that are likeliest to answer, by keywords and by the rank of their passage."""
    found, ranks = [], []
    for rank, passage in enumerate(passages):
        sentences = Evidence([Passage(passage, 0, len(passage.text))]).sentences
        for position, sentence in enumerate(sentences):
            if _is_quotable(sentence):
                quote = _in_context(question, sentences, position)
                context = quote._replace(start=sentences[max(position - 1, 0)].start)
                found.append(_Candidate(sentence, quote, context))
                ranks.append(rank)
    scores = KeywordIndex([candidate.sentence.text for candidate in found]).scores(question)
    merit = [
        score / max(scores.max(), 1e-6) + 1 / (1 + rank / 3)
        for score, rank in zip(scores, ranks, strict=True)
    ]
    return [found[i] for i in sorted(range(len(found)), key=lambda i: -merit[i])[:_CANDIDATES]]


def _in_context(question: str, sentences: Sequence[Passage], position: int) -> Passage:
    """A sentence with the one that it refers back to, and with the next if the question wants explaining."""
    quote = sentences[position]
    if position and leans_back(quote.text):
        quote = _joined(sentences[position - 1], quote) or quote
    if position + 1 < len(sentences) and _WANTS_EXPLAINING.match(question):
        quote = _joined(quote, sentences[position + 1]) or quote
    return quote


def _joined(first: Passage, second: Passage) -> Passage | None:
    both, between = first._replace(end=second.end), first.article.text[first.end : second.start]
    same_paragraph = not between.strip() and between.count("\n") < 2
    return both if same_paragraph and _is_quotable(both) and len(both.text.split()) <= _MOST_WORDS else None


def _is_quotable(sentence: Passage) -> bool:
    text = sentence.text
    heading_or_question = text.startswith("#") or text.endswith("?")
    return _SHORTEST <= len(text) <= _LONGEST and not heading_or_question and not has_link(text)
