"""The sentences of a chunk that are worth a learner's time, and that a small model can work with."""

import re
from collections import Counter
from typing import NamedTuple

from syllabot.agent import wording
from syllabot.domain.courses import Level
from syllabot.domain.lessons import ClaimRole, LessonSpec
from syllabot.text.chunks import Chunk
from syllabot.text.sentences import terms

_FEWEST = 3
_FACTS_AT_LEVEL = (5, 6, 7, 7, 8)
_SHORTEST, _LONGEST = 40, 300

_MARKUP = re.compile(r"(?<![\w`*])\*{1,2}(?=\w)|(?<=[\w:])\*{1,2}(?![\w`*])|\[(?=[^\]]+\]\()|\]\([^)]*\)")
_ASIDE = re.compile(
    r"(?<![(\[,=]) \((?![A-Z]{2,6}s?\))[^()]*\)(?!\w)|(?<=[.,\s])\[[\w .]{1,20}\]|(?<=[.,]):\d[\d,–]*|^:\d[\d,–]* "
)
_QUOTATION_MARK = re.compile("[‘']?\"['’]?")
_WHOLE_LEAD_IN = re.compile(r"(?<=[a-z]{5})(?<!clude)(?<!ample)(?<![ ]ways):$")  # to a code block or a list
_CONNECTIVE = re.compile(
    r"^(?:(?:However|Thus|Therefore|Also|Moreover|Furthermore|In addition|Additionally|Nevertheless|Indeed"
    r"|So|In fact|Finally|Conversely|Meanwhile|Similarly|In (?:contrast|particular|general)"
    r"|On the other hand),|Note that|But|And) "
)
_NOT_A_FACT = re.compile(
    r"\b(?:[Ww]e(?:['’]ll|['’]ve| will| saw| have| can see)|[Ll]et['’]s|I|[Yy]ou['’]ll|[Ss]ee|[Hh]ere"
    r"|the following|as follows|(?:read|learn|out) more|[Cc]heck out|(?:Changed|New) in version|sections?"
    r"|below|above|[Tt]his (?:chapter|page|course|guide|article)|implementation detail)\b|::=|>>>|[{}|#]"
)
_LEANS_BACK = re.compile(
    r"^(?:(?:\w+ ){1,3}\w+, )?(?:this|these|that|those|it|its|they|their|he|his|she|her|such"
    r"|another|other|both|then|otherwise|instead|each of|for (?:example|instance)"
    r"|from there|the (?:former|latter|other|same))\b"
    r"|\b(?:this|these|such(?! as| that)|the (?:former|latter)|as a result)\b",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"\b(?:because|so that|, so|therefore|thus|thereby|hence|allow(?:s|ing)|(?<!he )allowed|enabl\w+|led to|leads? to"
    r"|result(?:s|ed|ing)? in|as a result|caus(?:es|ed|ing)|prevent\w*|in order to|due to|useful|important"
    r"|essential|makes? it)\b",
    re.IGNORECASE,
)
_CONCRETE = re.compile(
    r"\d(?:%| (?:percent|[mb]illion))|\b(?:for (?:example|instance)|showed|found that|estimated?|stud(?:y|ies))\b",
    re.IGNORECASE,
)


class Fact(NamedTuple):
    number: int  # of its sentence in the chunk's evidence
    text: str  # that sentence, without asides and markup
    context: str  # the sentence before, where this one leans on it
    opens_paragraph: bool = False
    role: ClaimRole = ClaimRole.MAIN

    @property
    def numbers(self) -> list[int]:
        return [self.number - 1, self.number] if self.context else [self.number]


def key_facts(chunk: Chunk, spec: LessonSpec) -> list[Fact]:
    """What the card says and the quizzes ask about, in the source's order. Easier levels get less of it."""
    facts, chapter = plain_facts(chunk), spec.chapter
    keywords = {fact: set(terms(fact.text)) for fact in facts}
    mentions = Counter(word for words in keywords.values() for word in words)
    wanted = set(terms(" ".join((chapter.title, *chapter.concepts, *spec.missed_concepts))))
    comfortable = 110 + 25 * spec.level
    chosen: list[Fact] = []

    def follows(fact: Fact) -> bool:
        return any(other.number == fact.number - 1 for other in chosen)

    def is_open(fact: Fact) -> bool:
        is_new = all(2 * len(keywords[fact] - keywords[other]) > len(keywords[fact]) for other in chosen)
        return is_new and (not fact.context or follows(fact))

    def worth(fact: Fact) -> float:
        words = keywords[fact]
        central = sum(mentions[word] > 1 for word in words) / (len(words) + 2) + 0.2 * bool(words & wanted)
        # Taken from the middle of a paragraph, a sentence can seem to be about the one before it on the card.
        in_place = 0.4 * (fact.opens_paragraph or follows(fact)) + (fact is facts[0]) - facts.index(fact) / 25
        return central + in_place - max(len(fact.text) - comfortable, 0) / 200

    further = spec.past_the_scale * (1 if spec.level >= Level.ADVANCED else -1)
    for _ in range(_FACTS_AT_LEVEL[spec.level - 1] + further):
        if candidates := list(filter(is_open, facts)):
            chosen.append(max(candidates, key=worth))
    return _with_roles(sorted(chosen))


def can_teach(chunk: Chunk) -> bool:
    facts = plain_facts(chunk)
    return len(facts) >= _FEWEST and sum(not fact.context for fact in facts) >= _FEWEST - 1


def plain_facts(chunk: Chunk) -> list[Fact]:
    """The sentences that state something, and can be understood with the one before at most."""
    facts, before = [], ""
    for number, sentence in enumerate(chunk.evidence.sentences, 1):
        text = plain_sentence(sentence.text)
        leans = _LEANS_BACK.search(text)
        if _is_fact(text) and (before or not leans):
            opens = "\n" in sentence.article.text[max(sentence.start - 2, 0) : sentence.start]
            facts.append(Fact(number, text, before if leans else "", opens))
        before = text if _is_sentence(text) else ""
    return facts


def stands_alone(text: str) -> bool:
    return _is_fact(text) and not _LEANS_BACK.search(text)


def _is_fact(text: str) -> bool:
    return _is_sentence(text) and not _NOT_A_FACT.search(text) and not wording.fault(text, "en")


def _is_sentence(text: str) -> bool:
    return _SHORTEST <= len(text) <= _LONGEST and bool(re.fullmatch(r"[A-Z`'].*\.", text))


def plain_sentence(sentence: str) -> str:
    # A double quotation mark that a small model copies would end its JSON string.
    text = _ASIDE.sub("", _MARKUP.sub("", " ".join(sentence.split()))).strip()
    text = _QUOTATION_MARK.sub("'", text)
    if len(text) > _LONGEST / 2 and len(first := text.partition("; ")[0]) >= _SHORTEST:
        text = first.rstrip(".") + "."
    text = _WHOLE_LEAD_IN.sub(".", text)
    text = _CONNECTIVE.sub("", text)
    return text[:1].upper() + text[1:] if _CONNECTIVE.match(sentence) else text


def _with_roles(facts: list[Fact]) -> list[Fact]:
    """Each sentence is said once. A role that none fits is left out, since a small model would make it up."""
    leaned_on = {fact.number - 1 for fact in facts if fact.context}
    free = [fact for fact in facts[1:] if not fact.context and fact.number not in leaned_on]
    roles = {}
    for role, cue in ((ClaimRole.WHY, _CAUSE), (ClaimRole.EVIDENCE, _CONCRETE)):
        if fitting := [fact for fact in free if cue.search(fact.text)]:
            roles[fitting[-1]] = role
            free.remove(fitting[-1])
    if free and len(facts) - len(roles) > _FEWEST:
        mentions = Counter(word for fact in facts for word in set(terms(fact.text)))

        def pith(fact: Fact) -> float:
            words = set(terms(fact.text))
            return sum(mentions[word] - 1 for word in words) / (len(words) + 2)

        roles[max(free, key=pith)] = ClaimRole.TAKEAWAY
    return [fact._replace(role=roles.get(fact, ClaimRole.MAIN)) for fact in facts]
