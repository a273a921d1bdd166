"""The courses a learner follows."""

from syllabot.bot.language import N_, _
from syllabot.bot.replies import Reply, bold, button, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.storage.courses import Enrolment, enrolments_of
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses import stop_following

routes = Routes()


@routes.command("topics", N_("List your courses, or stop one"))
async def topics(turn: Turn, _argument: str) -> None:
    await list_topics(turn)


@routes.tap("topics")
async def list_topics(turn: Turn) -> None:
    followed = await _followed(turn)
    if not followed:
        await turn.show(_("You have no course under way. Start one with /learn and an interest."))
        return
    choices = [button(enrolment.title[:30], "topic", enrolment.id) for enrolment in followed]
    per_row = 1 + (len(choices) - 1) // 5
    await turn.show(
        reply(
            *(lines(bold(enrolment.title), _place(enrolment)) for enrolment in followed),
            buttons=[choices[start : start + per_row] for start in range(0, len(choices), per_row)],
        )
    )


@routes.tap("topic")
async def show_topic(turn: Turn, enrolment_id: int) -> None:
    enrolment = next((e for e in await _followed(turn) if e.id == enrolment_id), None)
    if enrolment is None:
        await turn.refuse_tap()
        return
    choices = [
        button(_("Next lesson now"), "lesson", enrolment.id),
        button(_("Stop this course"), "stop", enrolment.id),
        button(_("Back"), "topics"),
    ]
    await turn.show(reply(lines(bold(enrolment.title), _place(enrolment)), buttons=[choices]))


@routes.tap("stop")
async def stop(turn: Turn, enrolment_id: int) -> None:
    if enrolment := await stop_following(turn.tutor, turn.learner.id, enrolment_id):
        stopped = _("I've stopped {topic}. Your progress is kept: /learn it again to carry on.")
        await turn.show(stopped.format(topic=enrolment.title))
    else:
        await turn.refuse_tap()


@routes.notice("course_finished")
async def course_finished(tutor: Tutor, learner: Learner, enrolment_id: int) -> Reply | None:
    async with tutor.db.read() as session:
        enrolment = await session.get(Enrolment, enrolment_id)
    finished = _("You have finished {topic}! /learn starts another course.")
    return reply(finished.format(topic=enrolment.title)) if enrolment else None


async def _followed(turn: Turn) -> list[Enrolment]:
    async with turn.tutor.db.read() as session:
        return await enrolments_of(session, turn.learner.id)


def _place(enrolment: Enrolment) -> str:
    if enrolment.topic.course is None:
        return _("Not planned yet")
    if enrolment.finished:
        return _("Finished")
    chapters = enrolment.topic.course.chapters
    return _("Chapter {number} of {count}: {title}").format(
        number=enrolment.chapter + 1, count=len(chapters), title=chapters[enrolment.chapter].title
    )
