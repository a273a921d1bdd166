"""What to ask about a card, and in what order. A small model ignores advice, so its replies have a grammar."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, create_model

from syllabot.agent.small.facts import Fact
from syllabot.agent.small.figures import FIGURE
from syllabot.agent.small.glossary import Glossary
from syllabot.agent.small.phrases import Kind, Term, listed_in, place_of, spans_in
from syllabot.text.sentences import sentences, terms

WORD = r"[A-Za-z0-9%$'`’()–.,+*/=_-]{1,24}"  # bounded, or it can run on without a space
GAP = "_____"
QUOTES = "'`"
_LONGEST_GAPPED = 180
_MOST_WORDS_BESIDE_A_KEY = 4
# The ranks of tries, after those of the telling kinds of key.
_FREE_CHOICE, _GAP, _SECOND_CHOICE, _ANY_GAP, _LATER_WORDS = range(Kind.THING, Kind.THING + 5)
_PAIRED = re.compile(rf"(?<!,) (?:and|n?or) (?:the )?{GAP}|{GAP} (?:and|n?or) |, {GAP}, ")
_CLAUSE_END = re.compile(r"[;.] |, and |,? (?:and that|while|but|whereas) ")
_ASKS_FOR_A = re.compile(r"^Which \w+")
_ARTICLE_AT_END = re.compile(r"\b(?:[Tt]he|[Aa]n?) $")
_VAGUE = re.compile(r"\b(?:variety|various|several|many|some|certain|things?|a (?:number|lot) of)\b")
_ASKING_WORDS = frozenset(
    terms(
        "many much happens main primary purpose kind type part name called known result example percentage "
        "year century function statement term condition method process located according following true "
        "use describe reason"
    )
)


class Try(NamedTuple):
    fact: Fact
    keys: tuple[str, ...]  # of which the model picks one
    asks_why: bool = False
    as_a_gap: bool = False  # the sentence itself, without its key, needs no model


class Asked(NamedTuple):
    question: str
    key: str
    topic: str

    @property
    def subject(self) -> set[str]:
        """The keywords that set this question apart from others on its topic."""
        return (
            set(terms(_ASKS_FOR_A.sub("", self.question.replace(GAP, ""))))
            - _ASKING_WORDS
            - set(terms(self.topic))
        )


class ShortAnswer(BaseModel):
    answer: Annotated[str, Field(pattern=rf"^{WORD}( {WORD}){{0,13}}$")]


class ShortQuestion(BaseModel):
    answer: str
    question: str


def question_shape(attempt: Try) -> type[ShortQuestion]:
    """The key comes first. Left free, it asks "What is X?" and answers with the whole sentence."""
    opening = "Why" if attempt.asks_why else "(Who|Where|When|How|Which|What|In|By)"
    question = Annotated[str, Field(pattern=rf"^{opening}( {WORD}){{2,24}}\?$")]
    answer: Any = Literal.__getitem__(attempt.keys)
    return create_model("ShortQuestion", __base__=ShortQuestion, answer=answer, question=question)


def tries(facts: Sequence[Fact], topic: str, glossary: Glossary) -> list[Try]:
    """Reasons and the subject's own terms first, then the model's choice, and a gap where those fail."""
    obvious = glossary.commonest.union(terms(topic))
    ranked = [attempt for fact in facts for attempt in _tries_at(fact, topic, obvious, glossary)]
    return [attempt for _, attempt in sorted(ranked, key=lambda it: (it[0], bool(it[1].fact.context)))]


def _tries_at(fact: Fact, topic: str, obvious: Set[str], glossary: Glossary) -> Iterator[tuple[int, Try]]:
    """Each with its rank."""
    keys = [key for key in glossary.keys_in(fact.text) if _is_open(key.text, fact, obvious)]
    telling = [key for key in keys if key.kind < Kind.FIGURE and not _is_namesake(key, topic)][:1]
    for kind, text in telling:
        yield kind, Try(fact, (text,), asks_why=kind is Kind.REASON)
    taken = [key.text for key in telling]
    if spans := tuple(s for s in spans_in(fact.text) if s not in taken and _is_open(s, fact, obvious)):
        yield _SECOND_CHOICE if telling else _FREE_CHOICE, Try(fact, spans)
    # It likes a sentence's first words, so a second try must look further.
    if later := tuple(span for span in spans if 2 * fact.text.find(span) > len(fact.text)):
        yield _LATER_WORDS, Try(fact, later)
    # Another figure in the sentence would rule out some of the options.
    lone_figure = len(FIGURE.findall(fact.text)) == 1
    gaps = telling or [
        key for key in keys if key.kind is Kind.THING or (key.kind is Kind.FIGURE and lone_figure)
    ]
    short = [key for key in gaps if len(as_a_gap(fact, key.text)) <= _LONGEST_GAPPED]
    if short and not fact.context:
        key = max(short, key=glossary.uses)
        is_passing = key.kind is Kind.THING and glossary.uses(key) < 2
        yield _ANY_GAP if is_passing else _GAP, Try(fact, (key.text,), as_a_gap=True)


def _is_open(key: str, fact: Fact, obvious: Set[str]) -> bool:
    """Not what the rest of the sentence tells, nor one of a list, whose other items would answer as well."""
    own, rest = set(terms(key)), gapped(fact, key)
    is_told = bool(own) and own <= {*obvious, *terms(rest.replace(GAP, ""))}
    is_listed = any(place_of(item, key) for items in listed_in(fact.text) for item in items)
    return not (is_told or is_listed or _PAIRED.search(rest) or _VAGUE.search(key))


def _is_namesake(key: Term, topic: str) -> bool:
    return key.kind is Kind.NAME and not set(terms(topic)).isdisjoint(terms(key.text))


def as_a_gap(fact: Fact, key: str) -> str:
    """The claim up to the end of the sentence that holds the key."""
    text = gapped(fact, key)
    return text[: next(sentence.end for sentence in sentences(text) if sentence.end > text.find(GAP))]


def gapped(fact: Fact, key: str) -> str:
    """The key's article goes too, as it would rule out options that do not take it."""
    if not (place := place_of(key, fact.text)):
        return fact.text
    before, after = fact.text[: place.start()], fact.text[place.end() :]
    return f"{before if key[0] in QUOTES else _ARTICLE_AT_END.sub('', before)}{GAP}{after}"


def agrees(answer: str, asked: Asked, fact: Fact) -> bool:
    """Whether the model, asked its own question, came back to the key, and to no other name beside it."""
    said, wanted = set(terms(answer)), set(terms(asked.key))
    more = said - wanted - set(terms(f"{asked.question} {asked.topic}"))
    names = terms(" ".join(word for word in fact.text.split() if not word.islower()))
    if len(more) > _MOST_WORDS_BESIDE_A_KEY or more.intersection(names):
        return False
    return 2 * len(said & wanted) >= len(wanted) if wanted else asked.key.strip(QUOTES) in answer


def question_fault(asked: Asked, fact: Fact, source: str) -> str | None:
    """What a larger verifier would notice, and an entailment model often does not."""
    question, key, topic = asked
    known, key_terms = set(terms(f"{fact.context} {fact.text} {source}")), set(terms(key))
    if key_terms and key_terms <= set(terms(f"{question} {topic}")):
        return "the question gives away its key"
    if _VAGUE.search(question.replace("How many", "")) or re.search("example|one of", question):
        return "it has more answers than the source gives"
    if re.search(r"\bthe fact\b(?! that)|\b(?:this|these)\b", question.replace("of these", "")):
        return "it does not stand alone"
    beside = set(terms(next((c for c in _CLAUSE_END.split(fact.text) if key in c), ""))) - key_terms
    strays = 3 * len(asked.subject - known) > max(len(asked.subject), 3) or (
        len(beside) > 1 and beside.isdisjoint(terms(question))
    )
    return "it asks about something else" if strays else None
