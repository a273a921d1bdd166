"""A lesson's cards, which page by editing one message."""

from syllabot.bot.replies import Reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.cards import card_page, source_page
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.daily.delivery import shown_to_learner
from syllabot.tutor.study.bookmarks import bookmark
from syllabot.tutor.study.readings import Reading, reading_of

routes = Routes()


@routes.notice("cards")
async def first_card(tutor: Tutor, learner: Learner, sitting_id: int) -> Reply | None:
    reading = await reading_of(tutor, learner.id, sitting_id)
    return card_page(reading, 0) if reading else None


@routes.tap("card")
async def turn_page(turn: Turn, sitting_id: int, position: int) -> None:
    if reading := await tapped_reading(turn, sitting_id, position):
        await turn.show(card_page(reading, position))


@routes.tap("source")
async def show_source(turn: Turn, sitting_id: int, position: int) -> None:
    if reading := await tapped_reading(turn, sitting_id, position):
        await turn.show(source_page(reading, position))


@routes.tap("save")
async def save(turn: Turn, sitting_id: int, position: int, wanted: int) -> None:
    if reading := await tapped_reading(turn, sitting_id, position):
        await turn.show(card_page(await bookmark(turn.tutor, reading, position, bool(wanted)), position))


async def tapped_reading(turn: Turn, sitting_id: int, position: int) -> Reading | None:
    """The lesson that holds the tapped card. If the card is not the sender's, they are told."""
    reading = await reading_of(turn.tutor, turn.learner.id, sitting_id)
    if reading and position < len(reading.lesson.cards):
        await shown_to_learner(turn.tutor, reading.sitting)
        return reading
    await turn.refuse_tap()
    return None
