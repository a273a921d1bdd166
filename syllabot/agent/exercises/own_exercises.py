"""The exercises that a book sets, each matched to the part of its chapter that teaches it."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from syllabot.agent.cards.steps import CardStep
from syllabot.domain.articles import Article
from syllabot.text.blocks import PROSE, BlockKind, blocks
from syllabot.text.chunks import Chunk, cut
from syllabot.text.sentences import terms

_HEADING = re.compile(
    r"[\d. ]*(?:(?:practice|review|chapter|study|self-check) )?"
    r"(?:exercises?|problems|questions|try it(?: yourself)?|check your understanding|(?:연습|확인) ?문제)[\d.: ]*",
    re.IGNORECASE,
)
_INVITATION = re.compile(r"\b(?:to practi[cs]e|try \w+ing|exercises)\b[^.]*:$", re.IGNORECASE)
_ITEM = re.compile(r"^(?:-|\d+\.) ", re.MULTILINE)
_HAS_NO_SHORT_ANSWER = re.compile(
    r"^(?:\w+ ){0,3}(?:plot|draw|sketch|run|discuss)\b|\b(?:prove|show that)\b", re.I
)
_SHORTEST, _LONGEST = 20, 600
_REACH = 40  # chunks before an exercise, among which its subject is taught


def is_exercises(chunk: Chunk) -> bool:
    """Whether all of it is exercises, which are asked with the cards and not taught."""
    return all(_HEADING.fullmatch(sentence.section) for sentence in chunk.evidence.sentences)


def own_exercises(step: CardStep) -> list[str]:
    """Those of the book's exercises that no other part of it prepares for better."""
    taught = set(terms(" ".join(passage.text for passage in step.passages)))
    ids = {chunk.id for chunk in step.chunks}
    return [
        text
        for text, chunk_id in _matched(step.article)
        if chunk_id in ids and len(taught & set(terms(text))) > 1
    ]


@lru_cache(maxsize=4)
def _matched(article: Article) -> list[tuple[str, str]]:
    if not (found := list(_set_in(article))):
        return []
    chunks = [chunk for chunk in cut(article) if not is_exercises(chunk)]
    holders = Counter(term for chunk in chunks for term in chunk.keywords)
    matched = []
    for start, text in found:
        asked = set(terms(text))
        worth = {
            chunk: sum(
                math.log(1 + len(chunks) / holders[term]) * (1 + (term in terms(chunk.heading)))
                for term in asked & chunk.keywords
            )
            for chunk in [chunk for chunk in chunks if chunk.passage.end <= start][-_REACH:]
        }
        if any(worth.values()):
            matched.append((text, max(worth, key=worth.__getitem__).id))
    return matched


def _set_in(article: Article) -> Iterator[tuple[int, str]]:
    """Each exercise with its place: an item under a heading such as "Exercises", or after "To practise, try…:"."""
    is_under_heading, before = False, ""
    for block in blocks(article.text):
        if block.kind is BlockKind.HEADING:
            is_under_heading = bool(_HEADING.fullmatch(block.content))
        elif is_under_heading or (block.kind is BlockKind.LIST and _INVITATION.search(before[-300:])):
            items = map(str.strip, _ITEM.split(block.source) if block.kind in PROSE else ())
            yield from ((block.start, item) for item in items if _can_be_marked(item))
        before = block.source


def _can_be_marked(exercise: str) -> bool:
    return _SHORTEST <= len(exercise) <= _LONGEST and not _HAS_NO_SHORT_ANSWER.search(exercise)
