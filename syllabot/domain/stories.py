"""Recognising one story under other addresses, titles and wordings.

An article leaves a few short marks. Those of everything a learner has had are kept in one set.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Set
from itertools import combinations
from math import comb

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.links import canonical
from syllabot.domain.text import terms

# The first character of a mark says what it stands for.
_ADDRESS, _TITLE, _SHORTER_TITLE, _PHRASE, _FIGURES, _NAMES = "atspfn"
_MARK = 13  # characters
_OUTLET = re.compile(r" [-|–—·] (?!Part\b)[^\s\d]+(?: [^\s\d]+){0,3}$")
_TELLING_TITLE = 4  # keywords; a shorter title names a subject, not a story
_LONGEST_TITLE = 16
_OPENING = 3000  # characters; outlets cut a story from its end
_PHRASE_WORDS = 8
_PHRASES = 16
_SHARED_PHRASES = 5
_LEAD = 1500  # characters, in which a report gives its main facts
_MOST_FIGURES, _MOST_NAMES = 5, 6
# Not a year, nor part of a name or a date such as "Nikkei 225", "COVID-19" or "May 14".
_FIGURE = re.compile(
    r"\b[A-Z][\w&]*[ -]\d[\d.,]*|\b\d+ (?=[A-Z])|\d+[년월일]|\d+:[\d:]+|\b(?:19|20)\d\d\b|(\d+(?:[.,]\d+)*)"
)
# The last word of a name in mid-sentence, unless it is a weekday or begins a date.
_NAME = re.compile(r"(?<=[a-z,] )(?![A-Z][a-z]+day\b)(?:[A-Z][a-z]+ )*([A-Z][a-z]{2,})\b(?! \d)")


def marks(article: Article) -> frozenset[str]:
    found = _phrase_marks(article.text)
    # The parts of a book or manual share an address and much of a title, and are not one story.
    if article.kind not in (SourceKind.DOCUMENT, SourceKind.REFERENCE):
        found |= _title_marks(article.title) | _event_marks(article)
        if article.url:
            anchor = article.url.partition("#")[2] if article.kind is SourceKind.FEED else ""
            # Some blogs put a day's posts on one page, told apart by anchors. `#key=value` is tracking.
            found.add(_mark(_ADDRESS, canonical(article.url) + ("" if "=" in anchor else anchor)))
    return frozenset(found)


def is_known(story: Set[str], seen: Set[str]) -> bool:
    """Whether the article with the marks `story` repeats one of those whose marks are in `seen`."""
    phrases = [mark for mark in story if mark[0] == _PHRASE]
    if phrases and sum(mark in seen for mark in phrases) >= min(_SHARED_PHRASES, len(phrases)):
        return True
    if _reports_the_same_event(story, seen):
        return True
    # A title may gain or lose a word. One that swaps a word is about something else.
    matches = {_ADDRESS: _ADDRESS, _TITLE: _TITLE + _SHORTER_TITLE, _SHORTER_TITLE: _TITLE}
    return any(kind + mark[1:] in seen for mark in story for kind in matches.get(mark[0], ""))


def any_known(several: Set[str], seen: Set[str]) -> bool:
    """For the pooled marks of a lesson. A stock phrase, a figure or most of a title in common makes no repeat."""
    by_chance = (_PHRASE, _FIGURES, _NAMES, _SHORTER_TITLE)
    return any(mark in seen for mark in several if mark[0] not in by_chance) or is_known(several, seen)


def is_about(announced: str, page: str) -> bool:
    """Whether a page has the keywords of the title and teaser that led to it."""
    wanted = set(terms(announced))
    return len(wanted & set(terms(page))) >= 0.4 * len(wanted)


def _event_marks(article: Article) -> set[str]:
    """The first figures of a report and pairs of its commonest names, each followed by its day."""
    if article.published_at is None or article.kind is SourceKind.PAPER:
        return set()
    lead = article.text[:_LEAD]
    numbers = dict.fromkeys(number.replace(",", "") for number in _FIGURE.findall(lead))
    figures = [n for n in numbers if len(n.replace(".", "").strip("0")) > 1][:_MOST_FIGURES]  # not 3 or 500
    names = sorted(name for name, _ in Counter(_NAME.findall(lead)).most_common(_MOST_NAMES))
    found = [_mark(_FIGURES, figure) for figure in figures]
    found += [_mark(_NAMES, " ".join(pair)) for pair in combinations(names, 2)]
    return {mark + str(article.published_at.toordinal()) for mark in found}


def _reports_the_same_event(story: Set[str], seen: Set[str]) -> bool:
    """A day apart at most, with four facts in common, two of them names. With no names, three figures."""
    shared = Counter(
        mark[0]
        for mark in story
        if mark[0] in (_FIGURES, _NAMES)
        and any(mark[:_MARK] + str(int(mark[_MARK:]) + days) in seen for days in (-1, 0, 1))
    )
    figures, pairs_of_names = shared[_FIGURES], shared[_NAMES]
    if any(mark[0] == _NAMES for mark in story):
        return any(figures >= 4 - names and pairs_of_names >= comb(names, 2) for names in (2, 3, 4))
    return figures >= 3


def _phrase_marks(text: str) -> set[str]:
    """The phrases with the lowest hashes: a sample that two copies of a text draw alike."""
    words = terms(text[:_OPENING])
    starts = range(max(len(words) - _PHRASE_WORDS + 1, 1))
    every = {_mark(_PHRASE, " ".join(words[start : start + _PHRASE_WORDS]) or text) for start in starts}
    return set(sorted(every)[:_PHRASES])


def _title_marks(title: str) -> set[str]:
    words = sorted(terms(_OUTLET.sub("", title[:300]))[:_LONGEST_TITLE])
    if len(words) < _TELLING_TITLE:
        return set()
    # Numbers stay, since they tell a sequel or a new version from the last.
    shorter = (words[:i] + words[i + 1 :] for i, word in enumerate(words) if not word.isdigit())
    return {_mark(_TITLE, " ".join(words)), *(_mark(_SHORTER_TITLE, " ".join(rest)) for rest in shorter)}


def _mark(kind: str, value: str) -> str:
    return kind + hashlib.blake2b(value.encode(), digest_size=6).hexdigest()
