"""For each skill, today's real output and a way to make another, both by the code that serves learners."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from syllabot.agent.answer.draft import Draft
from syllabot.agent.answer.plan import as_asked
from syllabot.agent.ideas.concepts import Drafter, checked_why_now, shortlist
from syllabot.agent.lesson import quiz_form
from syllabot.agent.lesson.cards import write_card
from syllabot.agent.lesson.collect import choose_query, within
from syllabot.agent.lesson.plan import plan_course
from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.stretches import Stretch, cut
from syllabot.agent.staff import Staff
from syllabot.domain.answers import Question
from syllabot.domain.articles import Citation
from syllabot.domain.course import Course
from syllabot.domain.errors import Insufficient
from syllabot.domain.ideas import Commission, Trend
from syllabot.domain.lesson import Assignment, Card, Lesson, Quiz
from syllabot.domain.runs import DataSource, Step
from syllabot.domain.skills import Effort, Work
from syllabot.run import Run
from syllabot.sources.source import Source

Notes = tuple[str, ...]  # learnings, and after them a strategy or a judge's advice


class Piece(NamedTuple):
    work: Work
    part: Card | Quiz | None = None  # what could take the original's place in a lesson


class Craft(NamedTuple):
    make: Callable[[Notes], Awaitable[Piece | None]]  # None if nothing passed its checks
    real: Piece | None = None  # unset where learners' own outputs are personal, so that one has to be made


@dataclass(frozen=True)
class Workshop:
    """Works from one shared lesson, which holds nothing personal."""

    run: Run
    staff: Staff
    assignment: Assignment
    lesson: Lesson

    def cards(self) -> Craft:
        card = self.lesson.cards[0]

        async def make(notes: Notes) -> Piece | None:
            stretch = await self._stretch(card.source)
            written = await write_card(self.run, self.staff, stretch, self._noted("cards", notes))
            return self._piece(card_text(written), written) if written else None

        return Craft(make, self._piece(card_text(card), card))

    def quizzes(self) -> Craft:
        if not self.lesson.quizzes:
            raise Insufficient("Today's lesson has no quiz.")
        quiz, *others = self.lesson.quizzes

        async def make(notes: Notes) -> Piece | None:
            assignment = self._noted("quizzes", notes).model_copy(update={"quizzes": 1})
            desk = QuizDesk(self.run, self.staff, [await self._stretch(quiz.citation)], assignment)
            for written in await desk.fill():
                fits = not any(quiz_form.repeats(written, other) for other in others)
                return self._piece(quiz_text(written), written if fits else None)
            return None

        return Craft(make, self._piece(quiz_text(quiz), quiz))

    def answers(self, today: date) -> Craft:
        # Not a quiz question, which often makes no sense without its options.
        card = self.lesson.cards[-1]
        asked = f"Explain: {card.title}"

        async def make(notes: Notes) -> Piece | None:
            stretch = await self._stretch(card.source)
            question = Question(text=asked, today=today, language=self.assignment.language, learnings=notes)
            async with Draft(self.run, self.staff, question, as_asked(question), [stretch.passage]) as draft:
                answer, _ = await draft.answer(lambda progress: None)
            kept = len(answer.sentences)
            await self.run.note("improve/answer-checked", supported=kept, drafted=kept + answer.removed)
            return self._piece(f"Question: {asked}\n{answer.prose}") if kept else None

        return Craft(make)

    def ideas(self, trends: Sequence[Trend]) -> Craft:
        if not trends:
            raise Insufficient("No trends are in reach.")

        async def make(notes: Notes) -> Piece | None:
            commission = Commission(language=self.assignment.language, learnings=notes)
            for concept in await Drafter(
                self.run, self.staff, commission, shortlist(trends, commission)
            ).fresh(1):
                why_now = await checked_why_now(self.run, self.staff, concept, commission.language)
                return Piece(
                    Work(subject=concept.keywords, text=f"{concept.title}\n{concept.pitch}\n{why_now}")
                )
            return None

        return Craft(make)

    def curricula(self, course: Course, steps: Sequence[Step], sources: Sequence[Source]) -> Craft:
        """`steps` are those of the run that planned `course`."""
        interest, language = self.assignment.interest, self.assignment.language

        def piece(planned: Course, planning: Sequence[Step]) -> Piece:
            chapters = (f"{chapter.title} (level {chapter.level:d})" for chapter in planned.chapters)
            effort = _effort([step for step in planning if step.step.endswith("/plan")])
            return Piece(
                Work(subject=interest, text="\n".join((f"Subject: {interest}", *chapters)), effort=effort)
            )

        async def make(notes: Notes) -> Piece:
            begun = len(self.run.steps)
            planned = await plan_course(self.run, self.staff, sources, interest, language, learnings=notes)
            return piece(planned, self.run.steps[begun:])

        return Craft(make, piece(course, steps))

    def queries(self) -> Craft:
        subject = within(self.assignment.interest, self.assignment.chapter.title)

        async def make(notes: Notes) -> Piece | None:
            begun = len(self.run.steps)
            query = await choose_query(self.run, self.staff, self._noted("queries", notes), subject, None)
            text, effort = f"Chapter: {subject}\nQuery: {query}", _effort(self.run.steps[begun:])
            return Piece(Work(subject=subject, text=text, effort=effort)) if query else None

        return Craft(make)

    def _noted(self, skill: str, notes: Notes) -> Assignment:
        return self.assignment.model_copy(update={"learnings": {skill: notes}})

    def _piece(self, text: str, part: Card | Quiz | None = None) -> Piece:
        return Piece(
            Work(subject=within(self.assignment.interest, self.assignment.chapter.title), text=text), part
        )

    async def _stretch(self, citation: Citation) -> Stretch:
        for article in self.lesson.articles:
            for stretch in await asyncio.to_thread(cut, article) if article.id == citation.article_id else ():
                if citation.quote in stretch.passage.text:
                    return stretch
        raise Insufficient("The lesson's source is no longer stored.")


def card_text(card: Card) -> str:
    return "\n".join((card.title, *(claim.text for claim in card.claims)))


def quiz_text(quiz: Quiz) -> str:
    options = (
        f"{'Right' if position == quiz.answer else 'Wrong'}: {option} ({reason})".removesuffix(" ()")
        for position, (option, reason) in enumerate(zip(quiz.options, quiz.reasons, strict=True))
    )
    return "\n".join((quiz.question, *options))


def _effort(steps: Sequence[Step]) -> Effort | None:
    calls = [step for step in steps if step.data_source is DataSource.LLM_INFERENCE]
    return Effort.of(calls) if calls else None
