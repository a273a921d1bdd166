"""/progress, and the weekly recap."""

import asyncio

from syllabot.bot.features.progress.views import summary, text_page, weekly_recap
from syllabot.bot.language import N_
from syllabot.bot.replies import File, Reply, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.domain import notices
from syllabot.domain.accounts import Learner
from syllabot.platforms import Platform
from syllabot.tutor.context import Tutor
from syllabot.tutor.progress.summary import Progress, progress_of

routes = Routes()


@routes.command("progress", N_("See your streak, mastery and reviews ahead"))
async def show_progress(turn: Turn) -> None:
    progress = await progress_of(turn.tutor, turn.learner)
    if turn.incoming.address.platform is Platform.TERMINAL:
        await turn.say(text_page(progress))
        return
    picture = await asyncio.to_thread(_draw, progress, turn.learner.name)
    await turn.say(reply(summary(progress), file=File("progress.png", picture, is_picture=True)))


@routes.notice(notices.WeeklyRecap)
async def recap(tutor: Tutor, learner: Learner, notice: notices.WeeklyRecap) -> Reply | None:
    return weekly_recap(await progress_of(tutor, learner), notice.monday)


def _draw(progress: Progress, name: str) -> bytes:
    from syllabot.bot.features.progress.picture import (
        draw_progress,  # Pillow loads on first use, off the event loop
    )

    return draw_progress(progress, name)
