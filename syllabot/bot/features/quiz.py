"""The quiz: one message that each tap edits."""

from syllabot.bot.replies import Reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.quiz import RATINGS, quiz_page
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.feedback import rate
from syllabot.tutor.study.fresh_questions import follow_up
from syllabot.tutor.study.quizzes import Standing, answer, standing_in

routes = Routes()


@routes.notice("quiz")
async def current_page(tutor: Tutor, learner: Learner, round_id: int) -> Reply | None:
    async with tutor.db.read() as session:
        standing = await standing_in(session, round_id, learner.id)
    return quiz_page(standing) if standing else None


@routes.tap("answer")
async def choose(turn: Turn, round_id: int, position: int, shown: int | None) -> None:
    standing = await answer(turn.tutor, turn.learner.id, round_id, position, shown)
    await _show(turn, standing)
    if standing:
        await follow_up(turn.tutor, standing)


@routes.tap("pass")
async def do_not_know(turn: Turn, round_id: int, position: int) -> None:
    await choose(turn, round_id, position, None)


@routes.tap("rate")
async def rate_lesson(turn: Turn, round_id: int, choice: int) -> None:
    known = choice < len(RATINGS)
    await _show(turn, await rate(turn.tutor, turn.learner.id, round_id, RATINGS[choice]) if known else None)


async def _show(turn: Turn, standing: Standing | None) -> None:
    await (turn.show(quiz_page(standing)) if standing else turn.refuse_tap())
