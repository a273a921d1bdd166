"""Answering from what the tutor knows of its learner, with no search: their lesson, their exercise and their work."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from typing import TypeVar

from syllabot.agent.cards.claims import card_text
from syllabot.agent.models import Models
from syllabot.agent.questions.context import AnswerContext
from syllabot.agent.questions.dialogue import Turns, next_turn, with_the_step_again
from syllabot.agent.questions.discretion import Discretion
from syllabot.agent.questions.draft import Draft
from syllabot.agent.questions.findings import Findings, in_words, is_a_bare_guess, look_at, shows_work
from syllabot.agent.questions.moves import (
    EXPLAINING,
    Move,
    asks_for_steps,
    asks_outright,
    may_ask_outright,
    move_in,
    period_in,
)
from syllabot.agent.questions.plan import Plan, Route
from syllabot.agent.questions.records import Records, in_one_breath, told
from syllabot.agent.questions.solution import stored_solution, written_solution
from syllabot.agent.questions.subjects import help_given, poses_a_problem, task_meant
from syllabot.cancelling import cancel_all
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.questions import Answer, AnswerProgress, Phase, Question
from syllabot.domain.tutoring import Focus, Remark, Task
from syllabot.prompts import fragment
from syllabot.run import Run
from syllabot.text.periods import Dates

Written = TypeVar("Written")

_PERSONAL = re.compile(
    r"\b(?:my|mine|i|me|you|it|this|that|card|lesson|question|exercise|answer|example|analogy|simpl\w+)\b"
    r"|[내제] |[이그][거게건]|문제|답|예[시를]|쉽게|수업",
    re.IGNORECASE,
)


class Tutoring:
    """One message, and the ways to answer it without a search. Each returns None if it has nothing to say."""

    def __init__(self, run: Run, models: Models, question: Question, context: AnswerContext) -> None:
        self._run, self._models, self._question, self._context = run, models, question, context
        self._situation, self._phrases = question.situation, context.phrases
        self._writes = not models.writer.profile.small_jobs
        self._move = move_in(question.text)
        self._records = Records(run, models, question, context)
        self._discretion = Discretion(self._situation, task_meant(question, self._move))
        self._is_tutored = self._gave_away = self._retracted = False
        self._stack = AsyncExitStack()
        self._beginning: asyncio.Task[tuple[Findings, Draft | None]] | None = None

    async def __aenter__(self) -> "Tutoring":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.drop_draft()

    @property
    def _task(self) -> Task | None:
        return self._discretion.task

    def _turn_to(self, task: Task | None) -> None:
        """Take the message to be about this exercise, unless it is already known to be about one."""
        self._discretion.task = self._task or task

    @property
    def seems_wanted(self) -> bool:
        """Whether the message looks as if it were about the learner's own lesson or work."""
        text, focus = self._question.text, self._situation.focus
        is_personal = focus is not Focus.NOTHING and _PERSONAL.search(text)
        is_a_guess = (
            self._situation.open and "?" not in text and (focus is Focus.OPEN or re.search(r"\d", text))
        )
        return bool(self._task or self._move or shows_work(text) or is_personal or is_a_guess)

    def begin(self) -> asyncio.Task[tuple[Findings, Draft | None]]:
        """Look at their work and start the reply. Nothing is shown, so this can run beside the guard."""
        self._beginning = self._beginning or asyncio.create_task(self._begin())
        return self._beginning

    async def drop_draft(self) -> None:
        await cancel_all(filter(None, [self._beginning]))
        await self._stack.aclose()

    def show(self, progress: AnswerProgress) -> None:
        """Pass on progress, less what may not be said."""
        progress = self._discretion.of_progress(progress)
        if progress.draft or progress.phase not in (Phase.WRITING, Phase.CHECKING):
            self._context.show(progress)

    async def unplanned(self) -> Answer | None:
        """The answer to a message whose meaning code can read: a move, or an answer in a dialogue."""
        move, focus = self._move, self._situation.focus
        if move is Move.REVEAL and (answer := self._revealed()):
            return answer
        if answer := await next_turn(self._run, self._models, self._question, self._task, self._phrases):
            self._discretion.task = self._situation.task_of_dialogue
            return answer
        if move is Move.RECAP:
            return await self._recap(period_in(self._question.text).dates(self._question.today))
        if move is Move.STEPS:
            return await self._steps()
        if move in (Move.HINT, Move.REVEAL) and focus is not Focus.WORK and not self._task:
            return self._saying(Remark.NO_PROBLEM)
        if move in EXPLAINING and focus is Focus.NOTHING and not self._question.bot_messages:
            return self._saying(Remark.NO_SUBJECT)
        return await self._explained() if move in (*EXPLAINING, Move.HINT, Move.REVEAL) else None

    async def as_planned(self, plan: Plan) -> Answer | None:
        question, route = self._question, plan.route
        if route is Route.RECAP:
            return await self._recap(plan.dates)
        if route is Route.OPEN:
            self._turn_to(self._situation.open)
        if not poses_a_problem(question.text):
            self._turn_to(task_meant(question, Move.WHY if route is Route.WORK else Move.HINT))
        is_asked = asks_outright(question.text) or (route is Route.REVEAL and may_ask_outright(question.text))
        if is_asked and (answer := self._revealed()):
            return answer
        return await (self._steps() if route is Route.STEPS and question.in_thread else self._explained())

    async def by_rules(self) -> Answer | None:
        """As `as_planned`, for a planner too small to plan. What no rule knows is left to a search."""
        text = self._question.text
        if asks_outright(text):
            return await self.as_planned(Plan(question=text, route=Route.REVEAL))
        if asks_for_steps(text) and (self._task or poses_a_problem(text)):
            return await self.as_planned(Plan(question=text, route=Route.STEPS))
        if self._task or (shows_work(text) and (await self.begin())[0]):
            return await self._explained()
        return await self._records.on_their_explanation()

    async def after_a_vain_search(self) -> Answer | None:
        """Help with the open exercise, where words such as "is it half?" turn out to be a guess at it."""
        if not (self._situation.open and is_a_bare_guess(self._question.text)):
            return None
        self._turn_to(self._situation.open)
        return await self._explained()

    def finished(self, answer: Answer) -> Answer:
        """Any answer, less what would give a key away, and with a record of the help that it gives."""
        answer = answer.model_copy(update={"retracted": self._retracted})
        if not (answer.dialogue or self._gave_away):
            kept = self._discretion.of_answer(answer)
            if kept != answer:
                self._turn_to(self._situation.open)
                hint = told(*self._records.hint(self._task))
                rest = tuple(one for one in kept.sentences if one not in hint.sentences)
                answer = kept.model_copy(update={"sentences": rest}).followed_by(hint)
            answer = with_the_step_again(
                answer, self._situation, self._phrases, is_aside=not self._is_tutored
            )
        is_tutored = self._is_tutored or bool(answer.dialogue and answer.direct)
        if answer.direct and not (is_tutored or self._task or answer.citations):
            return answer  # a greeting changes nothing
        is_private = answer.private or (is_tutored and self._question.has_private_context)
        findings, waiting = self._discretion.findings, self._situation.open
        given = help_given(
            self._question, self._task, answer, is_right=findings.is_right, on_work=bool(findings)
        )
        dialogue = answer.dialogue and answer.dialogue.model_copy(
            update={"quiz_id": waiting and waiting.quiz_id, "private": is_private}
        )
        given = given.model_copy(update={"gave_away": self._gave_away})
        return answer.model_copy(update={"private": is_private, "help": given, "dialogue": dialogue})

    def _saying(self, remark: Remark) -> Answer:
        return told(self._phrases.remark(remark))

    def _revealed(self) -> Answer | None:
        task, dialogue = self._task, self._situation.dialogue
        if task and task.in_test:
            return self._saying(Remark.IN_TEST)
        if task is None:
            return Turns(dialogue, None, self._phrases).all_the_rest() if dialogue else None
        self._is_tutored = self._gave_away = True
        ended = dialogue.ended() if dialogue and dialogue.item_id == task.item_id else None
        return told(*self._records.solution(task)).model_copy(update={"dialogue": ended})

    async def _recap(self, dates: Dates | None) -> Answer:
        self._discretion.task = None
        return await self._records.recap(dates)

    async def _steps(self) -> Answer:
        task, question, dialogue = self._task, self._question, None
        if task and task.in_test:
            return self._saying(Remark.IN_TEST)
        await self.drop_draft()
        self._is_tutored = True
        if self._writes and (task or question.bot_messages or self._move is None):
            self.show(AnswerProgress(phase=Phase.SOLVING))
            solving = written_solution(self._run, self._models, question, task, self._known())
            dialogue = await self._unless_it_fails(solving)
        if task and not dialogue:
            dialogue = await stored_solution(task.exercise, self._phrases)
        if dialogue:
            return Turns(
                dialogue.model_copy(update={"item_id": task and task.item_id}), task, self._phrases
            ).opening()
        if task:
            return told(*await self._records.on_the_task(task))
        return self._saying(Remark.SEND_WORKING if poses_a_problem(question.text) else Remark.NO_PROBLEM)

    def _known(self) -> str:
        return fragment("answer/known", question=self._question, task=self._task, card_text=card_text)

    async def _begin(self) -> tuple[Findings, Draft | None]:
        findings = await look_at(self._question, self._task)
        if not self._writes:
            return findings, None
        task, found = findings.task or self._task, "\n\n".join(in_words(findings, self._phrases))
        draft = Draft.from_context(self._run, self._models, self._question, self._known(), task, found)
        return findings, await self._stack.enter_async_context(draft)

    async def _explained(self) -> Answer | None:
        """What code found in their work, and then the writer's words or, failing those, stored ones."""
        if self._task and self._task.in_test:
            return self._saying(Remark.IN_TEST)
        findings, draft = await self.begin()
        self._discretion.findings, self._discretion.task = findings, findings.task or self._task
        self._discretion.guards_the_step = self._situation.focus is Focus.DIALOGUE
        found = in_one_breath(in_words(findings, self._phrases))
        written = (
            await self._unless_it_fails(self._written(draft, found), bool(found.sentences)) if draft else None
        )
        answer = found.followed_by(written or Answer())
        if findings.sums and findings.is_right is None and not written:
            answer = answer.followed_by(self._saying(Remark.METHOD_UNCHECKED))
        if not answer.sentences:
            answer = told(*await self._records.instead(self._move, self._task))
        self._is_tutored = bool(answer.sentences)
        return (
            answer.model_copy(update={"removed": written.removed if written else 0})
            if answer.sentences
            else None
        )

    async def _written(self, draft: Draft, found: Answer) -> Answer | None:
        """The writer's reply, which is shown after what code found. None if it fails, or says what it may not."""
        discretion, was_shown = self._discretion, False
        opening = discretion.of_answer(found).prose

        def show(progress: AnswerProgress) -> None:
            nonlocal was_shown
            was_shown |= bool(words := discretion.of_progress(progress).draft)
            if text := "\n\n".join(filter(None, [opening, words])):
                self._context.show(progress.model_copy(update={"draft": text}))

        show(AnswerProgress(phase=Phase.WRITING))
        answer = await draft.answer(show)
        if (leaks := discretion.leaks(answer.prose)) or discretion.misjudges(answer.prose):
            await self._run.note("answer/withheld", ok=False, text=answer.prose)
            self._turn_to(self._situation.open if leaks else None)
        elif answer.sentences:
            return answer
        self._retracted = was_shown
        return None

    async def _unless_it_fails(
        self, writing: Awaitable[Written], has_findings: bool = False
    ) -> Written | None:
        """What a model wrote. Its failure, or the cap, is no error where findings or records can stand in."""
        try:
            return await writing
        except (ModelError, OverBudget) as error:
            if not (has_findings or self._task):
                raise
            await self._run.note("answer/unwritten", ok=False, reason=str(error))
            return None
