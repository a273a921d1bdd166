"""What a learner can do with a question once it is asked: cancel it, ask it again, or be quizzed on it."""

from sqlalchemy import update

from syllabot.agent.questions.exercise import exercise_on
from syllabot.domain.accounts import Address, Learner
from syllabot.domain.exercises import QuizState
from syllabot.domain.runs import RunStatus
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.questions import Ask, AskState, end_thread, move
from syllabot.storage.runs import RunRow
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import quiz_state_of, start_quiz
from syllabot.tutor.runs import recorded


async def ask_of(tutor: Tutor, learner_id: int, ask_id: int) -> Ask | None:
    async with tutor.db.read() as session:
        ask = await session.get(Ask, ask_id)
    return ask if ask and ask.learner_id == learner_id else None


async def note_draft(tutor: Tutor, ask_id: int, message_id: str) -> None:
    async with tutor.db.write() as session:
        await session.execute(update(Ask).where(Ask.id == ask_id).values(draft_id=message_id))


async def cancel(tutor: Tutor, ask: Ask) -> bool:
    """Its searches have been paid for, so the quota stays taken."""
    async with tutor.db.write() as session:
        if cancelled := await move(session, ask.id, AskState.RUNNING, AskState.CANCELLED):
            # The run says so itself, unless the process that was answering has died.
            await session.execute(update(RunRow).filter_by(id=ask.run_id).values(status=RunStatus.CANCELLED))
    return cancelled


async def start_thread(tutor: Tutor, learner_id: int, address: Address) -> None:
    async with tutor.db.write() as session:
        await end_thread(session, learner_id, address)


async def quiz_for(tutor: Tutor, learner: Learner, ask_id: int) -> QuizState | None:
    """The answer's one quiz, made on first request. None if there is no such answer."""
    async with tutor.one_at_a_time(("answer quiz", ask_id)):
        ask = await ask_of(tutor, learner.id, ask_id)
        if ask is None or ask.answer is None or not ask.answer.citations:
            return None
        if (quiz_id := ask.quiz_id) is None:
            async with recorded(tutor, "quiz", ask.text, learner.id) as run:
                exercise = await exercise_on(run, tutor.models, ask.text, ask.answer, learner.language)
            async with tutor.db.write() as session:
                quiz_id = await start_quiz(
                    session, learner.id, [ExerciseRow(owner_id=learner.id, body=exercise)]
                )
                await session.execute(update(Ask).where(Ask.id == ask_id).values(quiz_id=quiz_id))
    async with tutor.db.read() as session:
        return await quiz_state_of(session, quiz_id, learner.id)
