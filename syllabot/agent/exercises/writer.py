"""Drafts and checks exercises until there are enough, and every card has one."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Self

from syllabot.agent.cards.claims import card_text
from syllabot.agent.cards.steps import CardStep, Taught
from syllabot.agent.exercises import mix, rules
from syllabot.agent.exercises.drafts import Candidate, Drafter, Past
from syllabot.agent.exercises.kinds import kind_of
from syllabot.agent.exercises.kinds.kind import UnusableDraft
from syllabot.agent.exercises.notes import exercises_on_notes
from syllabot.agent.exercises.small_jobs import SmallJobDrafter
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import KeyedQuestion, Statement
from syllabot.agent.verify.evidence import narrowed
from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.lessons import Card, LessonSpec
from syllabot.models.call_queue import in_background
from syllabot.run import Run
from syllabot.text.evidence import grounds

DRAFTS_PER_EXERCISE = 8  # the bound on topping up
_SMALL_DRAFTS_PER_EXERCISE = 3  # each takes seconds
_MOST_ROUNDS = 8
_THRIFTY_ROUNDS = 4  # without spares, when nobody waits for the lesson
_LARGEST_ROUND = 2.4  # drafts for each exercise of the lesson, however unlucky the last round was
_TAUGHT_PER_EXERCISE = 350  # characters
_MARGIN = 0.8  # standard deviations
_KEYED = {"question", "options", "answer", "citation", "working"}
_ROUNDS_FOR_TYPED = 2  # more, once only typed exercises are missing


async def exercises_on(
    run: Run, models: Models, steps: Sequence[CardStep], spec: LessonSpec
) -> list[Exercise]:
    """Exercises on passages that no card teaches."""
    if notes := [chunk for step in steps for chunk in step.chunks if chunk.is_notes]:
        asked = await asyncio.to_thread(exercises_on_notes, notes)
        return asked[:: max(len(asked) // spec.exercises, 1)][: spec.exercises]
    async with ExerciseWriter(run, models, spec) as writer:
        await writer.draft_ahead(steps)
        return await writer.finish()


async def exercises_for(
    run: Run, models: Models, taught: Sequence[Taught], spec: LessonSpec, asked: Sequence[Exercise] = ()
) -> list[Exercise]:
    """Exercises on cards, unlike those `asked` before."""
    async with ExerciseWriter(run, models, spec, asked) as writer:
        return await writer.fill(taught)


class ExerciseWriter:
    """Writes the exercises of one lesson. A key is checked against the source, and its reasons against the card."""

    def __init__(self, run: Run, models: Models, spec: LessonSpec, asked: Sequence[Exercise] = ()) -> None:
        self._run, self._models, self._spec, self._asked = run, models, spec, asked
        self._small = models.writer.profile.small_jobs
        self._drafter = (SmallJobDrafter if self._small else Drafter)(run, models, spec)
        self._steps: list[CardStep] = []
        self._cards: dict[CardStep, Card] = {}
        self._waiting: list[Candidate] = []  # for the check of their key
        self._passed: list[Candidate] = []
        self._turns: Counter[CardStep] = Counter()
        self._faults: Counter[str] = Counter()
        self._rounds = self._rounds_for_typed = 0
        self._stopped = False
        past = [reflection.figures for reflection in spec.reflections]
        self._has_time = run.scheduled or in_background.get()
        # Most are assumed to pass, or half if somebody waits, until this lesson or topic has its own record.
        self._checked = 2 + sum(figures.get("quizzes_checked", 0) for figures in past)
        self._accepted = (1.5 if self._has_time else 1) + sum(
            figures.get("quizzes_passed", 0) for figures in past
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, error: type[BaseException] | None, *_: object) -> None:
        # A reply that is read to its end is stored, so that a resumed run need not pay for it again.
        try:
            if error is None and self._drafter.writing:
                await asyncio.wait(self._drafter.writing)
        finally:
            await cancel_all(self._drafter.writing)

    async def draft_ahead(self, steps: Sequence[CardStep]) -> None:
        """Draft from the source alone, and check the keys, while the cards are being written."""
        self._steps = list(steps)
        await self._top_up()

    async def fill(self, taught: Sequence[Taught]) -> list[Exercise]:
        """The exercises on these cards, as many as pass before a bound or the budget is reached."""
        self._steps, self._cards = [step for step, _ in taught], dict(taught)
        self._waiting = [draft for draft in self._waiting if draft.step in self._cards]
        self._passed = [draft for draft in self._passed if draft.step in self._cards]
        return await self.finish()

    async def finish(self) -> list[Exercise]:
        while True:
            await self._top_up()
            if not (unexplained := [draft for draft in self._chosen() if not draft.is_explained]):
                break
            try:
                await self._check_reasons(unexplained)
            except OverBudget:
                self._passed = [draft for draft in self._passed if draft.is_explained]
                break
        cards = {step: position for position, step in enumerate(self._cards)}
        return mix.with_some_choices(
            [draft.exercise.model_copy(update={"card": cards.get(draft.step)}) for draft in self._chosen()]
        )

    def _chosen(self) -> list[Candidate]:
        """The best of what has passed, in the order of the cards."""
        placed = [
            (draft, draft.exercise.model_copy(update={"card": position}))
            for position, step in enumerate(self._steps)
            for draft in self._passed
            if draft.step is step
        ]
        own = {draft.exercise.question for draft in self._passed if draft.is_own}
        chosen = mix.balanced([exercise for _, exercise in placed], self._spec.exercises, own)
        return [draft for draft, exercise in placed if exercise in chosen]

    def _wanted(self) -> list[CardStep]:
        """A step for each exercise that is missing, those with none first, and then those with most to ask."""
        chosen = self._chosen()
        had = Counter(draft.step for draft in chosen)
        untyped = mix.typed_missing([draft.exercise for draft in chosen], self._spec.exercises)
        untyped *= self._rounds_for_typed < _ROUNDS_FOR_TYPED and not self._small
        untested = min(len(self._steps), self._spec.exercises) - len(had)
        wanted = []
        for _ in range(max(self._spec.exercises - had.total(), untested, untyped) if self._steps else 0):
            wanted.append(
                step := min(self._steps, key=lambda step: (had[step], -len(step.evidence.sentences)))
            )
            had[step] += 1
        return wanted

    async def _top_up(self) -> None:
        try:
            while wanted := self._wanted():
                is_short = len(self._chosen()) < self._spec.exercises
                useful = [draft for draft in self._waiting if is_short or draft.step in wanted]
                if not useful and not await self._draft(wanted):
                    return
                await self._check_keys(wanted)
                self._rounds_for_typed += not is_short and len({d.step for d in self._passed}) == len(
                    self._steps
                )
        except OverBudget:
            self._stopped = True

    def _drafts_for(self, missing: int) -> tuple[int, int]:
        """How many drafts it should take, and how many are nearly always enough, which spares a round."""
        if self._small:
            return 1, 1  # it writes one at a time, so drafting ahead gains nothing
        rate = self._accepted / self._checked
        margin = 0 if self._rounds < (_THRIFTY_ROUNDS if self._has_time else 1) else _MARGIN
        spares = margin * math.sqrt(missing * (1 - rate))
        most = math.ceil(_LARGEST_ROUND * self._spec.exercises)
        return min(math.ceil(missing / rate), most), min(math.ceil((missing + spares) / rate), most)

    async def _draft(self, wanted: Sequence[CardStep]) -> bool:
        """Draft a round, and say whether that was allowed."""
        each = _SMALL_DRAFTS_PER_EXERCISE if self._small else DRAFTS_PER_EXERCISE
        count = min(self._drafts_for(len(wanted))[1], each * self._spec.exercises - self._turns.total())
        if self._stopped or (self._rounds == _MOST_ROUNDS and not self._small) or count <= 0:
            return False
        self._rounds += 1
        faults, jobs = [fault for fault, _ in self._faults.most_common(2)], []
        tested = {draft.step for draft in self._passed}
        distinct = list(dict.fromkeys(wanted))
        # Any card will do for the count, but one that has no exercise must get its own.
        for step in islice(cycle([*distinct, *(step for step in distinct if step not in tested)]), count):
            asked = [*self._asked, *(draft.exercise for draft in self._passed if draft.step is step)]
            past = Past(self._cards.get(step), asked, faults)
            jobs.append(
                self._drafter.draft(step, self._turns[step] + len(self._asked), self._steps.index(step), past)
            )
            self._turns[step] += 1
        results = await asyncio.gather(*jobs, return_exceptions=True)
        for result in results:
            if isinstance(result, Candidate):
                await self._admit(result)
            elif isinstance(result, UnusableDraft):
                await self._reject(*result.args)
            elif result is not None and not isinstance(result, ModelError | OverBudget):
                raise result
        # A writer that fails several calls, and answers none, is not asked again.
        self._stopped = count > 1 and all(isinstance(result, ModelError | OverBudget) for result in results)
        return True

    async def _admit(self, draft: Candidate) -> None:
        exercise = draft.exercise
        others = (*self._asked, *(other.exercise for other in (*self._passed, *self._waiting)))
        if fault := rules.fault(exercise, self._spec.language):
            await self._reject(fault, exercise.question, *exercise.options)
        elif any(rules.repeats(exercise, other) for other in others):
            await self._reject("it repeats another question", exercise.question, *exercise.options)
        else:
            self._waiting.append(draft)

    async def _reject(self, fault: str, *words: str) -> None:
        self._faults[fault] += 1
        await self._run.note("lesson/quiz-rejected", ok=False, fault=fault, draft=list(words))

    async def _check_keys(self, wanted: Sequence[CardStep]) -> None:
        """Check as many as should be enough, since a check costs more than a draft."""
        ranks, turns = {}, Counter[CardStep]()
        for draft in sorted(self._waiting, key=lambda d: (not d.is_own, rules.odds_by_length(d.exercise))):
            ranks[draft] = (draft.step not in wanted, turns[draft.step] / max(wanted.count(draft.step), 1))
            turns[draft.step] += 1
        count, ranked = self._drafts_for(len(wanted))[0], sorted(ranks, key=ranks.__getitem__)
        batch, self._waiting = ranked[:count], ranked[count:]
        if not batch:
            return
        unproved = [draft for draft in batch if not draft.is_proved]
        questions = [keyed_question(draft.exercise, draft.exercise.citation) for draft in unproved]
        verdicts = dict(
            zip(unproved, await self._models.verifier.check_keys(self._run, questions), strict=True)
        )
        passed = [draft for draft in batch if draft.is_proved or verdicts[draft].accepted]
        for draft, verdict in verdicts.items():
            if verdict.accepted:
                exercise = draft.exercise.model_copy(update={"receipt": verdict.receipt})
                is_fair = kind_of(exercise).may_be_typed(exercise, verdict) and await _key_is_right(exercise)
                draft.exercise = exercise if is_fair else mix.as_choice(exercise)
        self._stopped |= len(verdicts) > 1 and not any(verdict.checked for verdict in verdicts.values())
        self._passed += passed
        self._checked += len(batch)
        self._accepted += len(passed)
        await self._run.note("lesson/quizzes-checked", checked=len(batch), passed=len(passed))

    async def _check_reasons(self, drafts: Sequence[Candidate]) -> None:
        """Check each option's reason. One that fails is left out; if it is the key's, so is the exercise."""
        whole = [draft for draft in drafts if await self._has_its_reasons(draft)]
        taught = await asyncio.to_thread(self._taught, whole)
        statements = {
            (draft, reason): stated(reason, draft.exercise, taught or grounds(draft.exercise.citation))
            for draft in whole
            for reason in filter(None, draft.exercise.reasons)
        }
        verdicts = await self._models.verifier.check_claims(self._run, list(statements.values()))
        sound = {said for said, verdict in zip(statements, verdicts, strict=True) if verdict.accepted}
        for draft in whole:
            exercise = draft.exercise
            reasons = tuple(reason if (draft, reason) in sound else "" for reason in exercise.reasons)
            if reasons[exercise.answer]:
                draft.exercise, draft.is_explained = exercise.model_copy(update={"reasons": reasons}), True
            else:
                teacher = "card" if taught else "source"
                fault = f"the {teacher} does not support its explanation"
                await self._reject(fault, exercise.question, exercise.explanation)
        self._passed = [draft for draft in self._passed if draft.is_explained or draft not in drafts]

    async def _has_its_reasons(self, draft: Candidate) -> bool:
        """Wait for the rest of the reply, which must still be about the question whose key was checked."""
        assert draft.rest
        try:
            whole = await draft.rest
        except (ModelError, UnusableDraft):
            return False
        checked = draft.exercise
        if whole.model_dump(include=_KEYED) != checked.model_dump(include=_KEYED):
            return False
        draft.exercise = whole.model_copy(update={"receipt": checked.receipt, "kind": checked.kind})
        if fault := rules.fault(draft.exercise, self._spec.language):
            await self._reject(fault, whole.question, *whole.reasons)
        return not fault

    def _taught(self, drafts: Sequence[Candidate]) -> str:
        """What the cards say on these exercises. Reasons must follow from it, so only what was taught is asked."""
        said = "\n\n".join(map(card_text, self._cards.values()))
        about = " ".join(reason for draft in drafts for reason in draft.exercise.reasons)
        return narrowed(said, about, _TAUGHT_PER_EXERCISE * (len(drafts) + 1))


async def _key_is_right(exercise: Exercise) -> bool:
    """Whether a learner who typed the model answer would not be marked wrong."""
    mark = await kind_of(exercise).marker.mark(exercise, exercise.model_answer)
    return mark is None or mark.is_right


def stated(reason: str, exercise: Exercise, evidence: str) -> Statement:
    """A reason as the verifier is to see it. One that works from the question's own case needs the question."""
    if exercise.receipt is Receipt.SOURCED and not rules.has_listing(exercise.question):
        return Statement(text=reason, evidence=evidence)
    context = f"{exercise.question}\n\nAnswer: {exercise.options[exercise.answer]}"
    return Statement(text=reason, evidence=evidence, receipt=Receipt.ILLUSTRATION, context=context)


def keyed_question(exercise: Exercise, passage: Citation, objection: str = "") -> KeyedQuestion:
    return KeyedQuestion(
        question=exercise.question,
        options=exercise.options,
        answer=exercise.answer,
        evidence=grounds(passage),
        objection=objection,
        receipt=exercise.receipt,
        working=exercise.working,
        tests=exercise.tests,
        is_typed=exercise.kind is not ExerciseKind.CHOICE,
    )
