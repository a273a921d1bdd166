"""Answers put together from what is stored and was checked before: reasons, hints, cards and past lessons.

They are a small writer's usual answers, and any other's when nothing that it wrote passes.
"""

import re
from contextlib import suppress

from syllabot.agent.cards.claims import card_text, example_text
from syllabot.agent.exercises.marking import free_hints, gives_away, mark_by_code
from syllabot.agent.lessons.explain import explain_more
from syllabot.agent.models import Models
from syllabot.agent.questions.context import AnswerContext
from syllabot.agent.questions.moves import EXPLAINING, Move
from syllabot.agent.questions.subjects import card_meant
from syllabot.agent.verify.contract import Statement
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.courses import Chapter
from syllabot.domain.errors import Insufficient, ModelError, UnsupportedLanguage
from syllabot.domain.exercises import ExerciseKind
from syllabot.domain.lessons import Card, Claim, Example, LessonSpec
from syllabot.domain.questions import Answer, AnswerProgress, AnswerSentence, Phase, Question
from syllabot.domain.tutoring import Focus, Remark, Task
from syllabot.run import Run
from syllabot.text.blocks import code_block, inline_code
from syllabot.text.periods import Dates
from syllabot.text.sentences import terms

Paragraph = str | AnswerSentence

_LESSONS_IN_FULL = 2
_CLAIMS_SHOWN = 2
_IS_THAT_RIGHT = re.compile(
    r"(?:so,? )?(.{15,}?)[,.]? (?:is (?:that|this) |am i )?(?:right|correct)\?", re.IGNORECASE | re.DOTALL
)


def told(*paragraphs: Paragraph) -> Answer:
    """An answer of these paragraphs, less the empty ones. It took no search."""
    sentences = (
        AnswerSentence(text=one.strip(), lead="\n\n", receipt=Receipt.ILLUSTRATION)
        if isinstance(one, str)
        else one
        for one in paragraphs
    )
    return Answer(sentences=tuple(one for one in sentences if one.text), direct=True)


def in_one_breath(remarks: list[str]) -> Answer:
    """As `told`, in one paragraph. Each remark can still be left out by itself."""
    sentences = told(*remarks).sentences
    run_on = (one.model_copy(update={"lead": " "}) for one in sentences[1:])
    return told(*sentences[:1], *run_on)


class Records:
    def __init__(self, run: Run, models: Models, question: Question, context: AnswerContext) -> None:
        self._run, self._models, self._question, self._context = run, models, question, context
        self._situation, self._phrases, self._remark = (
            question.situation,
            context.phrases,
            context.phrases.remark,
        )

    async def instead(self, move: Move | None, task: Task | None) -> list[Paragraph]:
        """What can be said with no writer, on an exercise, the last answer or the lesson."""
        question, focus = self._question, self._situation.focus
        if task and (move not in (Move.SIMPLER, Move.EXAMPLE) or not task.card):
            return await self.on_the_task(task)
        if move not in EXPLAINING:
            return []
        is_small = self._models.writer.profile.small_jobs
        if focus is Focus.THREAD and not question.replied_to:
            cited = question.thread[-1].passages if is_small else ()  # a planner can search for more
            if not cited or move is Move.EXAMPLE:
                return []
            unsaid = tuple(one for one in cited if one.quote not in question.thread[-1].answer.text)
            return self._passages(unsaid) if unsaid else [self._remark(Remark.NO_MORE)]
        if focus is Focus.WORK or not (card := card_meant(question, task)):
            return [self._remark(Remark.NO_MORE)]
        if move is Move.EXAMPLE:
            return [await self._another_example(card, may_write=is_small)]
        if move is Move.SIMPLER:
            return [self._remark(Remark.IN_SHORT), _claimed(card.claims[0]), *map(_shown, card.examples[:1])]
        return self._passages(tuple(claim.citation for claim in card.claims))

    async def on_the_task(self, task: Task) -> list[Paragraph]:
        """What was wrong with their answer, and then a hint or, once the exercise is over, its solution."""
        if task.correct:
            return [
                self._remark(Remark.YOU_WERE_RIGHT, answer=_as_answer(task, task.answer)),
                self.solution(task)[1],
            ]
        miss: list[Paragraph] = []
        if task.answer:
            reason = dict(zip(task.exercise.options, task.exercise.reasons, strict=True)).get(task.answer, "")
            if not reason or (task.is_secret and gives_away(task.exercise, reason)):
                mark = await mark_by_code(task.exercise, task.answer)
                reason = self._phrases.feedback(mark) if mark else ""
            miss = [self._remark(Remark.YOU_ANSWERED, answer=_as_answer(task, task.answer)), reason]
        return [*miss, *(self.hint(task) if task.is_secret else self.solution(task))]

    def solution(self, task: Task) -> list[Paragraph]:
        exercise = task.exercise
        reason = exercise.solution or exercise.explanation or exercise.citation.quote
        cited = () if exercise.receipt is Receipt.COMPUTED else (exercise.citation,)
        return [
            self._remark(Remark.ANSWER_IS, answer=_as_answer(task, exercise.model_answer)),
            AnswerSentence(text=reason, citations=cited, lead="\n\n", receipt=exercise.receipt),
        ]

    def hint(self, task: Task | None) -> list[Paragraph]:
        """The first hint that they have not had, and how to get the answer."""
        if task and task.in_test:
            return [self._remark(Remark.IN_TEST)]
        hints = free_hints(task.exercise)[task.hints_had :] if task and task.is_secret else ()
        return [
            *map(self._phrases.hint, hints[:1]),
            self._remark(Remark.HAVE_A_GO if hints else Remark.KEPT_BACK),
        ]

    async def recap(self, dates: Dates | None) -> Answer:
        """A period's lessons, or the latest: a few with the first claim of each card, more with their objectives."""
        latest = self._situation.lessons[:1]
        lessons, parts = await self._context.lessons_in(dates) if dates else latest, list[Paragraph]()
        if not lessons:
            lessons = latest
            parts.append(self._remark(Remark.NO_LESSON_THEN if latest else Remark.NO_LESSON_YET))
        for lesson in reversed(lessons):
            parts.append(
                self._remark(Remark.LESSON_OF, day=lesson.day, course=lesson.course, chapter=lesson.chapter)
            )
            points = [lesson.objective or ", ".join(card.title for card in lesson.cards)]
            if len(lessons) <= _LESSONS_IN_FULL:
                points = [card.claims[0].text for card in lesson.cards]
            parts += [AnswerSentence(text=point, lead="\n• ") for point in points]
        return told(*parts).model_copy(update={"private": any(lesson.private for lesson in lessons)})

    async def on_their_explanation(self) -> Answer | None:
        """For "…, right?": whether the verifier finds it in the nearest card, and what that card says."""
        asked, card = _IS_THAT_RIGHT.fullmatch(self._question.text), card_meant(self._question, None)
        if not (asked and card) or len(set(terms(asked[1])) & set(terms(card_text(card)))) < 2:
            return None
        statement = Statement(text=f"{asked[1]}.", evidence=card_text(card))
        [verdict] = await self._models.verifier.check_claims(self._run, [statement])
        remark = self._remark(Remark.AGREES if verdict.accepted else Remark.UNCONFIRMED)
        return told(remark, *map(_claimed, card.claims[:_CLAIMS_SHOWN]))

    def _passages(self, citations: tuple[Citation, ...]) -> list[Paragraph]:
        distinct = list(dict.fromkeys(citations))[:_CLAIMS_SHOWN]
        quotes = (AnswerSentence(text=one.quote, citations=(one,), lead="\n\n") for one in distinct)
        return [self._remark(Remark.SOURCE_SAYS), *quotes]

    async def _another_example(self, card: Card, *, may_write: bool) -> Paragraph:
        """A new one, written and checked as a card's is, or else one of the lesson's that was not just given."""
        others = [one for lesson in self._situation.lessons[:1] for one in lesson.cards if one != card]
        examples = [example for one in (*others, card) for example in one.examples]
        if may_write:
            self._context.show(AnswerProgress(phase=Phase.SOLVING))
            spec = LessonSpec(
                interest=card.title, chapter=Chapter(title=card.title), language=self._question.language
            )
            with suppress(Insufficient, ModelError, UnsupportedLanguage):
                examples[:0] = (await explain_more(self._run, self._models, spec, card)).examples
        said = "\n".join(message.text for message in self._question.bot_messages)
        fresh = (_shown(example) for example in examples if example_text(example) not in said)
        return next(fresh, self._remark(Remark.NO_MORE))


def _claimed(claim: Claim) -> AnswerSentence:
    return AnswerSentence(text=claim.text, citations=(claim.citation,), lead="\n\n", receipt=claim.receipt)


def _shown(example: Example) -> AnswerSentence:
    return AnswerSentence(
        text=example_text(example), lead="\n\n", receipt=Receipt.ILLUSTRATION, example=example
    )


def _as_answer(task: Task, answer: str) -> str:
    """An answer to stand at the end of a remark: as code if it is some, and on lines of its own if it has several."""
    is_bare_code = task.exercise.kind in (ExerciseKind.OUTPUT, ExerciseKind.CODE) and not answer.startswith(
        "`"
    )
    if "\n" in answer:
        return f"\n\n{code_block(answer) if is_bare_code else answer}"
    return inline_code(answer) if is_bare_code else answer
