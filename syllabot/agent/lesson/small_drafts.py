"""The same jobs for a small model, one sentence at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from syllabot.agent.lesson import quiz_form
from syllabot.agent.lesson.drafts import ClaimDraft, Drafter, FullDrafter, Unusable
from syllabot.agent.lesson.facts import Fact, key_facts
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.lesson.wording import tidy
from syllabot.domain.articles import Citation
from syllabot.domain.lesson import Assignment, ClaimRole, Quiz
from syllabot.domain.text import terms
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run

_MOST_KEY_WORDS = 9
_LONGEST_QUOTE = 520
_GIST_FACTS = 3


class Restatement(BaseModel):
    plain: str


class Gist(BaseModel):
    remember: str
    title: str


class ShortQuiz(BaseModel):
    question: str
    answer: str
    wrong: list[str] = Field(min_length=4, max_length=4)  # one spare, for code to choose from


def drafter_for(run: Run, writer: ChatModel, assignment: Assignment) -> Drafter:
    return (SmallDrafter if writer.small else FullDrafter)(run, writer, assignment)


@dataclass(frozen=True)
class SmallDrafter:
    run: Run
    writer: ChatModel
    assignment: Assignment

    async def card(self, stretch: Stretch) -> tuple[str, list[ClaimDraft]]:
        facts = key_facts(stretch, self.assignment)
        claims = [await self._restate(stretch, fact) for fact in facts]
        prompt = render("lesson/small/gist", stretch=stretch, facts=facts[:_GIST_FACTS])
        gist = await self.writer.ask(self.run, prompt, Gist, max_tokens=100)
        # It cannot cite, so code finds the sentences that its words came from.
        cited = _origins(gist.remember, facts[:_GIST_FACTS])
        return gist.title, [*claims, ClaimDraft(ClaimRole.TAKEAWAY, gist.remember, cited)]

    async def _restate(self, stretch: Stretch, fact: Fact) -> ClaimDraft:
        prompt = render("lesson/small/claim", assignment=self.assignment, stretch=stretch, fact=fact)
        reply = await self.writer.ask(self.run, prompt, Restatement, max_tokens=120)
        return ClaimDraft(fact.role, reply.plain, fact.numbers)

    async def repairs(self, stretch: Stretch, failed: Sequence[tuple[ClaimDraft, str]]) -> list[ClaimDraft]:
        """It would only say the same again, so a failed claim goes straight to its quotation."""
        return []

    async def quiz(self, stretch: Stretch, turn: int, faults: Sequence[str]) -> Quiz | Unusable:
        facts = sorted(
            key_facts(stretch, self.assignment), key=lambda fact: (bool(fact.context), fact.number)
        )
        lap, place = divmod(turn, len(facts))
        fact = facts[place]
        prompt = render("lesson/small/quiz", assignment=self.assignment, stretch=stretch, fact=fact, lap=lap)
        draft = await self.writer.ask(self.run, prompt, ShortQuiz, max_tokens=160)
        key, wrong = _option(draft.answer), [_option(text) for text in draft.wrong]
        options = (key, *_best_wrong(key, wrong))
        if fault := _fault(draft.question, options, fact):
            return Unusable(fault, (draft.question, key, *wrong))
        return Quiz(
            question=tidy(draft.question),
            options=options,
            answer=0,
            reasons=(fact.text, "", "", ""),
            concept=stretch.heading or self.assignment.chapter.title,
            difficulty=self.assignment.level,
            citation=_with_neighbours(stretch, fact),
        )


def _origins(text: str, facts: Sequence[Fact]) -> list[int]:
    unexplained = set(terms(text))
    numbers: list[int] = []
    for _ in range(2):
        fact = max(facts, key=lambda fact: len(unexplained.intersection(terms(fact.text))))
        if not numbers or unexplained.intersection(terms(fact.text)):
            numbers += fact.numbers
        unexplained.difference_update(terms(fact.text))
    return numbers


def _option(text: str) -> str:
    return " ".join(text.split()).rstrip(".")


def _best_wrong(key: str, wrong: Sequence[str]) -> list[str]:
    """Up to three that differ from the key and each other: the longest, then the nearest to it in length."""
    distinct: list[str] = []
    for option in wrong:
        if not any(_overlap(option, other) for other in (key, *distinct)):
            distinct.append(option)
    longest = max(distinct, key=len, default="")
    return sorted(distinct, key=lambda option: (option != longest, abs(len(option) - len(key))))[:3]


def _overlap(first: str, second: str) -> bool:
    """One option holds the other, as "a flare" and "a flare and a meteor" do."""
    one, other = (set(quiz_form.plain(option).split()) for option in (first, second))
    return quiz_form.are_twins(first, second) or (
        (one <= other or other <= one) and not (one ^ other) & {"not", "never", "no"}
    )


def _fault(question: str, options: Sequence[str], fact: Fact) -> str | None:
    """What a larger verifier would notice, and an entailment model cannot."""
    key, *wrong = options
    if len(options) < quiz_form.OPTIONS:
        return "two options are the same"
    if not question.endswith("?"):
        return "it is not a question"
    key_terms = set(terms(key))
    if len(key.split()) > _MOST_KEY_WORDS or len(key_terms - set(terms(fact.text))) > len(key_terms) / 3:
        return "its key is not a short span of the sentence"
    openings = {quiz_form.plain(option).split()[0] for option in wrong if option}
    if len(openings) == 1 and quiz_form.plain(key).partition(" ")[0] not in openings:
        return "its key stands out from the other options"
    return None


def _with_neighbours(stretch: Stretch, fact: Fact) -> Citation:
    """The sentences around it may show the verifier that a wrong option is true as well."""
    evidence, cited = stretch.evidence, fact.numbers
    for number in (fact.number + 1, cited[0] - 1):
        wider = evidence.cite([*cited, number])
        if len(wider) == 1 and len(wider[0].quote) <= _LONGEST_QUOTE and "\n\n" not in wider[0].quote:
            cited = [*cited, number]
    return evidence.cite(cited)[-1]
