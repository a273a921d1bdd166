"""Answers without a capable writer: the source's own sentence, picked by cross-encoders.

An embedded chat model is slow, misstates its sources and cannot tell when they hold no answer.
"""

import re
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from syllabot.agent.answer.desk import Desk
from syllabot.agent.answer.plan import Plan, clean_queries
from syllabot.agent.answer.research import Research
from syllabot.agent.evidence import Evidence, Passage
from syllabot.agent.guard import screen
from syllabot.agent.staff import Staff
from syllabot.agent.verify.wording import is_english
from syllabot.agent.wording import has_link
from syllabot.domain.answers import Answer, AnswerSentence, Question
from syllabot.domain.articles import Article
from syllabot.domain.text import KeywordIndex, terms
from syllabot.run import Run

_CANDIDATES = 12
_FINALISTS = 3
# In log odds. A text need not be so plainly relevant if the reader finds the answer in it.
_SURELY_RELEVANT, _RELEVANT, _ANSWERABLE = 1.0, -1.0, -7.0
_MOST_WORDS = 55  # of several sentences
_SHORTEST, _LONGEST = 20, 600  # characters

_SMALL_TALK = {
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| syllabot)?|how are you|help"
    r"|who are you|what (?:are you|can you do)|how (?:do you|does (?:this|the) bot|does this) work": (
        "Hello! Ask me a question and I'll quote the source that answers it. "
        "/learn starts a course, and /help lists the rest."
    ),
    r"(?:thanks|thank you)(?: a lot| so much| very much)?|ok|okay|great|cool|nice|got it|bye": "Any time!",
    r"안녕(?:하세요)?|반가워요?|도와 ?줘|(?:너는? )?누구(?:야|세요)": (
        "안녕하세요! 질문하시면 답이 담긴 출처를 인용해 드려요. "
        "/learn 으로 강좌를 시작하고, /help 로 나머지를 볼 수 있어요."
    ),
    r"고마워요?|고맙습니다|감사(?:합니다|해요)?|알겠어요?": "언제든지요!",
}
_POINTS_BACK = re.compile(
    r"\b(?:its?|they|them|their|s?he|his|her|him|th(?:is|at)(?=\W*$| (?:work|mean|happen|matter)))\b", re.I
)
_NAME = re.compile(r"(?<=\w )[A-Z]\w")
_ASKS_FOR_A_FACT = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)
_WANTS_EXPLAINING = re.compile(r"how (?!many|much|long|old|far)|why|explain|what (?:is|are|does)\b", re.I)
_LEANS_ON_THE_LAST = re.compile(r"(?:It|Its|They|Their|He|His|She|Her|This|These|That|Those|Such)\b")


class _Candidate(NamedTuple):
    sentence: Passage
    quote: Passage  # with any neighbour that it needs
    setting: Passage  # the quote, from the start of the sentence before


async def answer_by_quoting(run: Run, staff: Staff, question: Question, desk: Desk) -> Answer:
    await screen(run, staff, question.text)
    said = " ".join(re.findall(r"\w+", question.text.casefold()))
    for pattern, reply in _SMALL_TALK.items():
        if re.fullmatch(pattern, said):
            return Answer(sentences=(AnswerSentence(text=reply),), direct=True)

    standalone = _standalone(question)
    plan = Plan(question=standalone, library=clean_queries([standalone]))
    pairs = pairwise([*standalone.split(), ""])  # whether a word counts can depend on the next
    keywords = " ".join(word for word, after in pairs if terms(f"{word} {after}") != terms(after))
    async with Research(run, question, desk) as research:
        # The web is asked only for what the library lacks.
        with_web = [plan.model_copy(update={"web": clean_queries([keywords])})]
        for step in [plan, *with_web * any(source.remote for source in desk.sources)]:
            research.follow(step)
            passages = await research.passages(step)
            if chosen := await _best_sentence(run, desk, standalone, passages):
                sentence = AnswerSentence(text=" ".join(chosen.text.split()), citations=(chosen.cite(),))
                return research.conclude(plan, Answer(sentences=(sentence,), quoted=True), [chosen.article])
        return research.conclude(plan, Answer(missing=plan.library, quoted=True), [])


def _standalone(question: Question) -> str:
    """A question that points back, and names nobody, is about what was last adopted or replied to."""
    text = question.text
    if _NAME.search(text) or (terms(text) and not _POINTS_BACK.search(text)):
        return text
    if question.replied_to:
        # A card opens with its place in the course, then its title.
        return (
            f"{' '.join([line for line in question.replied_to.text.splitlines() if line][:2])[:120]}: {text}"
        )
    adopted = question.searches[-1].adopted if question.searches else ()
    return f"{adopted[0]}: {text}" if adopted else text


async def _best_sentence(run: Run, desk: Desk, question: str, passages: Sequence[Article]) -> Passage | None:
    candidates = _candidates(question, passages)
    if not candidates:
        return None
    texts = [_titled(candidate.sentence) for candidate in candidates]
    english = is_english(question) and is_english(" ".join(texts))
    odds = await desk.reranker.relevance(run, question, texts, english=english)
    await run.note("answer/review", decision=True, log_odds=round(max(odds), 2))
    if not (english and _ASKS_FOR_A_FACT.search(question)):
        return candidates[odds.index(max(odds))].quote if max(odds) >= _SURELY_RELEVANT else None
    # Relevance alone would give a question with a false premise the nearest sentence.
    for relevance, candidate in nlargest(_FINALISTS, zip(odds, candidates, strict=True), itemgetter(0)):
        if relevance < _RELEVANT:
            break
        if await desk.reranker.answerability(run, question, _titled(candidate.setting)) >= _ANSWERABLE:
            return candidate.quote
    return None


def _titled(passage: Passage) -> str:
    return f"{passage.article.title}: {' '.join(passage.text.split())}"


def _candidates(question: str, passages: Sequence[Article]) -> list[_Candidate]:
    """The likeliest sentences."""
    found, ranks = [], []
    for rank, passage in enumerate(passages):
        sentences = Evidence([Passage(passage, 0, len(passage.text))]).sentences
        for position, sentence in enumerate(sentences):
            if _is_quotable(sentence):
                quote = _in_context(question, sentences, position)
                setting = quote._replace(start=sentences[max(position - 1, 0)].start)
                found.append(_Candidate(sentence, quote, setting))
                ranks.append(rank)
    scores = KeywordIndex([candidate.sentence.text for candidate in found]).scores(question)
    merit = [
        score / max(scores.max(), 1e-6) + 1 / (1 + rank / 3)
        for score, rank in zip(scores, ranks, strict=True)
    ]
    return [found[i] for i in sorted(range(len(found)), key=lambda i: -merit[i])[:_CANDIDATES]]


def _in_context(question: str, sentences: Sequence[Passage], position: int) -> Passage:
    """With the sentence that it leans on, and with the next one if the question wants explaining."""
    quote = sentences[position]
    if position and _LEANS_ON_THE_LAST.match(quote.text):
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
