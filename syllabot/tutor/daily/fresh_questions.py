"""A missed concept comes back in other words, so that remembering a letter or a phrase is not enough."""

import asyncio
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import aliased

from syllabot.agent.lesson.again import ask_again
from syllabot.domain.errors import SyllabotError
from syllabot.run import Run
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.reviews import Review, in_rotation
from syllabot.storage.sittings import Occasion, Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.runs import recorded

MOST_A_DAY = 2


async def write_fresh_questions(tutor: Tutor, sitting_id: int) -> None:
    """While a morning's lesson waits for its hour. A quiz gets one fresh version, which all its learners share."""
    async with tutor.db.read() as session:
        sitting = await session.get(Sitting, sitting_id)
        if sitting is None or sitting.occasion is not Occasion.SCHEDULED:
            return
        if not (sitting.lesson_id or sitting.reviews_only):  # the models are failing, or the budget is spent
            return
        version = aliased(QuizRow)
        missed = await session.execute(
            in_rotation(sitting.learner_id)
            .with_only_columns(QuizRow, LessonRow.language, LessonRow.chapter_title)
            .where(Review.missed, Review.due_on <= sitting.local_date, LessonRow.id.is_not(None))
            .where(~select(version.id).where(version.origin_id == QuizRow.id).exists())
            .order_by(Review.reviewed_at.desc())
            .limit(MOST_A_DAY)
        )
        wanted = missed.all()
    if not wanted:
        return
    run_id = f"fresh-{sitting.id}"
    with suppress(SyllabotError):
        async with recorded(
            tutor,
            "fresh questions",
            sitting.enrolment.title,
            sitting.learner_id,
            run_id=run_id,
            scheduled=True,
        ) as run:
            await asyncio.gather(*(_write(tutor, run, *row) for row in wanted))


async def _write(tutor: Tutor, run: Run, origin: QuizRow, language: str, chapter_title: str) -> None:
    if fresh := await ask_again(run, tutor.staff, origin.body, chapter_title, language):
        async with tutor.db.write() as session:
            if await session.get(QuizRow, origin.id):
                session.add(QuizRow(lesson_id=origin.lesson_id, origin_id=origin.id, body=fresh))
