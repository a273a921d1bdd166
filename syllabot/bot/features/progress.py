import asyncio
from datetime import date

from syllabot.bot.language import N_
from syllabot.bot.replies import File, Reply, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.progress import summary, text_page, weekly_recap
from syllabot.domain.people import Platform
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.progress import Progress, progress_of

routes = Routes()


@routes.command("progress", N_("See your streak, mastery and reviews ahead"))
async def show_progress(turn: Turn) -> None:
    progress = await progress_of(turn.tutor, turn.learner)
    if turn.incoming.address.platform is Platform.TERMINAL:
        await turn.say(text_page(progress))
        return
    picture = await asyncio.to_thread(_draw, progress, turn.learner.name)
    await turn.say(reply(summary(progress), file=File("progress.png", picture, is_picture=True)))


@routes.notice("recap")
async def recap(tutor: Tutor, learner: Learner, monday: str) -> Reply | None:
    return weekly_recap(await progress_of(tutor, learner), date.fromisoformat(monday))


def _draw(progress: Progress, name: str) -> bytes:
    from syllabot.bot.views.picture import draw_progress  # Pillow loads on first use, off the event loop

    return draw_progress(progress, name)
