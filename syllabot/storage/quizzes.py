"""A round is a series of questions put to a learner. Attempts at them are the history that all else follows."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint, bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column, relationship

from syllabot.storage.learners import LearnerRow
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.table import Stored, Table, part_of, refers_to


class Quiz(Table):
    __tablename__ = "rounds"
    __table_args__ = (Index(None, "learner_id", "reviews_on"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    order_id: Mapped[int | None] = refers_to("sittings", column="sitting_id")  # set for a lesson's quiz
    reviews_on: Mapped[date | None]  # the local date whose cap its reviews count towards
    rating: Mapped[int | None]

    # Whoever works on a round has its learner in the session already.
    learner: Mapped[LearnerRow] = relationship(lazy="immediate")


class QuizItem(Table):
    __tablename__ = "questions"

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = part_of("rounds", column="round_id")
    exercise_id: Mapped[int] = part_of("quizzes", column="quiz_id")
    order: Mapped[tuple[int, ...]] = mapped_column(Stored(tuple[int, ...]))  # the quiz's options, as shown
    review: Mapped[bool] = mapped_column(default=False)

    quiz: Mapped[Quiz] = relationship(lazy="joined", innerjoin=True)
    exercise: Mapped[ExerciseRow] = relationship(lazy="joined", innerjoin=True)


class Attempt(Table):
    __tablename__ = "attempts"
    __table_args__ = (
        UniqueConstraint("question_id", "learner_id"),
        Index(None, "learner_id", "local_date"),
        Index(None, "quiz_id", "learner_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    question_id: Mapped[int] = part_of("questions", index=False)
    exercise_id: Mapped[int] = part_of("quizzes", column="quiz_id", index=False)
    choice: Mapped[int | None]  # among the quiz's own options; unset for "I don't know"
    correct: Mapped[bool]
    answered_at: Mapped[datetime]
    local_date: Mapped[date]
    # The learner's calendar at the time, by which streaks are replayed.
    zone: Mapped[str] = mapped_column(default="UTC")
    days_off: Mapped[frozenset[int]] = mapped_column(Stored(frozenset[int]), default=frozenset())
    xp: Mapped[int] = mapped_column(default=0)


# A miss on a question that was withdrawn is held against nobody. Queries that use this join the quizzes.
COUNTS = Attempt.correct | ~ExerciseRow.withdrawn


# Built once, as every tap runs it.
_WITH_ATTEMPTS = (
    select(QuizItem, Attempt)
    .outerjoin(
        Attempt, (Attempt.question_id == QuizItem.id) & (Attempt.learner_id == bindparam("learner_id"))
    )
    .where(QuizItem.quiz_id == bindparam("quiz_id"))
    .order_by(QuizItem.id)
)


async def questions_with_attempts(
    session: AsyncSession, quiz_id: int, learner_id: int
) -> list[tuple[QuizItem, Attempt | None]]:
    rows = await session.execute(_WITH_ATTEMPTS, {"quiz_id": quiz_id, "learner_id": learner_id})
    return [(question, attempt) for question, attempt in rows]
