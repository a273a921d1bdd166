"""Questions that learners have called wrong, and what became of each report."""

from datetime import date, datetime

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.table import Table, part_of


class Report(Table):
    __tablename__ = "reports"
    __table_args__ = (UniqueConstraint("learner_id", "quiz_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    exercise_id: Mapped[int] = part_of("quizzes", column="quiz_id")
    reported_at: Mapped[datetime]
    local_date: Mapped[date]
    reason: Mapped[str | None]  # the learner's own words
    upheld: Mapped[bool | None]  # by the verifier; unset until it has given a verdict
    finding: Mapped[str] = mapped_column(default="")
    decided: Mapped[bool] = mapped_column(default=False, index=True)  # by the operator

    exercise: Mapped[ExerciseRow] = relationship(lazy="joined", innerjoin=True)
