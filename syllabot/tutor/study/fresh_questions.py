"""A missed concept comes back in other words, so that remembering a letter or a phrase is not enough."""

import asyncio
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import aliased

from syllabot.agent.lesson.again import ask_again
from syllabot.domain.errors import SyllabotError
from syllabot.run import Run
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.reviews import Review, in_rotation
from syllabot.storage.runs import RunRow
from syllabot.tutor.context import Job, Tutor
from syllabot.tutor.runs import recorded
from syllabot.tutor.study.quizzes import Standing

MOST_A_DAY = 2


async def follow_up(tutor: Tutor, standing: Standing) -> None:
    """Once a round has ended with a miss."""
    if standing.next_question is None and standing.right < len(standing.answered):
        learner = standing.round.learner
        await tutor.jobs.start(WRITE_FRESH, learner.id, attempt=learner.today(tutor.now()).toordinal())


async def write_fresh_questions(tutor: Tutor, learner_id: int) -> None:
    """For the latest misses. A quiz gets one fresh version, which all its learners share."""
    version = aliased(QuizRow)
    missed = (
        in_rotation(learner_id)
        .with_only_columns(QuizRow, LessonRow.language, LessonRow.chapter_title)
        .where(Review.missed, LessonRow.id.is_not(None))
        .where(~select(version.id).where(version.origin_id == QuizRow.id).exists())
        .order_by(Review.reviewed_at.desc())
    )
    async with tutor.db.read() as session:
        if (learner := await session.get(Learner, learner_id)) is None:
            return
        run_id = f"fresh-{learner_id}-{learner.today(tutor.now())}"
        earlier = await session.get(RunRow, run_id)
        wanted = (await session.execute(missed.limit(MOST_A_DAY))).all()
    if not wanted or (earlier and earlier.status.succeeded):
        return
    with suppress(SyllabotError):
        async with recorded(
            tutor, "fresh questions", wanted[0].chapter_title, learner_id, run_id=run_id
        ) as run:
            await asyncio.gather(*(_write(tutor, run, *row) for row in wanted))


WRITE_FRESH = Job("fresh-questions", (write_fresh_questions,), in_background=True)


async def _write(tutor: Tutor, run: Run, origin: QuizRow, language: str, chapter_title: str) -> None:
    if fresh := await ask_again(run, tutor.staff, origin.body, chapter_title, language):
        async with tutor.db.write() as session:
            if await session.get(QuizRow, origin.id):
                session.add(QuizRow(lesson_id=origin.lesson_id, origin_id=origin.id, body=fresh))
