"""Correcting a card's wording, and what self-improvement has to tell the operator."""

from syllabot.bot.language import N_, _
from syllabot.bot.replies import Reply, quote, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.improve.corrections import correct, passage_meant

routes = Routes()

_NEWS = {
    "judge_unfit": N_(
        "The judge {subject} failed its calibration, so it will crown nothing. Lessons go on as usual. "
        "For self-improvement, name a stronger model in SYLLABOT_JUDGES."
    ),
    "disputed": N_(
        "My judges cannot agree on {subject}. The champion stays until you decide in syllabot skills."
    ),
    "unsettled": N_(
        "The champion for {subject} keeps changing, even after two restarts. See syllabot skills."
    ),
    "retired": N_("Fewer drafts passed the verifier after I learned this, so I have retired it: {subject}"),
}


@routes.command("fix", N_("Reply to a card with better wording"), takes="wording")
async def fix(turn: Turn, wording: str) -> None:
    quoted = turn.incoming.replied_to.text if turn.incoming.replied_to else None
    before = wording and await passage_meant(turn.tutor, turn.learner.id, wording, quoted)
    if not before:
        await turn.say(_("Reply to a card with /fix and the sentence as you would have written it."))
    elif before.split() == wording.split():
        await turn.say(_("That is what the card already says. Send /fix with your own wording."))
    else:
        await correct(turn.tutor, turn.learner.id, before, wording)
        thanks = _("Thanks. From your next lesson on, I'll write more like that and less like this:")
        await turn.say(reply(thanks, quote(before)))


@routes.notice("improve")
async def news_for_the_operator(tutor: Tutor, learner: Learner, news: str, subject: str) -> Reply:
    return reply(_(_NEWS[news]).format(subject=subject))
