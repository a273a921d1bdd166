"""Keeping a site out of one's lessons."""

from syllabot.bot.features.cards import tapped_reading
from syllabot.bot.language import _
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.sources import muted_list
from syllabot.domain.links import site
from syllabot.storage.own_sources import muted_by
from syllabot.tutor.own import choices

routes = Routes()


@routes.tap("mute")
async def mute_site(turn: Turn, sitting_id: int, position: int) -> None:
    reading = await tapped_reading(turn, sitting_id, position)
    if reading and (host := site(reading.lesson.cards[position].source.url)):
        await choices.mute(turn.tutor, turn.learner.id, host)
        await turn.chat.whisper(_("No more lessons from {site}. /sources undoes it.").format(site=host[:100]))


@routes.tap("muted")
async def list_muted(turn: Turn, page: int) -> None:
    async with turn.tutor.db.read() as session:
        muted = await muted_by(session, turn.learner.id)
    await turn.show(muted_list(muted, page))


@routes.tap("unmute")
async def unmute_site(turn: Turn, muted_id: int) -> None:
    await choices.unmute(turn.tutor, turn.learner.id, muted_id)
    await list_muted(turn, 0)
