"""Gathering what the tutor knows of a learner, and recording the help that it gave them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.marking.typed import words_of
from syllabot.agent.questions.dialogue import is_for
from syllabot.agent.questions.moves import EXPLAINING, Move, move_in
from syllabot.agent.questions.subjects import is_about
from syllabot.domain.accounts import Address, Learner, Role
from syllabot.domain.courses import Level
from syllabot.domain.questions import AskedQuestion
from syllabot.domain.quizzes import Asking, QuizState
from syllabot.domain.tutoring import (
    CourseSummary,
    Dialogue,
    Focus,
    Help,
    Situation,
    Struggle,
    Task,
    TaughtLesson,
)
from syllabot.storage import history
from syllabot.storage.courses import enrolments_of
from syllabot.storage.database import Database
from syllabot.storage.earlier_lessons import delivered_lessons, without_removed
from syllabot.storage.learners import locked
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.questions import QuestionRow, latest_dialogue, thread_of
from syllabot.storage.struggles import StruggleRow
from syllabot.text.periods import Dates
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import last_answered_quiz, open_quizzes, record_help
from syllabot.tutor.reviews import struggled_with

_COURSES, _LESSONS, _MISSES, _RECAPPED = 5, 3, 5, 10
_DIALOGUE_LASTS = timedelta(days=1)


async def situation_of(
    session: AsyncSession,
    learner: Learner,
    asked: QuestionRow,
    thread: Sequence[QuestionRow],
    quiz_shown: int | None,
) -> Situation:
    """Where a learner stands as they ask. `quiz_shown` is the quiz that stands lowest in their chat, if known."""
    enrolments = (await enrolments_of(session, learner.id))[-_COURSES:]
    delivered = await _lessons(session, learner.id, _LESSONS)
    waiting = next(iter(await open_quizzes(session, learner.id, quiz_shown)), None)
    is_group = learner.role is Role.GROUP
    last = None if is_group else await last_answered_quiz(session, learner.id)
    answered = _last_answers(last)
    asking = waiting and _open_question(waiting, asked if is_group else None)
    helped = [row.answer.help.item_id for row in thread if row.answer and row.answer.help]
    tasks = [await _task(session, waiting, asking, helped) if waiting and asking else None]
    tasks += [await _task(session, last, one, helped) for one in answered if last]
    open_task, *answered_tasks = tasks

    turn = await latest_dialogue(
        session, learner.id, asked.address, asked.asker, asked.asked_at - _DIALOGUE_LASTS
    )
    dialogue = turn.dialogue if turn and turn.dialogue and not turn.dialogue.is_over else None
    if dialogue and dialogue.item_id and _is_outdated(dialogue, tasks, answered, turn):
        dialogue = None

    # Of events at one moment, the later in this list counts.
    events = [(at, Focus.LESSON) for at, _ in delivered[:1]]
    events += [(attempt.answered_at, Focus.ANSWERED) for _, attempt in answered[:1] if attempt]
    events += [(one.at, Focus.OPEN) for one in (asking[0].work.tries if asking else ())]
    events += _talk(thread, open_task, [task for task in answered_tasks if task])
    is_covered = dialogue and waiting and waiting.id == quiz_shown != dialogue.quiz_id  # as by /review
    if turn and dialogue and not is_covered:
        events.append((turn.asked_at, Focus.DIALOGUE))
    missed = () if is_group else await history.answers(session, learner.id, 0, _MISSES, wrong_only=True)
    return Situation(
        courses=tuple(
            CourseSummary(
                title=one.title,
                chapter=one.chapter.title if one.course else "",
                level=one.chosen_level or one.last_level or Level.BEGINNER,
            )
            for one in enrolments
        ),
        lessons=tuple(lesson for _, lesson in delivered),
        open=open_task,
        answered=tuple(filter(None, answered_tasks)),
        misses=tuple(dict.fromkeys(one.exercise.concept for one in missed)),
        dialogue=dialogue,
        focus=max(reversed(events), key=lambda event: event[0], default=(None, Focus.NOTHING))[1],
        private=any(one.is_private or (one.course and one.chapter.private) for one in enrolments)
        or any(one and one.private for one in (*(lesson for _, lesson in delivered), *tasks, dialogue)),
    )


async def lessons_in(db: Database, learner_id: int, dates: Dates) -> list[TaughtLesson]:
    async with db.read() as session:
        return [lesson for _, lesson in await _lessons(session, learner_id, _RECAPPED, dates)]


async def is_for_the_tutor(
    tutor: Tutor, learner: Learner, address: Address, asker: str, text: str, quiz_shown: int | None
) -> bool:
    """Whether a message is one of the tutor's own phrases, or is meant for the step that it is waiting on."""
    now = tutor.now()
    async with tutor.db.read() as session:
        if move_in(text) in (*EXPLAINING, Move.RECAP, Move.STEPS):
            # "why" and "example" are on somebody's word list.
            waiting = [quiz.next_question for quiz in await open_quizzes(session, learner.id, quiz_shown)]
            return not any(
                words_of(text) == words_of(option) for one in waiting if one for option in one.options
            )
        turn = await latest_dialogue(session, learner.id, address, asker, now - _DIALOGUE_LASTS)
        if not (turn and turn.dialogue) or turn.dialogue.is_over or not is_for(turn.dialogue, text):
            return False
        asked = QuestionRow(asker=asker, text=text, asked_at=now)
        asked.address = address
        thread = await thread_of(session, learner.id, address, 1)
        situation = await situation_of(session, learner, asked, thread, quiz_shown)
    return situation.focus is Focus.DIALOGUE or (bool(situation.dialogue) and move_in(text) is Move.RESUME)


async def is_latest_turn(tutor: Tutor, asked: AskedQuestion, address: Address) -> bool:
    """Whether a question's answer is where its asker's dialogue stands."""
    async with tutor.db.read() as session:
        turn = await latest_dialogue(
            session, asked.learner_id, address, asked.asker, tutor.now() - _DIALOGUE_LASTS
        )
    return turn is not None and turn.id == asked.id


async def save_help(session: AsyncSession, asked: AskedQuestion, given: Help, now: datetime) -> None:
    """Let the quiz, the reviews and the next lesson know of the help. A group's shared ones take no notice."""
    learner = await locked(session, asked.learner_id)
    if learner.role is Role.GROUP:
        return
    if given.item_id:
        await record_help(session, learner.id, given.item_id, gave_away=given.gave_away)
    hard = given.struggle or Struggle()
    if hard.exercise_id:
        await struggled_with(session, learner, hard.exercise_id, now)
    lesson = await session.get(LessonRow, hard.lesson_id) if hard.lesson_id else None
    if lesson and hard.card is not None:
        session.add(StruggleRow(learner_id=learner.id, lesson_id=lesson.id, card=hard.card, at=now))


async def _lessons(
    session: AsyncSession, learner_id: int, limit: int, dates: Dates | None = None
) -> list[tuple[datetime, TaughtLesson]]:
    """The latest lessons, each with the time of its arrival."""
    found = await delivered_lessons(session, learner_id, limit, dates)
    return [
        (
            order.delivered_at,
            TaughtLesson(
                id=lesson.id,
                day=order.local_date,
                course=order.enrolment.title,
                chapter=lesson.chapter_title,
                objective=lesson.objective,
                cards=lesson.cards,
                private=lesson.owner_id is not None,
            ),
        )
        for order, lesson in found
        if order.delivered_at
    ]


def _open_question(quiz: QuizState, asked_in_group: QuestionRow | None) -> Asking | None:
    """The question that waits. A group's members are each at their own, so there it is the one that is named."""
    if asked_in_group is None:
        return (quiz.next_question, None) if quiz.next_question else None
    texts = [asked_in_group.text, *([asked_in_group.replied_to.text] if asked_in_group.replied_to else [])]
    named = ((one, None) for text in texts for one in quiz.open if is_about(one.exercise, text))
    return next(named, None)


def _last_answers(quiz: QuizState | None) -> list[Asking]:
    """The last answer and, if that was right, the last miss. A test keeps them to itself until it ends."""
    if not (quiz and (last := quiz.last_answered)) or (quiz.is_test and quiz.open):
        return []
    misses = [one for one in quiz.answered if not one[1].correct and one[0].id != last[0].id]
    return [last, *misses[-1:]] if last[1].correct else [last]


async def _task(
    session: AsyncSession, quiz: QuizState, asking: Asking, helped: list[int | None]
) -> Task | None:
    """An exercise as the tutor sees it, or None if it is from a source that has been removed."""
    (question, attempt), row = asking, await session.get_one(ExerciseRow, asking[0].exercise_id)
    lesson = await session.get(LessonRow, row.lesson_id) if row.lesson_id else None
    if lesson and not await without_removed(session, [lesson]):
        return None
    exercise, work = question.exercise, attempt.work if attempt else question.work
    answer = work.last_try.text if work.last_try else ""
    if attempt and attempt.choice is not None:
        answer = exercise.options[attempt.choice]
    cards = dict(enumerate(lesson.cards)) if lesson else {}
    return Task(
        exercise=exercise,
        exercise_id=question.exercise_id,
        quiz_id=quiz.id,
        item_id=question.id,
        lesson_id=row.lesson_id,
        card=cards.get(exercise.card) if exercise.card is not None else None,
        options=() if question.typed else tuple(question.options),
        answer=answer,
        correct=bool(attempt and attempt.correct),
        is_secret=not (attempt or question.again or work.given_away or work.solution_shown),
        in_test=quiz.is_test and attempt is None,
        hints_had=len(work.hints) + helped.count(question.id),
        private=lesson is None or lesson.owner_id is not None,
    )


def _is_outdated(
    dialogue: Dialogue, tasks: Sequence[Task | None], answered: Sequence[Asking], turn: QuestionRow | None
) -> bool:
    """Whether its exercise has been answered since its last turn, or left behind."""
    times = [attempt.answered_at for one, attempt in answered if attempt and one.id == dialogue.item_id]
    is_current = any(task and task.item_id == dialogue.item_id for task in tasks)
    return not is_current or bool(turn and any(at > turn.asked_at for at in times))


def _talk(
    thread: Sequence[QuestionRow], waiting: Task | None, answered: Sequence[Task]
) -> list[tuple[datetime, Focus]]:
    """When the tutor last said more than a greeting, and what that was about."""
    for row in reversed(thread):
        if not row.answer or (row.answer.direct and not row.answer.help):
            continue
        given = row.answer.help or Help(focus=Focus.THREAD)
        if given.focus is Focus.WORK and waiting and waiting.quiz_id != given.back_to:
            return []  # a quiz has begun since, and "this" now means its question
        focuses = {task.item_id: Focus.ANSWERED for task in answered} | (
            {waiting.item_id: Focus.OPEN} if waiting else {}
        )
        return [(row.asked_at, focuses.get(given.item_id or 0, given.focus))]
    return []
