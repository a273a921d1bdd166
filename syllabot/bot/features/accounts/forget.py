"""/forget: asking for confirmation, and erasing a person's data."""

from syllabot.bot.language import N_, _
from syllabot.bot.replies import bold, button, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.domain.accounts import Role
from syllabot.tutor.accounts.forgetting import forget

routes = Routes()


@routes.command("forget", N_("Erase everything I know about you"))
async def ask_to_confirm(turn: Turn) -> None:
    erased = _(
        "That means your courses, answers, streak, sources, questions and feedback, on every linked account. "
        "It cannot be undone. /export gives you a copy first."
    )
    owner = _("You own this bot. Unless the settings name an owner, its next start prints a new claim code.")
    await turn.say(
        reply(
            bold(_("Erase everything I know about you?")),
            erased,
            _backups(turn),
            owner if turn.learner.role is Role.OWNER else None,
            buttons=[
                [
                    button(_("Keep my data"), "unforget"),
                    button(_("Erase everything"), "forget", turn.learner.id, turn.minute),
                ]
            ],
        )
    )


@routes.tap("forget")
async def erase(turn: Turn, learner_id: int, asked_at_minute: int) -> None:
    if learner_id != turn.learner.id:
        await turn.refuse_tap()
    elif not turn.confirms_in_time(asked_at_minute):
        await turn.show(
            _("That was a while ago, so I erased nothing. Send /forget again if you still want to.")
        )
    else:
        await forget(turn.tutor, learner_id)
        await turn.show(reply(_("It is all erased. Thank you for learning with me."), _backups(turn)))


@routes.tap("unforget")
async def keep(turn: Turn) -> None:
    await turn.show(_("Nothing was erased."))


def _backups(turn: Turn) -> str:
    lasting = _(
        "Automatic backups last {days} days. Any that the operator makes by hand, and this chat's own history, "
        "are out of my reach."
    )
    return lasting.format(days=turn.tutor.settings.backup_days)
