"""Starting a course, and getting a lesson without waiting for the morning."""

from syllabot.bot.features.quiz import current_page
from syllabot.bot.features.review import review_more
from syllabot.bot.features.settings import ask_for_zone
from syllabot.bot.language import N_, _
from syllabot.bot.material import take_material
from syllabot.bot.phrases.interests import read_interest
from syllabot.bot.replies import Reply, bold, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.cards import card_page
from syllabot.bot.views.roadmap import background_buttons
from syllabot.domain.course import names_something
from syllabot.domain.lesson import Stage
from syllabot.domain.people import Role
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.courses import enrol
from syllabot.tutor.daily.delivery import shown_to_learner
from syllabot.tutor.daily.making import set_going
from syllabot.tutor.daily.ordering import order_now
from syllabot.tutor.study.readings import Reading, is_first_lesson, reading_of, todays_reading

routes = Routes()

_STAGES = {
    Stage.PLANNING: N_("Planning your course…"),
    Stage.COLLECTING: N_("Looking for sources…"),
    Stage.WRITING: N_("Writing cards and questions…"),
    Stage.CHECKING: N_("Checking every claim against its source…"),
}


@routes.command("start", N_("Begin"), takes="code")
async def start(turn: Turn, _code: str) -> None:
    if await turn.courses():
        await turn.say(_("Welcome back! /today has your lesson, and /help lists the rest."))
        return
    greeting = _(
        "Hello! I'm Syllabot. Name an interest and I'll plan a course, then send you a five-minute lesson "
        "from real sources every morning."
    )
    await turn.ask("interest", reply(greeting, bold(_("What would you like to learn?"))))


@routes.command("learn", N_("Start a course on anything"), takes="interest")
@routes.typed("interest")
async def learn(turn: Turn, interest: str) -> None:
    if not await take_material(turn, interest):
        await begin_course(turn, read_interest(interest))


async def begin_course(turn: Turn, interest: str) -> None:
    if not names_something(interest):
        await turn.ask("interest", _("What would you like to learn?"), lapses=turn.learner.zone_chosen)
        return
    enrolment = await enrol(turn.tutor, turn.learner.id, interest)
    await lesson_now(turn, enrolment.id)
    if not turn.learner.zone_chosen:
        await ask_for_zone(turn)


@routes.command("today", N_("Show today's lesson"))
@routes.tap("today")
async def show_today(turn: Turn) -> None:
    reading = await todays_reading(turn.tutor, turn.learner)
    if reading is None:
        followed = await turn.courses()
        all_finished = followed and not any(enrolment.has_more for enrolment in followed)
        await (review_more(turn) if all_finished else lesson_now(turn, 0))
    else:
        await send_lesson(turn, reading)


async def send_lesson(turn: Turn, reading: Reading) -> None:
    """With its quiz where it was left."""
    await turn.say(card_page(reading, 0))
    await shown_to_learner(turn.tutor, reading.sitting)
    if reading.round_id and (quiz := await current_page(turn.tutor, turn.learner, reading.round_id)):
        await turn.say(quiz)


@routes.tap("lesson")
async def lesson_now(turn: Turn, enrolment_id: int) -> None:
    """Enrolment 0 is whichever one's turn it is."""
    sitting = await order_now(turn.tutor, turn.learner.id, turn.incoming.address, enrolment_id or None)
    if sitting is None:
        await turn.say(_("You have no course under way. Start one with /learn and an interest."))
    elif not await set_going(turn.tutor, sitting):
        await turn.say(_("That lesson is already on its way."))


@routes.notice("making")
async def progress(tutor: Tutor, learner: Learner, title: str, stage: str) -> Reply:
    return reply(lines(bold(title), _(_STAGES[Stage(stage)])), silent=True)


@routes.notice("made")
async def made(tutor: Tutor, learner: Learner, sitting_id: int) -> Reply | None:
    """The progress message's last form: the whole course when it is new, and else where the learner is."""
    reading = await reading_of(tutor, learner.id, sitting_id)
    if reading is None:
        return None
    enrolment, current = reading.sitting.enrolment, reading.chapter
    outline = [f"{number}. {chapter.title}" for number, chapter in enumerate(reading.course.chapters, 1)]
    if not await is_first_lesson(tutor, reading):
        return reply(lines(bold(enrolment.title), None if current is None else outline[current]), silent=True)
    if learner.role is Role.ROOM:
        return reply(lines(bold(enrolment.title), *outline), silent=True)
    return reply(
        lines(bold(enrolment.title), *outline),
        _("How much of this do you know already?"),
        buttons=[background_buttons(enrolment.id)],
        silent=True,
    )
