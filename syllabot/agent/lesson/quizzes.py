"""Drafts and checks quizzes until there are enough. Drafts are cheap, so checks are made sparingly."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from syllabot.agent.evidence import grounds
from syllabot.agent.lesson import quiz_form
from syllabot.agent.lesson.drafts import Past, Unusable
from syllabot.agent.lesson.small.drafts import drafter_for
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.staff import Staff
from syllabot.agent.verify.contract import KeyedQuestion, Statement
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lesson import Assignment, Card, Quiz
from syllabot.models.turns import in_background
from syllabot.run import Run

DRAFTS_PER_QUIZ = 8  # the bound on topping up
MOST_ROUNDS = 5
_THRIFTY_ROUNDS = 3  # without spares, when nobody waits for the lesson
_WIDEST_QUOTE = 520
_MARGIN = 2.2  # standard deviations; generous, as repeats and over-long keys also use up drafts


class _Draft(NamedTuple):
    quiz: Quiz
    stretch: Stretch


class QuizDesk:
    """The quizzes of one lesson. Its stretches may change while it works, as their cards pass or fail."""

    def __init__(self, run: Run, staff: Staff, stretches: Sequence[Stretch], assignment: Assignment) -> None:
        self._run, self._staff, self._assignment = run, staff, assignment
        self._drafter = drafter_for(run, staff.writer, assignment)
        self._stretches = list(stretches)
        self._waiting: list[_Draft] = []
        self._passed: list[_Draft] = []
        self._turns: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._small = staff.writer.profile.small_jobs
        self._one_at_a_time = asyncio.Lock()
        self._rounds = 0
        self._stopped = False
        past = [reflection.figures for reflection in assignment.reflections]
        # Two passes in five are assumed, until this topic's own record outweighs them.
        self._checked = 5 + sum(figures.get("quizzes_checked", 0) for figures in past)
        self._accepted = 2 + sum(figures.get("quizzes_passed", 0) for figures in past)

    @property
    def quizzes(self) -> list[Quiz]:
        passed = [draft.quiz for s in self._stretches for draft in self._passed if draft.stretch is s]
        return quiz_form.balanced(passed, self._assignment.quizzes)

    def add(self, stretch: Stretch) -> None:
        self._stretches.append(stretch)

    def withdraw(self, stretch: Stretch) -> None:
        """A stretch that no card teaches is not asked about."""
        self._stretches.remove(stretch)
        self._waiting = [draft for draft in self._waiting if draft.stretch is not stretch]

    async def fill(self, cards: Sequence[Card] = ()) -> list[Quiz]:
        """Work until there are enough, or a bound or the budget is reached, and return what passed."""
        async with self._one_at_a_time:
            try:
                while self._stretches and (missing := self._assignment.quizzes - len(self.quizzes)):
                    expected, ample = self._drafts_for(missing)
                    if not self._waiting and not await self._draft(ample, cards):
                        break
                    await self._check(expected)
            except OverBudget:
                self._stopped = True
            return self.quizzes

    def _drafts_for(self, missing: int) -> tuple[int, int]:
        """How many it should take, and how many are nearly always enough, which spares a round."""
        if self._small:
            return missing, missing  # it writes one at a time, so drafting ahead gains nothing
        rate = self._accepted / self._checked
        has_time = self._run.scheduled or in_background.get()
        margin = 0 if has_time and self._rounds < _THRIFTY_ROUNDS else _MARGIN
        spares = margin * math.sqrt(missing * (1 - rate))
        return math.ceil(missing / rate), math.ceil((missing + spares) / rate)

    async def _draft(self, count: int, cards: Sequence[Card]) -> bool:
        count = min(count, DRAFTS_PER_QUIZ * self._assignment.quizzes - self._turns.total())
        if self._stopped or (self._rounds == MOST_ROUNDS and not self._small) or count <= 0:
            return False
        self._rounds += 1
        past = Past(cards, self.quizzes, [fault for fault, _ in self._faults.most_common(3)])
        stretches, jobs = [], []
        for _ in range(count):
            stretches.append(stretch := min(self._stretches, key=lambda stretch: self._turns[stretch.id]))
            jobs.append(self._drafter.quiz(stretch, self._turns[stretch.id], past))
            self._turns[stretch.id] += 1
        results = await asyncio.gather(*jobs, return_exceptions=True)
        for stretch, result in zip(stretches, results, strict=True):
            if isinstance(result, Quiz | Unusable):
                await self._admit(stretch, result)
            elif result is not None and not isinstance(result, ModelError | OverBudget):
                raise result
        # A writer that fails several calls, and answers none, is not asked again.
        self._stopped = count > 1 and all(isinstance(result, BaseException) for result in results)
        return True

    async def _admit(self, stretch: Stretch, quiz: Quiz | Unusable) -> None:
        if isinstance(quiz, Unusable):
            await self._reject(quiz.fault, *quiz.words)
        elif fault := quiz_form.fault(quiz, self._assignment.language):
            await self._reject(fault, quiz.question, *quiz.options)
        elif any(quiz_form.repeats(quiz, other.quiz) for other in (*self._passed, *self._waiting)):
            await self._reject("it repeats another question", quiz.question, *quiz.options)
        elif stretch in self._stretches:
            self._waiting.append(_Draft(quiz_form.shuffled(quiz), stretch))

    async def _reject(self, fault: str, *words: str) -> None:
        self._faults[fault] += 1
        await self._run.note("lesson/quiz-rejected", ok=False, fault=fault, draft=list(words))

    async def _check(self, count: int) -> None:
        self._waiting.sort(key=lambda draft: quiz_form.odds_by_length(draft.quiz))
        batch, self._waiting = self._waiting[:count], self._waiting[count:]
        if not batch:
            return
        questions = [
            keyed_question(quiz, _widened(quiz, stretch) if self._small else quiz.citation)
            for quiz, stretch in batch
        ]
        verdicts = await self._staff.verifier.check_keys(self._run, questions)
        keyed = [draft for draft, verdict in zip(batch, verdicts, strict=True) if verdict.accepted]
        passed = await self._check_reasons(keyed)
        self._passed += passed
        self._checked += len(batch)
        self._accepted += len(passed)
        await self._run.note("lesson/quizzes-checked", checked=len(batch), passed=len(passed))

    async def _check_reasons(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        """An unsupported reason is left out. Without the key's reason, so is the quiz."""
        stated = [(_stated(reason, quiz), stretch) for quiz, stretch in drafts for reason in quiz.reasons]
        quoted = {statement for statement, stretch in stated if _is_quotation(statement.text, stretch)}
        statements = [statement for statement, _ in stated if statement.text and statement not in quoted]
        verdicts = await self._staff.verifier.check_claims(self._run, statements)
        supported = quoted.union(
            s for s, verdict in zip(statements, verdicts, strict=True) if verdict.accepted
        )
        passed = []
        for quiz, stretch in drafts:
            reasons = tuple(reason if _stated(reason, quiz) in supported else "" for reason in quiz.reasons)
            if reasons[quiz.answer]:
                passed.append(_Draft(quiz.model_copy(update={"reasons": reasons}), stretch))
            else:
                await self._reject(
                    "the source does not support its explanation", quiz.question, quiz.explanation
                )
        return passed


def _is_quotation(reason: str, stretch: Stretch) -> bool:
    """A whole sentence of the article, marked as one, is its own receipt."""
    return reason.startswith("“") and any(
        reason == f"“{' '.join(sentence.text.split())}”" for sentence in stretch.neighbourhood.sentences
    )


def _stated(reason: str, quiz: Quiz) -> Statement:
    return Statement(text=reason, evidence=grounds(quiz.citation))


def _widened(quiz: Quiz, stretch: Stretch) -> Citation:
    """A small writer cites one sentence. Those around it may show that a wrong option is true as well."""
    evidence, citation = stretch.evidence, quiz.citation
    cited = [n for n, sentence in enumerate(evidence.sentences, 1) if sentence.text in citation.quote]
    for number in (cited[-1] + 1, cited[0] - 1):
        wider = evidence.cite([*cited, number])
        if len(wider) == 1 and len(wider[0].quote) <= _WIDEST_QUOTE and "\n\n" not in wider[0].quote:
            cited, citation = [*cited, number], wider[0]
    return citation


def keyed_question(quiz: Quiz, passage: Citation, objection: str = "") -> KeyedQuestion:
    return KeyedQuestion(
        question=quiz.question,
        options=quiz.options,
        answer=quiz.answer,
        evidence=grounds(passage),
        objection=objection,
    )
