"""Drafts and checks exercises until there are enough. Drafts are cheap, so checks are made sparingly."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from syllabot.agent import exercise_rules
from syllabot.agent.drafts import Past, UnusableDraft
from syllabot.agent.models import Models
from syllabot.agent.small.drafts import drafter_for
from syllabot.agent.verify.contract import KeyedQuestion, Statement
from syllabot.domain.articles import Citation
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import Card, LessonSpec
from syllabot.models.call_queue import in_background
from syllabot.run import Run
from syllabot.text.chunks import Chunk
from syllabot.text.evidence import grounds

DRAFTS_PER_EXERCISE = 8  # the bound on topping up
MOST_ROUNDS = 5
_THRIFTY_ROUNDS = 3  # without spares, when nobody waits for the lesson
_WIDEST_QUOTE = 520
_MARGIN = 2.2  # standard deviations; generous, as repeats and over-long keys also use up drafts


class _Draft(NamedTuple):
    exercise: Exercise
    chunk: Chunk


class ExerciseWriter:
    """Writes the exercises of one lesson. Its chunks may change while it works, as their cards pass or fail."""

    def __init__(self, run: Run, models: Models, chunks: Sequence[Chunk], spec: LessonSpec) -> None:
        self._run, self._models, self._spec = run, models, spec
        self._drafter = drafter_for(run, models.writer, spec)
        self._chunks = list(chunks)
        self._waiting: list[_Draft] = []
        self._passed: list[_Draft] = []
        self._turns: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._small = models.writer.profile.small_jobs
        self._one_at_a_time = asyncio.Lock()
        self._rounds = 0
        self._stopped = False
        past = [reflection.figures for reflection in spec.reflections]
        # Two passes in five are assumed, until this topic's own record outweighs them.
        self._checked = 5 + sum(figures.get("quizzes_checked", 0) for figures in past)
        self._accepted = 2 + sum(figures.get("quizzes_passed", 0) for figures in past)

    @property
    def exercises(self) -> list[Exercise]:
        passed = [draft.exercise for chunk in self._chunks for draft in self._passed if draft.chunk is chunk]
        return exercise_rules.balanced(passed, self._spec.exercises)

    def add(self, chunk: Chunk) -> None:
        self._chunks.append(chunk)

    def withdraw(self, chunk: Chunk) -> None:
        """Stop asking about a chunk that no card teaches."""
        self._chunks.remove(chunk)
        self._waiting = [draft for draft in self._waiting if draft.chunk is not chunk]

    async def fill(self, cards: Sequence[Card] = ()) -> list[Exercise]:
        """Work until there are enough, or a bound or the budget is reached, and return what passed."""
        async with self._one_at_a_time:
            try:
                while self._chunks and (missing := self._spec.exercises - len(self.exercises)):
                    expected, ample = self._drafts_for(missing)
                    if not self._waiting and not await self._draft(ample, cards):
                        break
                    await self._check(expected)
            except OverBudget:
                self._stopped = True
            return self.exercises

    def _drafts_for(self, missing: int) -> tuple[int, int]:
        """How many drafts it should take, and how many are nearly always enough, which spares a round."""
        if self._small:
            return missing, missing  # it writes one at a time, so drafting ahead gains nothing
        rate = self._accepted / self._checked
        has_time = self._run.scheduled or in_background.get()
        margin = 0 if has_time and self._rounds < _THRIFTY_ROUNDS else _MARGIN
        spares = margin * math.sqrt(missing * (1 - rate))
        return math.ceil(missing / rate), math.ceil((missing + spares) / rate)

    async def _draft(self, count: int, cards: Sequence[Card]) -> bool:
        count = min(count, DRAFTS_PER_EXERCISE * self._spec.exercises - self._turns.total())
        if self._stopped or (self._rounds == MOST_ROUNDS and not self._small) or count <= 0:
            return False
        self._rounds += 1
        past = Past(cards, self.exercises, [fault for fault, _ in self._faults.most_common(3)])
        chunks, jobs = [], []
        for _ in range(count):
            chunks.append(chunk := min(self._chunks, key=lambda chunk: self._turns[chunk.id]))
            jobs.append(self._drafter.exercise(chunk, self._turns[chunk.id], past))
            self._turns[chunk.id] += 1
        results = await asyncio.gather(*jobs, return_exceptions=True)
        for chunk, result in zip(chunks, results, strict=True):
            if isinstance(result, Exercise | UnusableDraft):
                await self._admit(chunk, result)
            elif result is not None and not isinstance(result, ModelError | OverBudget):
                raise result
        # A writer that fails several calls, and answers none, is not asked again.
        self._stopped = count > 1 and all(isinstance(result, BaseException) for result in results)
        return True

    async def _admit(self, chunk: Chunk, exercise: Exercise | UnusableDraft) -> None:
        if isinstance(exercise, UnusableDraft):
            await self._reject(exercise.fault, *exercise.words)
        elif fault := exercise_rules.fault(exercise, self._spec.language):
            await self._reject(fault, exercise.question, *exercise.options)
        elif any(
            exercise_rules.repeats(exercise, other.exercise) for other in (*self._passed, *self._waiting)
        ):
            await self._reject("it repeats another question", exercise.question, *exercise.options)
        elif chunk in self._chunks:
            self._waiting.append(_Draft(exercise_rules.shuffled(exercise), chunk))

    async def _reject(self, fault: str, *words: str) -> None:
        self._faults[fault] += 1
        await self._run.note("lesson/quiz-rejected", ok=False, fault=fault, draft=list(words))

    async def _check(self, count: int) -> None:
        self._waiting.sort(key=lambda draft: exercise_rules.odds_by_length(draft.exercise))
        batch, self._waiting = self._waiting[:count], self._waiting[count:]
        if not batch:
            return
        questions = [
            keyed_question(exercise, _widened(exercise, chunk) if self._small else exercise.citation)
            for exercise, chunk in batch
        ]
        verdicts = await self._models.verifier.check_keys(self._run, questions)
        keyed = [draft for draft, verdict in zip(batch, verdicts, strict=True) if verdict.accepted]
        passed = await self._check_reasons(keyed)
        self._passed += passed
        self._checked += len(batch)
        self._accepted += len(passed)
        await self._run.note("lesson/quizzes-checked", checked=len(batch), passed=len(passed))

    async def _check_reasons(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        """Check each option's reason. An unsupported one is left out; if it is the key's, so is the exercise."""
        stated = [
            (_stated(reason, exercise), chunk) for exercise, chunk in drafts for reason in exercise.reasons
        ]
        quoted = {statement for statement, chunk in stated if _is_quotation(statement.text, chunk)}
        statements = [statement for statement, _ in stated if statement.text and statement not in quoted]
        verdicts = await self._models.verifier.check_claims(self._run, statements)
        supported = quoted.union(
            s for s, verdict in zip(statements, verdicts, strict=True) if verdict.accepted
        )
        passed = []
        for exercise, chunk in drafts:
            reasons = tuple(
                reason if _stated(reason, exercise) in supported else "" for reason in exercise.reasons
            )
            if reasons[exercise.answer]:
                passed.append(_Draft(exercise.model_copy(update={"reasons": reasons}), chunk))
            else:
                await self._reject(
                    "the source does not support its explanation", exercise.question, exercise.explanation
                )
        return passed


def _is_quotation(reason: str, chunk: Chunk) -> bool:
    """Whether it is a whole sentence of the article in quotation marks, which needs no check."""
    return reason.startswith("“") and any(
        reason == f"“{' '.join(sentence.text.split())}”" for sentence in chunk.neighbourhood.sentences
    )


def _stated(reason: str, exercise: Exercise) -> Statement:
    return Statement(text=reason, evidence=grounds(exercise.citation))


def _widened(exercise: Exercise, chunk: Chunk) -> Citation:
    """A small writer's one cited sentence, with its neighbours, which may show that a wrong option is true."""
    evidence, citation = chunk.evidence, exercise.citation
    cited = [n for n, sentence in enumerate(evidence.sentences, 1) if sentence.text in citation.quote]
    for number in (cited[-1] + 1, cited[0] - 1):
        wider = evidence.cite([*cited, number])
        if len(wider) == 1 and len(wider[0].quote) <= _WIDEST_QUOTE and "\n\n" not in wider[0].quote:
            cited, citation = [*cited, number], wider[0]
    return citation


def keyed_question(exercise: Exercise, passage: Citation, objection: str = "") -> KeyedQuestion:
    return KeyedQuestion(
        question=exercise.question,
        options=exercise.options,
        answer=exercise.answer,
        evidence=grounds(passage),
        objection=objection,
    )
