"""Keeping a site out of one's lessons."""

from syllabot.bot.features.lessons.cards import tapped_lesson
from syllabot.bot.features.sources.views import muted_list
from syllabot.bot.language import _
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.storage.sources import muted_by
from syllabot.text.links import site
from syllabot.tutor.sources import choices

routes = Routes()


@routes.tap("mute")
async def mute_site(turn: Turn, order_id: int, position: int) -> None:
    lesson_view = await tapped_lesson(turn, order_id, position)
    if lesson_view and (host := site(lesson_view.cards[position].source.url)):
        await choices.mute(turn.tutor, turn.learner.id, host)
        await turn.chat.send_private(
            _("No more lessons from {site}. /sources undoes it.").format(site=host[:100])
        )


@routes.tap("muted")
async def list_muted(turn: Turn, page: int) -> None:
    async with turn.tutor.db.read() as session:
        muted = await muted_by(session, turn.learner.id)
    await turn.show(muted_list(muted, page))


@routes.tap("unmute")
async def unmute_site(turn: Turn, muted_id: int) -> None:
    await choices.unmute(turn.tutor, turn.learner.id, muted_id)
    await list_muted(turn, 0)
