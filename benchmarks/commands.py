"""Every chat command, and every button and notice that they lead to, on each channel. `meter` has the method.

Each figure is the worst of all tries and channels. Jobs run between the timings, since most need models.
`commands_scenes` has the buttons that take some arranging.
"""

import asyncio
import re
from functools import partial

from benchmarks.commands_scenes import Scenes
from benchmarks.meter import Meter, databases, figures, owned_by_first
from benchmarks.population import school_in
from benchmarks.rendering import RenderedChat, channel_of
from syllabot.bot.incoming import Upload
from syllabot.bot.routes import all_routes
from syllabot.platforms import Platform
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import locked
from syllabot.tutor.courses.roadmap import skip
from tests.bot.channels.service import eventually
from tests.bot.features.exercises.samples import GAP, NUMBER, RIGHT_ANSWERS, quiz_of
from tests.fakes.providers import Fault, Reply
from tests.fakes.providers_speech import voice_note
from tests.fakes.web import stories

_WITH_ARGUMENTS = (
    "/history wrong",
    "/history questions",
    "/ideas days",
    "/ideas saved",
    "/zone Portland",
    "/feedback more examples",
    "/roadmap less history",
    "/practise 20",
    "/practise chapter 1",
    "/exam 3/12",
    "/exam in ten days",
    "/pause 20 January",
    "/resume",
)
_SELDOM_OFFERED = ("today", "review", "practise", "saved:0", "ideas_saved:0")
_LAST = ("stop", "own_drop", "erase", "link", "forget")  # they take away what other buttons need
# Others get two. Those that order a lesson get one.
_TAPS_A_VERB = {"answer": 12, "pass": 12, "card": 4, "roadmap": 4, "own": 4, "topic": 4}
_TAPS_A_VERB |= dict.fromkeys(("lesson", "takeup", "idea_learn", "idea_next", "own_course"), 1)


async def measure(learners=100_000, days=730, verbose=False):
    files, routes = await databases(learners, days), all_routes()
    stages = {stage: {} for stage in files}
    await _visit(files["empty"], Platform.TELEGRAM, {})  # libraries load on first use
    for stage, file in files.items():
        for platform in Platform:
            await _visit(file, platform, stages[stage])
    registered = [*(f"/{name}" for name in routes.commands), *routes.taps]
    return figures(stages, registered, make_a_file=("/progress", "/export"), verbose=verbose)


async def _visit(database, platform, worst):
    with owned_by_first(database, platform) as (home, user):
        async with (
            school_in(home, questions_per_day=100, learner_budget_usd=1000, log_level="WARNING") as school,
            channel_of(platform, home) as channel,
        ):
            school.new_chat = partial(RenderedChat, channel)
            person = school.person(platform=platform, user_id=user)
            walk = _Walk(school, worst)
            await walk.through(person, *await _settle_in(school, person))


async def _settle_in(school, person):
    """With a finished course, sources, failures to try again, a study group, and a second account to link."""
    feed = school.web.feed("/reefs.xml", stories("reefs", 3))
    advertising = f'<link rel="alternate" type="application/rss+xml" href="{feed}">'
    page = school.web.page("/kelp", stories("kelp", 1)[0], head=advertising)
    for text in ("/learn chess", "Why are there two tides a day?", "/ideas", page):
        await person.send(text)
    await person.press("Save", person.cards)
    school.providers.always(Fault(400))
    for text in ("What is a neap tide?", "/ideas"):
        await person.send(text)
    school.providers.reset()
    async with school.tutor.db.read() as session:
        chess = max(await enrolments_of(session, 1), key=lambda enrolment: enrolment.id)
    for chapter in chess.course.chapters:
        await skip(school.tutor, 1, chess.id, chapter.id)
    admin = school.member(school.chat(person.sender.platform), "Ada", admin=True, of=person)
    await admin.send("/study bees")
    elsewhere = Platform.TELEGRAM if person.sender.platform is Platform.DISCORD else Platform.DISCORD
    other_account = await school.student("chess", platform=elsewhere)
    await other_account.take_quiz()
    return admin, other_account


class _Walk:
    def __init__(self, school, worst):
        self._school, self._meter = school, Meter(school, worst)
        self._jobs, school.tutor.jobs, self._ordered = school.tutor.jobs, self, []
        self._offered, self._pressed = {}, {}
        render = school.conversation.render
        school.conversation.render = lambda row: self._meter.record(f"notice {row.notice}", render(row))

    async def start(self, *job, **how):
        self._ordered.append(partial(self._jobs.start, *job, **how))

    async def finish(self):
        while self._ordered:
            await self._ordered.pop(0)()
            await self._jobs.finish()

    async def through(self, person, admin, other_account):
        commands = all_routes().commands
        await self._cancel_a_question(person)
        await self._explore(admin, [f"/{name}" for name, command in commands.items() if command.in_groups])
        private = (f"/{name}" for name, command in commands.items() if command.in_private)
        await self._explore(person, [*private, *_WITH_ARGUMENTS])
        passages = next(action for action in self._buttons(person) if _verb(action) == "passages")
        for action in (*_SELDOM_OFFERED, f"passagepage:{passages.partition(':')[2]}:1"):
            await self._time(_verb(action), person.tap(action, person.last, wait=False))
        await self._type_answers(person)
        await self._send_sound(person)
        await Scenes(self._school, self._meter, person).play()
        await self._press_last(person, "stop", "own_drop")
        await self._press_last(admin, "erase")
        (issued,) = await person.send("/link")
        await self._explore(other_account, [re.search(r"/link \S+", issued.text)[0]])
        await self._press_last(other_account, "link", "here")
        await self._press_last(person, "forget")

    async def _explore(self, person, texts):
        for text in texts:
            await self._time(
                text.split()[0] if text.startswith("/link") else text, person.send(text, wait=False)
            )
            while action := self._next_button(person):
                await self._press(person, action)

    async def _type_answers(self, person):
        """For each kind of exercise a hint, a miss and the right answer. Then the buttons of a doubtful answer."""
        async with self._school.tutor.db.write() as session:
            (await locked(session, 1)).wants_options = False
        exercises = [exercise for exercise, _ in RIGHT_ANSWERS]
        quiz_id = await quiz_of(self._school.tutor, 1, *exercises, NUMBER, GAP)
        await person.tap(f"quiz:{quiz_id}", person.last)
        for exercise, right in RIGHT_ANSWERS:
            await self._press_on_the_question(person, "hint")
            for text in (exercise.options[1].strip("$"), right):
                await self._time(f"typed {exercise.kind}", person.send(text, wait=False))
        for verb in ("unmark", "mark"):
            self._school.providers.speech.will_hear("Four.")
            await self._time("voice note", person.send(upload=_sound(note_seconds=120), wait=False))
            await self._press_on_the_question(person, verb)
        await self._press_on_the_question(person, "options")

    async def _send_sound(self, person):
        for verb in ("transcribe_not", "transcribe"):
            await self._time("recording", person.send(upload=_sound(), wait=False))
            await self._press(person, person.last.action(verb))

    async def _press_on_the_question(self, person, verb):
        await self._press(person, person.open_page.action(verb))

    async def _cancel_a_question(self, person):
        self._school.providers.script(
            Reply("USE: 1\nMISSING: none\nThe Moon", "hangs"), when="numbered evidence"
        )
        asking = asyncio.create_task(person.send("What is a spring tide?"))
        await eventually(lambda: "Cancel" in person.last.buttons)
        await self._time("unask", person.press("Cancel", wait=False))
        await asking

    async def _press_last(self, person, *verbs):
        for verb in verbs:
            offered = self._buttons(person)
            if action := next((action for action in offered if _verb(action) == verb), None):
                await self._press(person, action)

    async def _press(self, person, action):
        await self._time(_verb(action), person.tap(action, self._buttons(person)[action], wait=False))

    async def _time(self, name, action):
        await self._meter.record(name, action)
        await self._school.settle()

    def _buttons(self, person):
        """Each with its message, oldest first. Those of a message that has been edited since are remembered."""
        offered = self._offered.setdefault(person, {})
        for message in person.messages:
            offered |= dict.fromkeys(message.buttons.values(), message)
        return offered

    def _next_button(self, person):
        for action in reversed(self._buttons(person)):
            earlier = self._pressed.setdefault((person, verb := _verb(action)), set())
            if verb not in _LAST and action not in earlier and len(earlier) < _TAPS_A_VERB.get(verb, 2):
                earlier.add(action)
                return action
        return None


def _sound(note_seconds=0):
    data = voice_note()

    async def read():
        return data

    return Upload("talk.ogg", len(data), read, note_seconds)


def _verb(action):
    return action.partition(":")[0]
