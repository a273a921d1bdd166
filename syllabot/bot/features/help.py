from syllabot.bot.language import N_, _
from syllabot.bot.replies import lines, reply
from syllabot.bot.routes import MENU, Routes, all_routes
from syllabot.bot.turn import Turn

routes = Routes()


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
        )
    )
