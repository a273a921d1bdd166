"""Setting a group up to study together, changing its settings, and erasing it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from syllabot.bot.features.accounts.disclosure import disclosure_if_owed
from syllabot.bot.features.schedule.settings import ask_for_language, ask_for_zone, set_language, zone_typed
from syllabot.bot.group_access import entitled
from syllabot.bot.language import N_, _, speaking
from syllabot.bot.phrases.languages import language_label, read_language
from syllabot.bot.phrases.subscriptions import read_subscription
from syllabot.bot.phrases.zones import find_zones
from syllabot.bot.replies import bold, button, code, lines, reply
from syllabot.bot.routes import NotAnAnswer, Routes
from syllabot.bot.turn import Turn
from syllabot.domain.accounts import Learner
from syllabot.domain.courses import names_something
from syllabot.text.links import is_url
from syllabot.tutor.accounts.access import find_learner
from syllabot.tutor.groups.setup import erase_group, subscribe, teach_now
from syllabot.tutor.lessons.reading import missed_last_lesson
from syllabot.tutor.schedule.preferences import change_preferences

routes = Routes()


@routes.command(
    "study",
    N_("Give this group a daily lesson"),
    takes="topic",
    in_private=False,
    in_groups=True,
    opens_group=True,
)
async def study(turn: Turn, text: str) -> None:
    tutor, group = turn.tutor, turn.learner
    interest, times, zones = await asyncio.to_thread(read_subscription, text)
    if len(times) > 1:
        await turn.say(_which_of([f"{at:%H:%M}" for at in times]))
        return
    if zones and not zones.certain:
        await turn.say(_which_of(zones.names))
        return
    if is_url(interest):
        await turn.say(_("A group learns from public sources, which I find myself. Name a topic in words."))
        return
    named = names_something(interest)
    enrolment = (
        await subscribe(tutor, group.id, interest) if named else next(iter(await turn.courses()), None)
    )
    if enrolment is None:
        await turn.say(
            reply(_("Name a topic and an hour, like this:"), code(_("/study the immune system at 9am")))
        )
        return
    if times:
        zone = zones.names[0] if zones else group.zone
        group = await change_preferences(tutor, group.id, lesson_time=times[0], zone=zone)
    await _confirm(turn, enrolment.title)
    if named or (not times and not group.paused and await missed_last_lesson(tutor, group.id)):
        await teach_now(tutor, group, enrolment.id)


async def _confirm(turn: Turn, topic: str) -> None:
    group = await find_learner(turn.tutor.db, turn.learner.id) or turn.learner
    await turn.say(
        reply(
            lines(bold(_("This group is studying {topic}.").format(topic=topic)), _timetable(group)),
            _(
                "Anyone may answer the quiz. An admin can change things: /study at 9am, /zone, /language, /pause."
            ),
            await disclosure_if_owed(turn),
        )
    )


@routes.command("zone", N_("Change the time zone"), takes="city", in_groups=True)
async def change_zone(turn: Turn, text: str) -> None:
    if not turn.incoming.in_group:
        with suppress(NotAnAnswer):
            await (zone_typed(turn, text) if text else ask_for_zone(turn))
            return
    zones = await asyncio.to_thread(find_zones, text)
    if zones.certain:
        group = await change_preferences(turn.tutor, turn.learner.id, zone=zones.certain)
        await turn.say(_timetable(group))
    elif zones.names:
        await turn.say(_which_of(zones.names))
    else:
        await turn.say(_("Name a large city or an offset: /zone Seoul, /zone UTC+9."))


@routes.command("language", N_("Change the language"), takes="language", in_groups=True)
async def change_language(turn: Turn, text: str) -> None:
    language = read_language(text)
    if not turn.incoming.in_group:
        await (set_language(turn, text) if language else ask_for_language(turn))
    elif language:
        await change_preferences(turn.tutor, turn.learner.id, language=language)
        with speaking(language):
            await turn.say(_("Language: {language}").format(language=language_label(language)))
    else:
        await turn.say(_("Name the language, like this: /language Korean"))


@routes.command("erase", N_("Erase this group's history"), in_private=False, in_groups=True)
async def ask_to_erase(turn: Turn) -> None:
    erased = _(
        "Its lessons stop, and its place in each course, its questions and its leaderboard go for good. "
        "Members keep the quizzes that they answered, until they send me /forget."
    )
    choices = [
        button(_("Keep it"), "spare"),
        button(_("Erase everything"), "erase", turn.learner.id, turn.minute),
    ]
    question = (
        _("Erase this topic's history?")
        if turn.learner.address.thread_id
        else _("Erase this group's history?")
    )
    await turn.say(reply(bold(question), erased, buttons=[choices]))


@routes.tap("erase", in_groups=True)
async def erase(turn: Turn, group_id: int, asked_at_minute: int) -> None:
    if not await entitled(turn.tutor, turn.incoming, turn.chat):
        return
    if group_id == turn.learner.id and turn.confirms_in_time(asked_at_minute):
        await erase_group(turn.tutor, group_id)
        await turn.show(_("It is erased. /study starts afresh."))
    else:
        await turn.show(
            _("That was a while ago, so I erased nothing. Send /erase again if you still want to.")
        )


@routes.tap("spare", in_groups=True)
async def spare(turn: Turn) -> None:
    if await entitled(turn.tutor, turn.incoming, turn.chat):
        await turn.show(_("Nothing was erased."))


def _timetable(group: Learner) -> str:
    if group.paused:
        return _("Lessons are paused. /resume starts them again.")
    hour = _("A new chapter arrives every day at {time}, {zone} time.")
    return hour.format(time=f"{group.lesson_time:%H:%M}", zone=group.zone)


def _which_of(meanings: Sequence[str]) -> str:
    return _("Which do you mean: {choices}? Send it again with one of those.").format(
        choices=", ".join(meanings[:5])
    )
