"""Typed commands, and the codes that stand for them."""

import re
from difflib import get_close_matches

from syllabot.bot.language import _
from syllabot.bot.routes import Routes, all_routes
from syllabot.bot.turn import Turn
from syllabot.storage.codes import code_in
from syllabot.tutor.accounts.linking import link_issuer

routes = Routes()

COMMAND = re.compile(r"/([^\W\d]+)(?:@\w+)?(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
# What other bots call these. By spelling alone, /stop would be taken for /start.
_ALSO_CALLED = {
    "stop": "pause",
    "quiz": "review",
    "stats": "progress",
    "streak": "progress",
    "delete": "forget",
}


@routes.message_handler_in_groups
async def typed_command(turn: Turn) -> bool:
    typed = COMMAND.fullmatch(await _meant(turn))
    if typed is None:
        return False
    if turn.awaited == "zone" and not turn.learner.zone_chosen:
        await turn.keep_waiting()  # or their lessons would stay on UTC
    await _run(turn, typed[1].lower(), typed[2] or "")
    return True


async def _meant(turn: Turn) -> str:
    """A code on its own stands for the command that takes it."""
    text = turn.incoming.own_words
    if turn.incoming.in_group or (code := code_in(text)) != text.upper():
        return text
    return f"/link {code}" if await link_issuer(turn.tutor, text.upper()) else "/start"


async def _run(turn: Turn, name: str, argument: str) -> None:
    commands = all_routes().commands
    command = commands.get(name)
    if command and (command.in_private or turn.incoming.in_group):
        await (command.handle(turn, argument) if command.takes else command.handle(turn))
    elif command:
        await turn.say(_("That one is for groups. Add me to a group, and send it there."))
    elif similar := get_close_matches(
        _ALSO_CALLED.get(name, name), [n for n, c in commands.items() if c.in_private], n=1
    ):
        await turn.say(
            _("I don't know /{typed}. Did you mean /{known}?").format(typed=name, known=similar[0])
        )
    else:
        await turn.say(_("I don't know /{typed}. /help shows what I can do.").format(typed=name))
