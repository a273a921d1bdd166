"""What each learner remembers of each question. These rows can be rebuilt from the attempts."""

from datetime import date, datetime

from sqlalchemy import ColumnElement, Index, Select, exists, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped

from syllabot.domain.memory import Candidate, Memory
from syllabot.storage.courses import Enrolment
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.reports import Report
from syllabot.storage.rounds import Question, Round
from syllabot.storage.table import Table, many, part_of


class Review(Table):
    __tablename__ = "reviews"
    __table_args__ = (Index(None, "learner_id", "due_on"), Index(None, "quiz_id"))

    learner_id: Mapped[int] = part_of("learners", primary_key=True)
    quiz_id: Mapped[int] = part_of("quizzes", primary_key=True)  # always a `QuizRow.root_id`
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
    reported = exists().where(Report.learner_id == learner_id, Report.quiz_id == QuizRow.id)
    return ~QuizRow.withdrawn & ~reported


def reviews_of(learner_id: int) -> Select[Review]:
    """Joined to their quizzes and, where there is one, to their lessons."""
    return (
        select(Review)
        .join(QuizRow, QuizRow.id == Review.quiz_id)
        .outerjoin(LessonRow, LessonRow.id == QuizRow.lesson_id)
        .where(Review.learner_id == learner_id, is_sound_for(learner_id))
    )


def in_rotation(learner_id: int) -> Select[Review]:
    """Without those of courses that the learner has stopped."""
    stopped = exists().where(
        Enrolment.learner_id == learner_id, Enrolment.topic_id == LessonRow.topic_id, ~Enrolment.active
    )
    return reviews_of(learner_id).where(~stopped)


async def due_by(session: AsyncSession, learner_id: int, day: date) -> list[Candidate]:
    due = in_rotation(learner_id).with_only_columns(Review.quiz_id, LessonRow.topic_id, *MEMORY)
    rows = await many(session, due.where(Review.due_on <= day).order_by(Review.due_on, Review.quiz_id))
    return [Candidate(quiz_id, topic_id, Memory(*memory)) for quiz_id, topic_id, *memory in rows]


async def offered_on(session: AsyncSession, learner_id: int, day: date) -> list[Question]:
    """The reviews put to a learner on a day, answered or not."""
    rounds = select(Round.id).where(Round.learner_id == learner_id, Round.reviews_on == day)
    return list(await session.scalars(select(Question).where(Question.round_id.in_(rounds), Question.review)))
