"""Choosing what a model reads when the evidence is more than it can take."""

from functools import lru_cache

from syllabot.domain.text import KeywordIndex, sentences


def narrowed(evidence: str, about: str, characters: int) -> str:
    """The sentences that bear most on `about` and fit in `characters`, in their own order."""
    if len(evidence) <= characters:
        return evidence
    pieces, index = _indexed(evidence)
    chosen: set[int] = set()
    room = characters
    for position in (-index.scores(about)).argsort(kind="stable").tolist():
        if len(pieces[position]) < room or not chosen:
            chosen.add(position)
            room -= len(pieces[position]) + 1
    return " ".join(pieces[position] for position in sorted(chosen))[:characters]


@lru_cache(maxsize=32)
def _indexed(evidence: str) -> tuple[list[str], KeywordIndex]:
    pieces = [sentence.text for sentence in sentences(evidence)]
    return pieces, KeywordIndex(pieces)
