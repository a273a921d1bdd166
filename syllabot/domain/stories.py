"""Recognising one story under other addresses, titles and wordings.

An article leaves a few short marks. Those of everything a learner has had are kept in one set.
"""

import hashlib
import re
from collections.abc import Set

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.links import canonical
from syllabot.domain.text import terms

# The first character of a mark says what it stands for.
_ADDRESS, _TITLE, _SHORTER_TITLE, _PHRASE = "atsp"
_OUTLET = re.compile(r" [-|–—·] (?!Part\b)[^\s\d]+(?: [^\s\d]+){0,3}$")
_TELLING_TITLE = 4  # keywords; a shorter title names a subject, not a story
_LONGEST_TITLE = 16
_OPENING = 3000  # characters; outlets cut a story from its end
_PHRASE_WORDS = 8
_PHRASES = 16
_SHARED_PHRASES = 5


def marks(article: Article) -> frozenset[str]:
    found = _phrase_marks(article.text)
    # The parts of a book or manual share an address and much of a title, and are not one story.
    if article.kind not in (SourceKind.DOCUMENT, SourceKind.REFERENCE):
        found |= _title_marks(article.title)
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
    # A title may gain or lose a word. One that swaps a word is about something else.
    matches = {_ADDRESS: _ADDRESS, _TITLE: _TITLE + _SHORTER_TITLE, _SHORTER_TITLE: _TITLE}
    return any(kind + mark[1:] in seen for mark in story for kind in matches.get(mark[0], ""))


def is_about(announced: str, page: str) -> bool:
    """Whether a page has the keywords of the title and teaser that led to it."""
    wanted = set(terms(announced))
    return len(wanted & set(terms(page))) >= 0.4 * len(wanted)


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
