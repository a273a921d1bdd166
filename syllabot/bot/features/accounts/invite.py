from syllabot.bot.language import N_, _
from syllabot.bot.replies import code, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.domain.accounts import Role
from syllabot.tutor.accounts.access import INVITE_LIFE, invitation

routes = Routes()


@routes.command("invite", N_("Let someone in (owner only)"))
async def invite(turn: Turn) -> None:
    if turn.learner.role is Role.OWNER:
        issued = await invitation(turn.tutor, turn.learner.id)
        explanation = _("This code lets one person in, within {days} days. Ask them to send it to me:")
        await turn.say(reply(explanation.format(days=INVITE_LIFE.days), code(issued)))
    else:
        await turn.say(_("Only the owner of this tutor can invite people."))
