"""The same jobs for a small model, one sentence at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from syllabot.agent.lesson import quiz_form, small_quiz
from syllabot.agent.lesson.drafts import ClaimDraft, Drafter, FullDrafter, Past, Unusable
from syllabot.agent.lesson.facts import Fact, key_facts, plain_facts
from syllabot.agent.lesson.rank import covers
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.lesson.wording import tidy
from syllabot.domain.articles import Citation
from syllabot.domain.lesson import Assignment, Card, ClaimRole, Quiz
from syllabot.domain.text import sentences, terms
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run

_LONGEST_QUOTE = 520
_GIST_FACTS = 3
_MOST_TRIES = 16


class Restatement(BaseModel):
    plain: str


class Gist(BaseModel):
    remember: str
    title: str


def drafter_for(run: Run, writer: ChatModel, assignment: Assignment) -> Drafter:
    return (SmallDrafter if writer.small else FullDrafter)(run, writer, assignment)


@dataclass(frozen=True)
class SmallDrafter:
    run: Run
    writer: ChatModel
    assignment: Assignment

    async def card(self, stretch: Stretch) -> tuple[str, list[ClaimDraft]]:
        facts = key_facts(stretch, self.assignment)
        claims = [await self._restate(fact) for fact in facts]
        prompt = render("lesson/small/gist", facts=facts[:_GIST_FACTS])
        gist = await self.writer.ask(self.run, prompt, Gist, max_tokens=100)
        # It cannot cite, so code finds the sentences that its words came from.
        cited = _origins(gist.remember, facts[:_GIST_FACTS])
        return gist.title, [*claims, ClaimDraft(ClaimRole.TAKEAWAY, gist.remember, cited)]

    async def _restate(self, fact: Fact) -> ClaimDraft:
        prompt = render("lesson/small/claim", assignment=self.assignment, fact=fact)
        reply = await self.writer.ask(self.run, prompt, Restatement, max_tokens=120)
        # It likes to add a sentence of its own.
        first, *more = [sentence.text for sentence in sentences(reply.plain)] or [""]
        kept = [text for text in more if covers(set(terms(fact.text)), set(terms(text)))]
        return ClaimDraft(fact.role, " ".join((first, *kept)), fact.numbers)

    async def repairs(self, stretch: Stretch, failed: Sequence[tuple[ClaimDraft, str]]) -> list[ClaimDraft]:
        """It would only say the same again, so a failed claim goes straight to its quotation."""
        return []

    async def quiz(self, stretch: Stretch, turn: int, past: Past) -> Quiz | Unusable | None:
        tries = _tries(stretch, self.assignment, past.cards)
        if turn >= len(tries):
            return None
        fact, opening = tries[turn]
        wordings = {other.text for other, _ in tries if other.number == fact.number}
        if any(quiz.explanation in wordings for quiz in past.quizzes):
            return None
        prompt = render("lesson/small/quiz", assignment=self.assignment, fact=fact)
        draft = await self.writer.ask(self.run, prompt, small_quiz.question_shape(opening), max_tokens=90)
        question, key = tidy(draft.question), tidy(draft.answer).rstrip(".")
        if fault := small_quiz.question_fault(question, key, fact, self.assignment.interest):
            return Unusable(fault, (question, key))
        offered = await self._wrong_options(question, key, longer=False)
        wrong = small_quiz.best_wrong(key, offered)
        if len(wrong) < quiz_form.OPTIONS - 1 or small_quiz.stands_out(key, wrong):
            offered += await self._wrong_options(question, key, longer=True)
        if len(wrong := small_quiz.best_wrong(key, offered)) < quiz_form.OPTIONS - 1:
            return Unusable("two options are the same", (question, key, *offered))
        return Quiz(
            question=question,
            options=(key, *wrong),
            answer=0,
            reasons=(fact.text, "", "", ""),
            concept=stretch.heading or self.assignment.chapter.title,
            difficulty=self.assignment.level,
            citation=_with_neighbours(stretch, fact),
        )

    async def _wrong_options(self, question: str, key: str, *, longer: bool) -> list[str]:
        prompt = render("lesson/small/options", question=question, key=key)
        shape = small_quiz.options_shape(key, longer)
        return (await self.writer.ask(self.run, prompt, shape, max_tokens=140)).wrong


def _tries(stretch: Stretch, assignment: Assignment, cards: Sequence[Card]) -> list[tuple[Fact, str]]:
    """Each fact in the card's words, then another way in the source's, and last those left off the card."""
    taught = sorted(key_facts(stretch, assignment), key=lambda fact: bool(fact.context))
    claims = [claim for card in cards for claim in card.claims if claim.role is not ClaimRole.TAKEAWAY]
    said = {claim.citation: claim.text.replace('"', "'") for claim in claims if not claim.quoted}
    retold = [f._replace(text=said.get(stretch.evidence.cite(f.numbers)[0], f.text)) for f in taught]
    rest = [fact for fact in plain_facts(stretch) if fact.number not in {told.number for told in taught}]
    laps = ((retold, 0), (taught, 1), (rest, 0))
    return [(fact, small_quiz.openings(fact)[way]) for facts, way in laps for fact in facts][:_MOST_TRIES]


def _origins(text: str, facts: Sequence[Fact]) -> list[int]:
    unexplained = set(terms(text))
    numbers: list[int] = []
    for _ in range(2):
        fact = max(facts, key=lambda fact: len(unexplained.intersection(terms(fact.text))))
        if not numbers or unexplained.intersection(terms(fact.text)):
            numbers += fact.numbers
        unexplained.difference_update(terms(fact.text))
    return numbers


def _with_neighbours(stretch: Stretch, fact: Fact) -> Citation:
    """The sentences around it may show the verifier that a wrong option is true as well."""
    evidence, cited = stretch.evidence, fact.numbers
    for number in (fact.number + 1, cited[0] - 1):
        wider = evidence.cite([*cited, number])
        if len(wider) == 1 and len(wider[0].quote) <= _LONGEST_QUOTE and "\n\n" not in wider[0].quote:
            cited = [*cited, number]
    return evidence.cite(cited)[-1]
