"""Taking a faulty quiz away from everyone, and undoing what its misses cost."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.difficulty import Change, aim_without_a_miss
from syllabot.domain.pacing import MISSES_FOR_A_SIMPLER_LESSON
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.attempts import rebuild
from syllabot.tutor.exercises.quizzes import conclude, place_of, quiz_state_of


async def withdraw(session: AsyncSession, exercise_id: int) -> None:
    """Levels are put right here, since that must happen once. `undo_misses` does the rest, and can be repeated."""
    exercise = await session.get_one(
        ExerciseRow, exercise_id, with_for_update={"key_share": True}, populate_existing=True
    )
    if exercise.withdrawn:
        return
    exercise.withdrawn = True
    steered = await session.execute(
        select(EnrolmentRow, LessonRow.chapter_id)
        .join(LessonOrder, LessonOrder.enrolment_id == EnrolmentRow.id)
        .join(LessonRow, LessonRow.id == LessonOrder.lesson_id)
        .join(Quiz, Quiz.order_id == LessonOrder.id)
        .join(QuizItem, QuizItem.quiz_id == Quiz.id)
        .join(Attempt, (Attempt.question_id == QuizItem.id) & (Attempt.learner_id == EnrolmentRow.learner_id))
        .where(Attempt.exercise_id == exercise_id, ~Attempt.correct, ~QuizItem.review)
    )
    for enrolment, chapter_id in steered:
        enrolment.aim = enrolment.aim and aim_without_a_miss(enrolment.aim)
        if enrolment.is_on(chapter_id) and enrolment.misses_on_chapter:
            enrolment.misses_on_chapter -= 1
            if (
                enrolment.change is Change.SIMPLER
                and enrolment.misses_on_chapter < MISSES_FOR_A_SIMPLER_LESSON
            ):
                enrolment.change = None


async def undo_misses(tutor: Tutor, exercise_id: int) -> None:
    """A transaction for each learner, so that a popular quiz does not hold up everyone's taps."""
    missed = select(Attempt.learner_id, QuizItem.quiz_id).join(QuizItem, QuizItem.id == Attempt.question_id)
    async with tutor.db.read() as session:
        exercise = await session.get_one(ExerciseRow, exercise_id)
        misses = (
            await session.execute(missed.where(Attempt.exercise_id == exercise_id, ~Attempt.correct))
        ).all()
    for learner_id, quiz_id in misses:
        async with tutor.db.write() as session:
            if learner := await session.get(LearnerRow, learner_id, with_for_update={"key_share": True}):
                await rebuild(session, learner, [exercise.root_id])
                quiz_state = await quiz_state_of(session, quiz_id, learner_id)
                if quiz_state and (place := await place_of(session, quiz_state.quiz)):
                    await conclude(session, quiz_state, place, tutor.now())
