"""A learner's past lessons, answers, questions and saved cards, newest first."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.history import PastAnswer, PastLesson, PastQuestion, SavedCard
from syllabot.domain.questions import QuestionState
from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import COUNTS, Attempt
from syllabot.storage.table import many

_LESSONS = (
    select(
        LessonOrder.id,
        LessonRow.id,
        LessonOrder.local_date,
        EnrolmentRow.title,
        LessonRow.chapter_title,
        LessonRow.cards,
    )
    .join_from(LessonOrder, EnrolmentRow)
    .join(LessonRow, LessonRow.id == LessonOrder.lesson_id)
    .where(LessonOrder.state == OrderState.RELEASED)
)


async def lessons(session: AsyncSession, learner_id: int, skip: int, limit: int) -> list[PastLesson]:
    theirs = _LESSONS.where(LessonOrder.learner_id == learner_id).order_by(LessonOrder.id.desc())
    return [PastLesson(*row) for row in await many(session, theirs.offset(skip).limit(limit))]


async def answers(
    session: AsyncSession, learner_id: int, skip: int, limit: int, *, wrong_only: bool
) -> list[PastAnswer]:
    theirs = (
        select(Attempt, ExerciseRow.body)
        .join(ExerciseRow, ExerciseRow.id == Attempt.exercise_id)
        .where(Attempt.learner_id == learner_id, COUNTS, *([~Attempt.correct] if wrong_only else []))
        .order_by(Attempt.local_date.desc(), Attempt.id.desc())
    )
    rows = await session.execute(theirs.offset(skip).limit(limit))
    return [PastAnswer(attempt.record(), exercise) for attempt, exercise in rows]


async def questions(session: AsyncSession, learner_id: int, skip: int, limit: int) -> list[PastQuestion]:
    theirs = (
        select(QuestionRow.id, QuestionRow.text, QuestionRow.asked_at, QuestionRow.answer)
        .where(QuestionRow.learner_id == learner_id, QuestionRow.state == QuestionState.ANSWERED)
        .order_by(QuestionRow.asked_at.desc(), QuestionRow.id.desc())
    )
    return [PastQuestion(*row) for row in await session.execute(theirs.offset(skip).limit(limit))]


async def saved_cards(session: AsyncSession, learner_id: int, skip: int, limit: int) -> list[SavedCard]:
    theirs = (
        _LESSONS.add_columns(Bookmark.position)
        .join(Bookmark, Bookmark.order_id == LessonOrder.id)
        .where(LessonOrder.learner_id == learner_id)
        .order_by(Bookmark.id.desc())
    )
    rows = await session.execute(theirs.offset(skip).limit(limit))
    return [SavedCard(PastLesson(*lesson), position) for *lesson, position in rows]
