"""The writer's jobs for a small model, one sentence at a time."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from syllabot.agent.drafts import ClaimDraft, Drafter, FullDrafter, Past, UnusableDraft
from syllabot.agent.relevance import covers
from syllabot.agent.small import options, questions
from syllabot.agent.small.facts import Fact, key_facts, plain_sentence
from syllabot.agent.small.glossary import Glossary
from syllabot.agent.small.questions import Asked, Try
from syllabot.agent.wording import tidy
from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import Card, LessonSpec
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.chunks import Chunk
from syllabot.text.sentences import sentences, terms

_TITLE_FACTS = 2


class Restatement(BaseModel):
    plain: str


class Title(BaseModel):
    title: str


def drafter_for(run: Run, writer: ChatModel, spec: LessonSpec) -> Drafter:
    return (SmallDrafter if writer.profile.small_jobs else FullDrafter)(run, writer, spec)


@dataclass(frozen=True)
class SmallDrafter:
    run: Run
    writer: ChatModel
    spec: LessonSpec
    _glossaries: dict[Chunk, Glossary] = field(default_factory=dict)

    async def card(self, chunk: Chunk) -> tuple[str, list[ClaimDraft]]:
        facts = key_facts(chunk, self.spec)
        claims = [await self._restate(fact) for fact in facts]
        prompt = render("lesson/small/title", text=" ".join(fact.text for fact in facts[:_TITLE_FACTS]))
        return (await self.writer.ask(self.run, prompt, Title, max_tokens=30)).title, claims

    async def _restate(self, fact: Fact) -> ClaimDraft:
        prompt = render("lesson/small/claim", spec=self.spec, fact=fact)
        reply = await self.writer.ask(self.run, prompt, Restatement, max_tokens=120)
        # It likes to add a sentence of its own.
        first, *more = [sentence.text for sentence in sentences(reply.plain)] or [""]
        kept = [text for text in more if covers(set(terms(fact.text)), set(terms(text)))]
        return ClaimDraft(fact.role, " ".join((first, *kept)), fact.numbers)

    async def repairs(self, chunk: Chunk, failed: Sequence[tuple[ClaimDraft, str]]) -> list[ClaimDraft]:
        """It would only say the same again, so a failed claim goes straight to its quotation."""
        return []

    async def exercise(self, chunk: Chunk, turn: int, past: Past) -> Exercise | UnusableDraft | None:
        if chunk not in self._glossaries:
            self._glossaries[chunk] = await asyncio.to_thread(Glossary, chunk)
        glossary, taught = self._glossaries[chunk], _as_taught(chunk, self.spec, past.cards)
        tries = questions.tries(taught, self.spec.interest, glossary)
        if turn >= len(tries) or any(
            exercise.explanation == tries[turn].fact.text for exercise in past.exercises
        ):
            return None
        fact, asked = tries[turn].fact, await self._ask(tries[turn])
        source = plain_sentence(chunk.evidence.sentences[fact.number - 1].text)
        if fault := questions.question_fault(asked, fact, source):
            return UnusableDraft(fault, (asked.question, asked.key))
        if not tries[turn].as_a_gap and not await self._leads_to_its_key(asked, fact):
            return UnusableDraft("its question has another answer", (asked.question, asked.key))
        if len(wrong := await self._wrong_options(asked, glossary)) < options.WRONG:
            return UnusableDraft("too few fair wrong options were found", (asked.question, asked.key, *wrong))
        citation = chunk.evidence.cite(fact.numbers)[-1]
        elsewhere = (glossary.word_on(options.bare(option), outside=citation.quote) for option in wrong)
        return Exercise(
            question=asked.question,
            options=(asked.key, *wrong),
            answer=0,
            reasons=(fact.text, *(f"“{sentence}”" if sentence else "" for sentence in elsewhere)),
            concept=chunk.heading or self.spec.chapter.title,
            difficulty=self.spec.level,
            citation=citation,
        )

    async def _ask(self, attempt: Try) -> Asked:
        fact, topic = attempt.fact, self.spec.interest
        if attempt.as_a_gap:
            return Asked(questions.as_a_gap(fact, attempt.keys[0]), attempt.keys[0], topic)
        prompt = render("lesson/small/quiz", spec=self.spec, fact=fact)
        draft = await self.writer.ask(self.run, prompt, questions.question_shape(attempt), max_tokens=90)
        return Asked(tidy(draft.question), draft.answer, topic)

    async def _leads_to_its_key(self, asked: Asked, fact: Fact) -> bool:
        """An entailment model accepts a key and a question that are both in the passage, but do not fit."""
        prompt = render("lesson/small/answer", fact=fact, question=asked.question)
        reply = await self.writer.ask(self.run, prompt, questions.ShortAnswer, max_tokens=60)
        return questions.agrees(reply.answer, asked, fact)

    async def _wrong_options(self, asked: Asked, glossary: Glossary) -> list[str]:
        """The model is asked only for what the article lacks."""
        offered: list[str] = []
        wrong = await asyncio.to_thread(options.best_wrong, asked, offered, glossary)
        for longer in (False, True):
            if options.stands_out(asked.key, wrong) if longer else len(wrong) < options.WRONG:
                prompt = render("lesson/small/options", question=asked.question, key=asked.key)
                shape = options.options_shape(asked.key, longer)
                offered += (await self.writer.ask(self.run, prompt, shape, max_tokens=140)).wrong
                wrong = await asyncio.to_thread(options.best_wrong, asked, offered, glossary)
        return wrong


def _as_taught(chunk: Chunk, spec: LessonSpec, cards: Sequence[Card]) -> list[Fact]:
    """In the card's words, which are the ones that the learner has read."""
    claims = [claim for card in cards for claim in card.claims]
    said = {claim.citation: claim for claim in claims}
    taught = []
    for fact in key_facts(chunk, spec):
        claim = said.get(chunk.evidence.cite(fact.numbers)[0])
        if claim and not claim.quoted:
            taught.append(fact._replace(text=claim.text.replace('"', "'")))
        elif claim or not claims:
            taught.append(fact)
    return taught
