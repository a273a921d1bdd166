"""The courses a learner follows."""

from syllabot.bot.features.courses.views import place_in, topic_list
from syllabot.bot.language import N_, _
from syllabot.bot.replies import bold, button, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.tutor.courses.enrolment import stop_following

routes = Routes()


@routes.command("topics", N_("List your courses, or stop one"))
@routes.tap("topics")
async def list_topics(turn: Turn) -> None:
    followed = await turn.courses()
    if not followed:
        await turn.show(_("You have no course under way. Start one with /learn and an interest."))
        return
    await turn.show(topic_list(followed, "topic"))


@routes.tap("topic")
async def show_topic(turn: Turn, enrolment_id: int) -> None:
    enrolment = next((e for e in await turn.courses() if e.id == enrolment_id), None)
    if enrolment is None:
        await turn.refuse_tap()
        return
    choices = [
        button(_("Next lesson now"), "lesson", enrolment.id),
        button(_("Stop this course"), "stop", enrolment.id),
        button(_("Back"), "topics"),
    ]
    if enrolment.course and not enrolment.is_digest:
        choices.insert(1, button(_("Roadmap"), "roadmap", enrolment.id))
    await turn.show(
        reply(lines(bold(enrolment.title), place_in(enrolment)), buttons=[choices[:-2], choices[-2:]])
    )


@routes.tap("stop")
async def stop(turn: Turn, enrolment_id: int) -> None:
    if enrolment := await stop_following(turn.tutor, turn.learner.id, enrolment_id):
        stopped = _(
            "I've stopped {topic}. Its reviews rest too. Your progress is kept: /learn it again to carry on."
        )
        await turn.show(stopped.format(topic=enrolment.title))
    else:
        await turn.refuse_tap()
