"""What a learner can do with a question once it is asked: cancel it, ask it again, or be quizzed on it."""

from sqlalchemy import update

from syllabot.agent.answer.quiz import quiz_on
from syllabot.domain.people import Address
from syllabot.domain.runs import RunStatus
from syllabot.storage.asks import Ask, AskState, end_thread, move
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import QuizRow
from syllabot.storage.runs import RunRow
from syllabot.tutor.context import Tutor
from syllabot.tutor.runs import recorded
from syllabot.tutor.study.quizzes import Standing, standing_in, start_round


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


async def quiz_round(tutor: Tutor, learner: Learner, ask_id: int) -> Standing | None:
    """The answer's one quiz, made on first request. None if there is no such answer."""
    async with tutor.one_at_a_time(("answer quiz", ask_id)):
        ask = await ask_of(tutor, learner.id, ask_id)
        if ask is None or ask.answer is None or not ask.answer.citations:
            return None
        if (round_id := ask.round_id) is None:
            async with recorded(tutor, "quiz", ask.text, learner.id) as run:
                quiz = await quiz_on(run, tutor.staff, ask.text, ask.answer, learner.language)
            async with tutor.db.write() as session:
                round_id = await start_round(session, learner.id, [QuizRow(owner_id=learner.id, body=quiz)])
                await session.execute(update(Ask).where(Ask.id == ask_id).values(round_id=round_id))
    async with tutor.db.read() as session:
        return await standing_in(session, round_id, learner.id)
