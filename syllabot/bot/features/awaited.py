"""What a learner types after the bot has asked them for something."""

import re

from syllabot.bot.language import _
from syllabot.bot.phrases.interests import read_interest
from syllabot.bot.phrases.small_talk import is_small_talk
from syllabot.bot.replies import bold, reply
from syllabot.bot.routes import NotAnAnswer, Routes, all_routes
from syllabot.bot.turn import Turn

routes = Routes()

_NEVER_MIND = re.compile(
    r"/?cancel|(?:never ?mind|no,? thanks|취소(?:해 ?줘|할게요?)?|그만|됐어요?)[.!]*", re.IGNORECASE
)


@routes.message_handler_in_groups
async def never_mind(turn: Turn) -> bool:
    if not (turn.awaited and _NEVER_MIND.fullmatch(turn.incoming.own_words)):
        return False
    await turn.say(_("All right, never mind that."))
    return True


@routes.message_handler
async def small_talk_for_a_topic(turn: Turn) -> bool:
    text = turn.incoming.own_words
    if turn.awaited != "interest" or not (is_small_talk(text) or is_small_talk(read_interest(text))):
        return False
    await turn.keep_waiting()
    hint = _(
        "Name any subject, such as astronomy, Python or the French Revolution. /help lists what I can do."
    )
    await turn.say(reply(bold(_("What would you like to learn?")), hint))
    return True


@routes.message_handler_in_groups
async def awaited_answer(turn: Turn) -> bool:
    handle = all_routes().awaited.get(turn.awaited or "")
    if handle is None:
        return False
    try:
        await handle(turn, turn.incoming.own_words)
    except NotAnAnswer:
        await turn.keep_waiting()
        return False
    return True
