"""Each finished day's steps, added up by stage. These sums outlive the traces, and hold nobody's text."""

from datetime import date

from sqlalchemy.orm import Mapped, mapped_column

from syllabot.storage.table import Table


class StageDay(Table):
    __tablename__ = "stage_days"

    day: Mapped[date] = mapped_column(primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    steps: Mapped[int]
    failed: Mapped[int]
    usd: Mapped[float]
    # For a stage that checks drafts: how many claims or quizzes it saw, and how many it let through.
    checked: Mapped[int]
    passed: Mapped[int]
