"""Messages that do not bring the sender's own words: forwarded ones, and those whose text is withheld."""

from syllabot.bot.features.commands import COMMAND
from syllabot.bot.features.questions.handlers import question
from syllabot.bot.features.sources.material import take_material, take_text
from syllabot.bot.language import _
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.storage.codes import code_in

routes = Routes()

_SHORTEST_ARTICLE = 500  # characters


@routes.message_handler_in_groups
async def withheld_text(turn: Turn) -> bool:
    if turn.incoming.text_withheld:
        await turn.chat.send_private(
            _(
                "You mentioned my role, so Discord hides your words from me. "
                "Reply to this message with them, or pick the entry with my picture after typing @."
            )
        )
    return turn.incoming.text_withheld


@routes.message_handler
async def forwarded_message(turn: Turn) -> bool:
    """It may be material or a question. It is never a command, a code or an answer to the bot."""
    if not turn.incoming.forwarded:
        return False
    await turn.keep_waiting()
    text = turn.incoming.text.strip()
    # A code must reach neither a search service nor the library.
    harmless = not code_in(text) and not COMMAND.fullmatch(text)
    if await take_material(turn, text if harmless else ""):
        return True
    if harmless and len(text) >= _SHORTEST_ARTICLE:
        await take_text(turn, text)
    elif harmless and text.endswith(("?", "？")):
        await question(turn)
    elif text:
        await turn.say(_("That was forwarded, so I did nothing with it. If you mean it, send it yourself."))
    else:
        await turn.say(_("I can't read that. /help shows what I can do."))
    return True
