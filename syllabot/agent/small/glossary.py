"""What the article around a chunk names. Another term of the key's family makes a fair wrong option."""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set

from syllabot.agent.small.facts import plain_sentence, stands_alone
from syllabot.agent.small.phrases import CODE, NAMES_CODE, Kind, Term, listed_in, place_of, terms_in
from syllabot.text.chunks import Chunk
from syllabot.text.links import has_link
from syllabot.text.sentences import terms

_TOO_COMMON = 20  # uses of a word that make it the subject itself
_LONGEST_SENTENCE = 700  # longer is a table or a list, and slow to search
_LONGEST_MENTION = 280
_BEFORE_A_SUBJECT = ("", "The ", "A ", "An ")  # anywhere else, a term is only mentioned in passing


class Glossary:
    def __init__(self, chunk: Chunk) -> None:
        prose = (s for s in chunk.neighbourhood.sentences if s.end - s.start <= _LONGEST_SENTENCE)
        nearest_first = sorted(prose, key=lambda s: abs(s.start - chunk.passage.start))
        self._sentences = {" ".join(s.text.split()): plain_sentence(s.text) for s in nearest_first}
        self._uses: defaultdict[Term, int] = defaultdict(int)
        self._lists = [(items, set(terms(s))) for s in self._sentences.values() for items in listed_in(s)]
        self._called: defaultdict[str, set[str]] = defaultdict(set)  # 'for': statement
        for sentence in self._sentences.values():
            for term in terms_in(sentence):
                self._uses[term] += 1
            for found in CODE.finditer(sentence):
                if called := NAMES_CODE.match(sentence, found.end()):
                    self._called[found[0]].add(called[0].replace("clause", "statement"))
        counts = Counter(terms(" ".join(self._sentences)))
        self.vocabulary = frozenset(counts)
        self.commonest = frozenset(word for word, count in counts.most_common(1) if count > _TOO_COMMON)

    def keys_in(self, sentence: str) -> list[Term]:
        """The most telling first. A thing that recurs, and has others like it, is as good as defined."""
        found = [
            term._replace(kind=Kind.DEFINED)
            if term.kind is Kind.THING and self.uses(term) > 2 and self.family(term.text)
            else term
            for term in terms_in(sentence)
        ]
        return sorted(found, key=lambda term: term.kind)

    def uses(self, term: Term) -> int:
        return self._uses.get(term, 0)

    def family(self, key: str) -> list[str]:
        """The terms of its form that are the same sort of code, end as it does, or like it are defined."""
        *first, last = key.split()

        def is_kin(term: Term) -> bool:
            if CODE.fullmatch(key):
                sorts = self._called.get(key)
                return term.kind is Kind.CODE and not (sorts and sorts.isdisjoint(self._called[term.text]))
            if first and self._uses[term] > 1 and term.text.split()[len(first) :] == [last]:
                return True
            return term.kind is Kind.DEFINED and Term(Kind.DEFINED, key) in self._uses

        kin = (term.text for term in self._uses if _form(term.text) == _form(key) and is_kin(term))
        return [text for text in dict.fromkeys(kin) if text != key]

    def other_reasons(self, key: str, subject: Set[str]) -> list[str]:
        """Those that the article gives for other things. A model's own are too often true as well."""
        return [
            text
            for kind, text in self._uses
            if kind is Kind.REASON and text.startswith("to ") == key.startswith("to ")
            if all(subject.isdisjoint(terms(sentence)) for sentence in self.mentions(text))
        ]

    def cousins(self, key: str) -> list[str]:
        """Code that is written like the key, whatever its sort."""
        return [text for kind, text in self._uses if kind is Kind.CODE and _form(text) == _form(key)]

    def swaps(self, key: str, subject: Set[str]) -> Iterator[str]:
        """The key with a word changed for one that is listed with it, unless that list is about `subject`."""
        for items, words in self._lists:
            for item in items if 2 * len(subject & words) < max(len(subject), 1) else ():
                if place := place_of(item, key):
                    before, after = key[: place.start()], key[place.end() :]
                    for other in (other for other in items if other != item and _form(other) == _form(item)):
                        article = "an " if other[0] in "aeiou" else "a "
                        yield re.sub(r"\ban? $", article, before) + other + after

    def mentions(self, text: str) -> list[str]:
        """The sentences that hold `text`, without their asides."""
        return [sentence for sentence in self._sentences.values() if place_of(text, sentence)]

    def word_on(self, text: str, outside: str) -> str | None:
        """The nearest of the article's own sentences that is about `text`."""
        about = (
            sentence
            for sentence, plain in self._sentences.items()
            if (place := place_of(text, plain))
            and plain[: place.start()] in _BEFORE_A_SUBJECT
            and len(sentence) <= _LONGEST_MENTION
            and sentence not in " ".join(outside.split())
            and stands_alone(plain)
            and not has_link(sentence)
        )
        return next(about, None)


def _form(text: str) -> tuple[bool, ...]:
    bare = text.strip("'`")
    if bare == text:
        return text[0].isupper(), text.islower() and text.endswith("s")
    return bare[0].isupper(), bare[0].isalpha(), bare.endswith(")"), keyword.iskeyword(bare), len(bare) == 1
