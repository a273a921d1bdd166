"""Choosing what a model reads when the evidence is more than it should take."""

import math
from collections import defaultdict
from functools import lru_cache

from syllabot.text.sentences import sentences, terms

_ALREADY_COVERED = 0.25  # what a keyword is still worth once a chosen sentence has it


def narrowed(evidence: str, about: str, characters: int) -> str:
    """The sentences that together cover `about` best and fit in `characters`, in their own order."""
    if len(evidence) <= characters:
        return evidence
    pieces, holders = _indexed(evidence)
    worth = {term: math.log(1 + len(pieces) / len(holders[term])) for term in terms(about) if term in holders}
    chosen: set[int] = set()
    room = characters
    while True:
        gains: defaultdict[int, float] = defaultdict(float)
        for term, weight in worth.items():
            gain = weight if chosen.isdisjoint(holders[term]) else weight * _ALREADY_COVERED
            for position in holders[term]:
                gains[position] += gain
        ranked = sorted(gains.keys() - chosen, key=lambda position: (-gains[position], position))
        best = next((position for position in ranked if len(pieces[position]) < room or not chosen), None)
        if best is None:
            break
        chosen.add(best)
        room -= len(pieces[best]) + 1
    # With no keyword in common, as across languages, the opening is the best guess.
    return (" ".join(pieces[position] for position in sorted(chosen)) or evidence)[:characters]


def windows(evidence: str, characters: int) -> list[str]:
    """All of `evidence`, in runs of whole sentences that fit in `characters`."""
    if len(evidence) <= characters:
        return [evidence]
    runs: list[str] = []
    for piece in _indexed(evidence)[0]:
        if runs and len(runs[-1]) + len(piece) < characters:
            runs[-1] += f" {piece}"
        else:
            runs.append(piece)
    return runs


@lru_cache(maxsize=32)
def _indexed(evidence: str) -> tuple[list[str], dict[str, list[int]]]:
    """The sentences, and for each keyword the positions of those that hold it."""
    pieces = [sentence.text for sentence in sentences(evidence)]
    holders = defaultdict(list)
    for position, piece in enumerate(pieces):
        for term in dict.fromkeys(terms(piece)):
            holders[term].append(position)
    return pieces, dict(holders)
