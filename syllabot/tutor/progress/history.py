"""Looking back: past lessons, answers, questions and saved cards, newest first."""

from datetime import date
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import select

from syllabot.domain.lessons import Card
from syllabot.storage.bookmarks import Bookmark
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.questions import Ask, AskState
from syllabot.storage.quizzes import COUNTS, Attempt
from syllabot.storage.table import many
from syllabot.tutor.context import Tutor

PAGE_SIZE = 5

Item = TypeVar("Item")


class Page(NamedTuple, Generic[Item]):
    number: int
    items: list[Item]
    has_more: bool

    @property
    def numbered(self) -> list[tuple[int, Item]]:
        """Counting on from the pages before."""
        return list(enumerate(self.items, self.number * PAGE_SIZE + 1))


class PastLesson(NamedTuple):
    order_id: int
    day: date
    topic: str
    chapter_title: str
    cards: tuple[Card, ...]


class PastAnswer(NamedTuple):
    attempt: Attempt
    exercise: ExerciseRow


class SavedCard(NamedTuple):
    lesson: PastLesson
    position: int


_LESSONS = (
    select(
        LessonOrder.id, LessonOrder.local_date, EnrolmentRow.title, LessonRow.chapter_title, LessonRow.cards
    )
    .join_from(LessonOrder, EnrolmentRow)
    .join(LessonRow, LessonRow.id == LessonOrder.lesson_id)
    .where(LessonOrder.state == OrderState.RELEASED)
)


async def past_lessons(tutor: Tutor, learner_id: int, page: int, size: int = PAGE_SIZE) -> Page[PastLesson]:
    theirs = _LESSONS.where(LessonOrder.learner_id == learner_id).order_by(LessonOrder.id.desc())
    async with tutor.db.read() as session:
        rows = await many(session, theirs.offset(page * size).limit(size + 1))
        return _page(page, [PastLesson(*row) for row in rows], size)


async def past_answers(tutor: Tutor, learner_id: int, page: int, *, wrong_only: bool) -> Page[PastAnswer]:
    theirs = (
        select(Attempt, ExerciseRow)
        .join(ExerciseRow, ExerciseRow.id == Attempt.exercise_id)
        .where(Attempt.learner_id == learner_id, COUNTS, *([~Attempt.correct] if wrong_only else []))
        .order_by(Attempt.local_date.desc(), Attempt.id.desc())
    )
    async with tutor.db.read() as session:
        rows = await session.execute(theirs.offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1))
        return _page(page, [PastAnswer(*row) for row in rows])


async def past_questions(tutor: Tutor, learner_id: int, page: int) -> Page[Ask]:
    theirs = (
        select(Ask)
        .where(Ask.learner_id == learner_id, Ask.state == AskState.ANSWERED)
        .order_by(Ask.asked_at.desc(), Ask.id.desc())
    )
    async with tutor.db.read() as session:
        return _page(page, list(await session.scalars(theirs.offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1))))


async def saved_cards(tutor: Tutor, learner_id: int, page: int) -> Page[SavedCard]:
    theirs = (
        _LESSONS.add_columns(Bookmark.position)
        .join(Bookmark, Bookmark.order_id == LessonOrder.id)
        .where(LessonOrder.learner_id == learner_id)
        .order_by(Bookmark.id.desc())
    )
    async with tutor.db.read() as session:
        rows = await session.execute(theirs.offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1))
        return _page(page, [SavedCard(PastLesson(*lesson), position) for *lesson, position in rows])


def _page(number: int, items: list[Item], size: int = PAGE_SIZE) -> Page[Item]:
    return Page(number, items[:size], has_more=len(items) > size)
