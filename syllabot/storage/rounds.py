"""A round is a series of questions put to a learner. Attempts at them are the history that all else follows."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column, relationship

from syllabot.storage.lessons import QuizRow
from syllabot.storage.table import Stored, Table, part_of, refers_to


class Round(Table):
    __tablename__ = "rounds"

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners")
    sitting_id: Mapped[int | None] = refers_to("sittings")
    rating: Mapped[int | None]


class Question(Table):
    __tablename__ = "questions"

    id: Mapped[int] = mapped_column(primary_key=True)
    round_id: Mapped[int] = part_of("rounds")
    quiz_id: Mapped[int] = part_of("quizzes")
    order: Mapped[tuple[int, ...]] = mapped_column(Stored(tuple[int, ...]))  # the quiz's options, as shown

    round: Mapped[Round] = relationship(lazy="joined", innerjoin=True)
    quiz: Mapped[QuizRow] = relationship(lazy="joined", innerjoin=True)


class Attempt(Table):
    __tablename__ = "attempts"
    __table_args__ = (UniqueConstraint("question_id", "learner_id"), Index(None, "learner_id", "local_date"))

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    question_id: Mapped[int] = part_of("questions", index=False)
    quiz_id: Mapped[int] = part_of("quizzes")
    choice: Mapped[int | None]  # among the quiz's own options; unset for "I don't know"
    correct: Mapped[bool]
    answered_at: Mapped[datetime]
    local_date: Mapped[date]


async def questions_with_attempts(
    session: AsyncSession, round_id: int, learner_id: int
) -> list[tuple[Question, Attempt | None]]:
    rows = await session.execute(
        select(Question, Attempt)
        .outerjoin(Attempt, (Attempt.question_id == Question.id) & (Attempt.learner_id == learner_id))
        .where(Question.round_id == round_id)
        .order_by(Question.id)
    )
    return [(question, attempt) for question, attempt in rows]
