"""Taking a faulty quiz away from everyone, and undoing what its misses cost."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.difficulty import Change, aim_without_a_miss
from syllabot.domain.pacing import MISSES_FOR_A_SIMPLER_LESSON
from syllabot.storage.courses import Enrolment
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.sittings import Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.quizzes import conclude, place_of, standing_in
from syllabot.tutor.study.records import rebuild


async def withdraw(session: AsyncSession, quiz_id: int) -> None:
    """Levels are put right here, since that must happen once. `undo_misses` does the rest, and can be repeated."""
    quiz = await session.get_one(
        QuizRow, quiz_id, with_for_update={"key_share": True}, populate_existing=True
    )
    if quiz.withdrawn:
        return
    quiz.withdrawn = True
    steered = await session.execute(
        select(Enrolment, LessonRow.chapter_title)
        .join(Sitting, Sitting.enrolment_id == Enrolment.id)
        .join(LessonRow, LessonRow.id == Sitting.lesson_id)
        .join(Round, Round.sitting_id == Sitting.id)
        .join(Question, Question.round_id == Round.id)
        .join(Attempt, (Attempt.question_id == Question.id) & (Attempt.learner_id == Enrolment.learner_id))
        .where(Attempt.quiz_id == quiz_id, ~Attempt.correct, ~Question.review)
    )
    for enrolment, chapter_title in steered:
        enrolment.aim = enrolment.aim and aim_without_a_miss(enrolment.aim)
        if enrolment.is_on(chapter_title) and enrolment.misses_on_chapter:
            enrolment.misses_on_chapter -= 1
            if (
                enrolment.change is Change.SIMPLER
                and enrolment.misses_on_chapter < MISSES_FOR_A_SIMPLER_LESSON
            ):
                enrolment.change = None


async def undo_misses(tutor: Tutor, quiz_id: int) -> None:
    """A transaction for each learner, so that a popular quiz does not hold up everyone's taps."""
    missed = select(Attempt.learner_id, Question.round_id).join(Question, Question.id == Attempt.question_id)
    async with tutor.db.read() as session:
        quiz = await session.get_one(QuizRow, quiz_id)
        misses = (await session.execute(missed.where(Attempt.quiz_id == quiz_id, ~Attempt.correct))).all()
    for learner_id, round_id in misses:
        async with tutor.db.write() as session:
            if learner := await session.get(Learner, learner_id, with_for_update={"key_share": True}):
                await rebuild(session, learner, [quiz.root_id])
                standing = await standing_in(session, round_id, learner_id)
                if standing and (place := await place_of(session, standing.round)):
                    await conclude(session, standing, place, tutor.now())
