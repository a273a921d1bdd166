"""/feedback: telling the writer how to teach."""

from syllabot.bot.language import N_, _
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.tutor.lessons.feedback import save_feedback

routes = Routes()


@routes.command("feedback", N_("Tell me how to teach you better"), takes="feedback")
@routes.typed("feedback")
async def feedback(turn: Turn, text: str) -> None:
    if not text:
        await turn.ask(
            "feedback",
            _("What should I do differently? For example: more examples, less jargon."),
            lapses=True,
        )
        return
    await save_feedback(turn.tutor, turn.learner.id, text)
    await turn.say(_("Thanks. I'll write your lessons with that in mind, starting with the next one."))
