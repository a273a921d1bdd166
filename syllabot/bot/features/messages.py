"""Message handlers that belong to no one feature, in the order in which they are tried, and /help.

They deal with withheld and forwarded text, typed commands, and answers to what the bot has asked.
"""

import re
from difflib import get_close_matches

from syllabot.bot.features.questions.handlers import question
from syllabot.bot.features.sources.material import take_material, take_text
from syllabot.bot.incoming import COMMAND
from syllabot.bot.language import N_, _
from syllabot.bot.phrases.interests import read_interest
from syllabot.bot.phrases.small_talk import is_small_talk
from syllabot.bot.replies import bold, lines, reply
from syllabot.bot.routes import MENU, NotAnAnswer, Routes, all_routes
from syllabot.bot.turn import Turn
from syllabot.domain.codes import code_in
from syllabot.tutor.accounts.linking import link_issuer

routes = Routes()

_SHORTEST_ARTICLE = 500  # characters
# What other bots call these. By spelling alone, /stop would be taken for /start.
_ALSO_CALLED = {
    "stop": "pause",
    "next": "today",
    "quiz": "review",
    "stats": "progress",
    "streak": "progress",
    "delete": "forget",
}
_NEVER_MIND = re.compile(
    r"/?cancel|(?:never ?mind|no,? thanks|취소(?:해 ?줘|할게요?)?|그만|됐어요?)[.!]*", re.IGNORECASE
)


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
    """Take a forwarded message as material or a question, and never as a command, a code or an answer."""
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


@routes.message_handler_in_groups
async def never_mind(turn: Turn) -> bool:
    if not (turn.awaited and _NEVER_MIND.fullmatch(turn.incoming.own_words)):
        return False
    await turn.say(_("All right, never mind that."))
    return True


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
    """The text or, for a code on its own, the command that takes the code."""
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


@routes.command("help", N_("What I can do"), in_groups=True, any_member=True)
async def show_help(turn: Turn) -> None:
    in_group = turn.incoming.in_group
    summaries = {
        name: f"/{name} – {_(command.summary)}"
        for name, command in all_routes().commands.items()
        if (command.in_groups if in_group else command.in_private) and name not in ("start", "help")
    }
    await turn.say(
        reply(
            lines(*(summaries[name] for name in MENU if name in summaries)),
            lines(*(summaries[name] for name in sorted(summaries) if name not in MENU)),
            _("Mention me or reply to me to ask a question.")
            if in_group
            else _("Anything else you write is a question, which I answer from sources."),
            None if in_group else _("Or just tell me: “pause for a week”, “make it easier”, “quiz me”."),
        )
    )
