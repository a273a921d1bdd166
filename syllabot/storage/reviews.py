"""What each learner remembers of each question. These rows can be rebuilt from the attempts."""

from datetime import date, datetime

from sqlalchemy import ColumnElement, Index, Select, exists, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped

from syllabot.domain.reviews import Candidate, Memory
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.quizzes import Quiz, QuizItem
from syllabot.storage.reports import Report
from syllabot.storage.table import Table, many, part_of


class Review(Table):
    __tablename__ = "reviews"
    __table_args__ = (Index(None, "learner_id", "due_on"), Index(None, "quiz_id"))

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    exercise_id: Mapped[int] = part_of(
        "quizzes", column="quiz_id", primary_key=True
    )  # always a `ExerciseRow.root_id`
    stability: Mapped[float]
    difficulty: Mapped[float]
    reviewed_on: Mapped[date]
    reviewed_at: Mapped[datetime]
    due_on: Mapped[date]
    missed: Mapped[bool]

    @property
    def memory(self) -> Memory:
        return Memory(*(getattr(self, name) for name in Memory._fields))

    @memory.setter
    def memory(self, memory: Memory) -> None:
        for name, value in memory._asdict().items():
            setattr(self, name, value)


MEMORY = tuple(getattr(Review, name) for name in Memory._fields)  # far cheaper to load than whole rows


def is_sound_for(learner_id: int) -> ColumnElement[bool]:
    """The quiz has been neither withdrawn nor reported by this learner."""
    reported = exists().where(Report.learner_id == learner_id, Report.exercise_id == ExerciseRow.id)
    return ~ExerciseRow.withdrawn & ~reported


def reviews_of(learner_id: int) -> Select[Review]:
    """Joined to their quizzes and, where there is one, to their lessons."""
    return (
        select(Review)
        .join(ExerciseRow, ExerciseRow.id == Review.exercise_id)
        .outerjoin(LessonRow, LessonRow.id == ExerciseRow.lesson_id)
        .where(Review.learner_id == learner_id, is_sound_for(learner_id))
    )


def in_rotation(learner_id: int) -> Select[Review]:
    """Without those of courses that the learner has stopped."""
    stopped = exists().where(
        EnrolmentRow.learner_id == learner_id,
        EnrolmentRow.topic_id == LessonRow.topic_id,
        ~EnrolmentRow.active,
    )
    return reviews_of(learner_id).where(~stopped)


async def due_by(session: AsyncSession, learner_id: int, day: date) -> list[Candidate]:
    due = in_rotation(learner_id).with_only_columns(Review.exercise_id, LessonRow.topic_id, *MEMORY)
    rows = await many(session, due.where(Review.due_on <= day).order_by(Review.due_on, Review.exercise_id))
    return [Candidate(exercise_id, topic_id, Memory(*memory)) for exercise_id, topic_id, *memory in rows]


async def offered_on(session: AsyncSession, learner_id: int, day: date) -> list[QuizItem]:
    """The reviews put to a learner on a day, answered or not."""
    quizzes = select(Quiz.id).where(Quiz.learner_id == learner_id, Quiz.reviews_on == day)
    return list(await session.scalars(select(QuizItem).where(QuizItem.quiz_id.in_(quizzes), QuizItem.review)))
