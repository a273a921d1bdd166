"""The quizzes that a learner has in front of them."""

from sqlalchemy import func, select

from syllabot.domain.notices import LessonQuiz, QuizNotice, ReviewsAlone
from syllabot.storage.lesson_orders import LessonOrder, Trigger
from syllabot.storage.outbox import Outgoing
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import QuizState, quiz_state_of

_MOST = 5


async def open_quizzes(tutor: Tutor, learner_id: int, last_shown: int | None) -> list[QuizState]:
    """Unfinished rounds since their latest lesson, newest first, and the round `last_shown` however old."""
    async with tutor.db.read() as session:
        unsent = await session.scalars(
            select(Outgoing.arguments).where(
                Outgoing.learner_id == learner_id,
                Outgoing.notice.in_((LessonQuiz.kind, ReviewsAlone.kind)),
                Outgoing.message_id.is_(None),
            )
        )
        unseen = {QuizNotice.model_validate(arguments).quiz_id for arguments in unsent}
        printed = select(LessonOrder.id).where(
            LessonOrder.id == Quiz.order_id, LessonOrder.trigger == Trigger.PRINTED
        )
        seen = (Quiz.learner_id == learner_id, Quiz.id.not_in(unseen), ~printed.exists())
        latest_lesson = await session.scalar(
            select(func.max(Quiz.id)).where(*seen, Quiz.order_id.is_not(None))
        )
        answered = select(Attempt.id).where(Attempt.question_id == QuizItem.id).exists()
        unfinished = select(QuizItem.id).where(QuizItem.quiz_id == Quiz.id, ~answered).exists()
        recent = select(Quiz.id).where(*seen, Quiz.id >= (latest_lesson or 0), unfinished)
        ids = [last_shown, *await session.scalars(recent.order_by(Quiz.id.desc()).limit(_MOST))]
        standings = [await quiz_state_of(session, one, learner_id) for one in dict.fromkeys(ids) if one]
    return [quiz_state for quiz_state in standings if quiz_state and quiz_state.next_question]


def shown_options(question: QuizItem) -> list[str]:
    return [question.exercise.body.options[option] for option in question.order]
