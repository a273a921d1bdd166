"""Verified lessons, and what each learner has already been shown."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import Index, exists, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.lesson import Assignment, Card, Lesson, Quiz
from syllabot.domain.pacing import Size
from syllabot.domain.stories import any_known
from syllabot.storage.articles import keep_articles, require_documents
from syllabot.storage.table import Stored, Table, part_of, upsert

_SHARED_FOR = timedelta(days=30)
_NEWS_SHARED_FOR = timedelta(days=1)
_NEWS_KEPT_FOR = timedelta(days=7)
_INCOMPLETE_SHARED_FOR = timedelta(hours=1)  # an outage may have cut it short, and may be over


class LessonRow(Table):
    __tablename__ = "lessons"
    __table_args__ = (Index(None, "topic_id", "chapter", "level", "owner_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    topic_id: Mapped[int] = part_of("topics", index=False)
    owner_id: Mapped[int | None] = part_of("learners")  # unset for a lesson that learners share
    chapter: Mapped[int]
    chapter_title: Mapped[str] = mapped_column(default="")  # a revised course moves its chapters about
    recent: Mapped[bool] = mapped_column(default=False)  # on what is new, and so on no chapter
    cards_asked: Mapped[int] = mapped_column(default=Size.NORMAL.portion.cards)
    level: Mapped[int]
    language: Mapped[str]
    run_id: Mapped[str]
    made_from: Mapped[str | None] = mapped_column(index=True)  # a digest of its enrolment and its inputs
    cards: Mapped[tuple[Card, ...]] = mapped_column(Stored(tuple[Card, ...]))
    marks: Mapped[frozenset[str]] = mapped_column(Stored(frozenset[str]))
    failed_sources: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))
    complete: Mapped[bool]
    created_at: Mapped[datetime]


class QuizRow(Table):
    __tablename__ = "quizzes"

    id: Mapped[int] = mapped_column(primary_key=True)
    lesson_id: Mapped[int | None] = part_of("lessons")
    owner_id: Mapped[int | None] = part_of("learners")  # for a quiz that belongs to no lesson
    origin_id: Mapped[int | None] = part_of("quizzes")  # set for a fresh question on a missed one's concept
    withdrawn: Mapped[bool] = mapped_column(default=False)
    body: Mapped[Quiz] = mapped_column(Stored(Quiz))

    @property
    def root_id(self) -> int:
        """A fresh question shares its review schedule with the one that it stands in for."""
        return self.origin_id or self.id


class Cited(Table):
    __tablename__ = "cited"
    __table_args__ = (Index(None, "article_id"),)

    lesson_id: Mapped[int] = part_of("lessons", primary_key=True)
    article_id: Mapped[int] = part_of("articles", primary_key=True)


class Seen(Table):
    __tablename__ = "seen"

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    mark: Mapped[str] = mapped_column(primary_key=True)


async def keep_lesson(
    session: AsyncSession, row: LessonRow, lesson: Lesson, assignment: Assignment, learner_id: int
) -> None:
    """Fill `row`, which says where the lesson belongs, and store it with its quizzes and articles."""
    row.level, row.language = assignment.level, assignment.language
    row.cards, row.marks = lesson.cards, lesson.marks
    row.complete, row.failed_sources = lesson.complete, lesson.failed_sources
    row.chapter_title, row.recent = assignment.chapter.title, assignment.recent
    row.cards_asked = assignment.articles
    await require_documents(session, lesson.articles, learner_id)
    article_ids = await keep_articles(session, lesson.articles, learner_id)
    session.add(row)
    await session.flush()
    session.add_all(QuizRow(lesson_id=row.id, body=quiz) for quiz in lesson.quizzes)
    session.add_all(Cited(lesson_id=row.id, article_id=article_id) for article_id in article_ids)


async def shared_lesson(
    session: AsyncSession, topic_id: int, chapter: int, assignment: Assignment, now: datetime
) -> LessonRow | None:
    """A lesson already made for this place in the course, none of whose material the learner has had."""
    candidates = await session.scalars(
        select(LessonRow)
        .where(
            LessonRow.topic_id == topic_id,
            LessonRow.chapter == chapter,
            LessonRow.level == assignment.level,
            LessonRow.owner_id.is_(None),
            LessonRow.language == assignment.language,
            LessonRow.recent == assignment.recent,
            LessonRow.cards_asked == assignment.articles,
            LessonRow.created_at >= now - (_NEWS_SHARED_FOR if assignment.recent else _SHARED_FOR),
            LessonRow.complete | (LessonRow.created_at >= now - _INCOMPLETE_SHARED_FOR),
            # One that lost its whole quiz, as to an outage, is worth making again.
            exists().where(QuizRow.lesson_id == LessonRow.id, ~QuizRow.withdrawn),
        )
        .order_by(LessonRow.complete.desc(), LessonRow.id)
        .limit(20)
    )
    return next((lesson for lesson in candidates if not any_known(lesson.marks, assignment.seen)), None)


async def kept_lesson(
    session: AsyncSession, made_from: str, assignment: Assignment, now: datetime
) -> LessonRow | None:
    """A lesson that was paid for on exactly these inputs, and that the learner has not had."""
    candidates = await session.scalars(
        select(LessonRow)
        .where(
            LessonRow.made_from == made_from,
            ~LessonRow.recent | (LessonRow.created_at >= now - _NEWS_KEPT_FOR),
        )
        .order_by(LessonRow.id.desc())
        .limit(3)
    )
    return next((row for row in candidates if row.marks and not any_known(row.marks, assignment.seen)), None)


async def quizzes_of(session: AsyncSession, lesson_id: int) -> list[QuizRow]:
    its_own = (QuizRow.lesson_id == lesson_id, QuizRow.origin_id.is_(None), ~QuizRow.withdrawn)
    return list(await session.scalars(select(QuizRow).where(*its_own).order_by(QuizRow.id)))


async def articles_cited(session: AsyncSession, lesson_id: int) -> list[int]:
    return list(await session.scalars(select(Cited.article_id).where(Cited.lesson_id == lesson_id)))


async def seen_by(session: AsyncSession, learner_id: int) -> frozenset[str]:
    """Fetched as one string, since two years leave tens of thousands."""
    joined = select(func.aggregate_strings(Seen.mark, " ")).where(Seen.learner_id == learner_id)
    return frozenset((await session.scalar(joined) or "").split())


async def mark_seen(session: AsyncSession, learner_id: int, marks: Iterable[str]) -> None:
    if rows := [{"learner_id": learner_id, "mark": mark} for mark in marks]:
        await session.execute(upsert(session, Seen).on_conflict_do_nothing(), rows)
