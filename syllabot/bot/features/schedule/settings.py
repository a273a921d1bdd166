"""When, where and in which language lessons arrive."""

import asyncio
from datetime import time

from syllabot.bot.features.exercises.typed_answers import mark_typed_answer
from syllabot.bot.features.schedule.views import arrival, settings_page
from syllabot.bot.language import N_, _, speaking
from syllabot.bot.phrases.languages import language_label, read_language
from syllabot.bot.phrases.requests import is_plain_request
from syllabot.bot.phrases.small_talk import is_small_talk
from syllabot.bot.phrases.times import read_time
from syllabot.bot.phrases.zones import find_zones, is_zone
from syllabot.bot.replies import button, lines, reply
from syllabot.bot.routes import NotAnAnswer, Routes
from syllabot.bot.turn import Turn
from syllabot.domain.schedule import USUAL_TIMES, zone_named
from syllabot.tutor.schedule.preferences import change_preferences, expect, set_paused

routes = Routes()

_MINUTES_A_DAY = 24 * 60


@routes.command("settings", N_("Change your hour, days, size of day or language"))
@routes.tap("settings")
async def show_settings(turn: Turn) -> None:
    await turn.show(settings_page(turn.learner))


@routes.command("resume", N_("Start the daily lessons again"), in_groups=True)
async def resume(turn: Turn) -> None:
    learner = await set_paused(turn.tutor, turn.learner.id, False)
    if turn.incoming.in_group or await turn.courses():
        await turn.say(reply(lines(_("Lessons are on again."), arrival(learner))))
    else:
        await turn.say(_("You have no course under way. Start one with /learn and an interest."))


@routes.tap("zone?")
async def ask_for_zone(turn: Turn) -> None:
    await expect(turn.tutor.db, turn.learner.id, "zone")
    await turn.say(zone_question())


def zone_question() -> str:
    return _("Which city or time zone are you in? Your lessons will follow your own clock.")


@routes.typed("zone")
async def zone_typed(turn: Turn, text: str) -> None:
    found = await asyncio.to_thread(find_zones, text)
    zones = [] if found.doubtful and is_small_talk(text) else found.names  # "hi" is not Hawaii
    if found.certain:
        await set_zone(turn, found.certain)
    elif zones:
        now = turn.tutor.now()
        choices = [
            # A button's arguments are separated by colons.
            [button(f"{zone} · {now.astimezone(zone_named(zone)):%H:%M}", "zone", zone.replace(":", "."))]
            for zone in zones[:5]
        ]
        question = (
            _("Which one? You can also type a large city near you.")
            if len(zones) > 1
            else _("Is this your time? Tap it if so, or type a large city near you.")
        )
        await turn.ask("zone", reply(question, buttons=choices))
    else:
        await _ask_again(
            turn, "zone", text, _("I don't know that place. Try a large city near you, or UTC+9.")
        )


@routes.tap("zone")
async def set_zone(turn: Turn, zone: str) -> None:
    zone = zone.replace(".", ":")
    if not is_zone(zone):
        await turn.refuse_tap()
        return
    onboarding = not turn.learner.zone_chosen
    learner = await change_preferences(
        turn.tutor, turn.learner.id, zone=zone, zone_chosen=True, awaiting=None
    )
    await (ask_for_hour(turn) if onboarding else turn.show(arrival(learner)))


@routes.tap("hour?")
async def ask_for_hour(turn: Turn) -> None:
    await _offer_times(turn, _("When should your lesson arrive? Pick a time or type one."), USUAL_TIMES)


@routes.typed("hour")
async def hour_typed(turn: Turn, text: str) -> None:
    times = read_time(text)
    if len(times) == 1:
        await set_hour(turn, _minute_of_day(times[0]))
    elif times:
        await _offer_times(turn, _("Which one do you mean?"), times)
    else:
        await _ask_again(turn, "hour", text, _("I can't read that as a time. Try 8, 7:30 or 9pm."))


@routes.tap("hour")
async def set_hour(turn: Turn, minute_of_day: int) -> None:
    if minute_of_day >= _MINUTES_A_DAY:
        await turn.refuse_tap()
        return
    learner = await change_preferences(
        turn.tutor, turn.learner.id, lesson_time=time(*divmod(minute_of_day, 60)), awaiting=None
    )
    await turn.show(arrival(learner))


@routes.tap("language?")
async def ask_for_language(turn: Turn) -> None:
    choices = [button(language_label(code), "language", code) for code in ("en", "ko")]
    await turn.ask(
        "language", reply(_("Which language should I teach in? Pick one or type any."), buttons=[choices])
    )


@routes.tap("language")
@routes.typed("language")
async def set_language(turn: Turn, text: str) -> None:
    language = read_language(text)
    if language is None:
        await _ask_again(turn, "language", text, _("I don't know that language. Try its name in English."))
        return
    learner = await change_preferences(turn.tutor, turn.learner.id, language=language, awaiting=None)
    with speaking(language):
        await turn.show(settings_page(learner))


async def _offer_times(turn: Turn, question: str, times: tuple[time, ...]) -> None:
    choices = [button(f"{at:%H:%M}", "hour", _minute_of_day(at)) for at in times]
    await turn.ask("hour", reply(question, buttons=[choices]))


async def _ask_again(turn: Turn, awaited: str, text: str, hint: str) -> None:
    if await mark_typed_answer(turn):
        return
    if text.endswith(("?", "？")) or len(text.split()) > 4 or is_plain_request(text):
        raise NotAnAnswer
    await turn.ask(awaited, hint)


def _minute_of_day(at: time) -> int:
    return at.hour * 60 + at.minute
