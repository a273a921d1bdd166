"""Cost and quality by stage and day, added up as steps are stored. The sums outlive the traces, and hold no text."""

from datetime import date

from sqlalchemy import Date, bindparam, select, text
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.runs import Step
from syllabot.storage.runs import StepRow
from syllabot.storage.table import Table

CARD_CHECK, QUIZ_CHECK, ANSWER_CHECK = (
    "lesson/card-checked",
    "lesson/quizzes-checked",
    "improve/answer-checked",
)
# Where each check's note says how many it saw and how many it let through.
_COUNTS = {
    CARD_CHECK: ("drafted", "supported"),
    QUIZ_CHECK: ("checked", "passed"),
    ANSWER_CHECK: ("drafted", "supported"),
}
_FIGURES = ("steps", "failed", "usd", "checked", "passed")


class StageDay(Table):
    __tablename__ = "stage_days"

    day: Mapped[date] = mapped_column(primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    steps: Mapped[int]
    failed: Mapped[int]
    usd: Mapped[float]
    # For a stage that checks drafts: how many claims or exercises it saw, and how many it let through.
    checked: Mapped[int]
    passed: Mapped[int]


# As text, which both databases take, since SQLAlchemy compiles an upsert anew each time.
_ADD = text(
    f"INSERT INTO stage_days (day, stage, {', '.join(_FIGURES)}) "
    f"VALUES (:day, :stage, {', '.join(f':{name}' for name in _FIGURES)}) ON CONFLICT (day, stage) "
    f"DO UPDATE SET {', '.join(f'{name} = stage_days.{name} + excluded.{name}' for name in _FIGURES)}"
).bindparams(bindparam("day", type_=Date))


async def stages_since(session: AsyncSession, first_day: date) -> list[StageDay]:
    return list(await session.scalars(select(StageDay).where(StageDay.day >= first_day)))


async def count_step(session: AsyncSession, step: StepRow) -> None:
    figures = (1, int(not step.ok), step.usd, *checked_and_passed(step.body))
    await session.execute(
        _ADD, {"day": step.at.date(), "stage": step.name, **dict(zip(_FIGURES, figures, strict=True))}
    )


def checked_and_passed(step: Step) -> tuple[int, int]:
    match [step.detail.get(key) for key in _COUNTS.get(step.step, ())]:
        case [int(checked), int(passed)]:
            return checked, passed
    return 0, 0
