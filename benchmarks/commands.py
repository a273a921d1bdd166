"""Every chat command, and every button that they lead to, through the conversation.

Times are CPU times, so a busy machine changes them little. A stall is the longest that the event loop went without
a turn. Growth is judged by the steps that SQLite takes, among 100,000 learners and alone.
"""

import asyncio
import gc
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from typing import NamedTuple

from sqlalchemy import event

from benchmarks.population import NOW, data_folder, population, user_id
from benchmarks.veteran import add_history
from syllabot.cli.wiring import open_tutor
from syllabot.settings import Settings
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import locked
from syllabot.tutor.course.roadmap import chapter_tag, skip
from syllabot.tutor.study.records import rebuild
from tests.school import Clock, School
from tests.standins.providers import Providers
from tests.standins.trends import KEYS, TrendsStandIn
from tests.standins.web import stories

LIMIT_MS, FILE_LIMIT_MS, STALL_LIMIT_MS = 100, 1000, 50
_MAKE_A_FILE = ("/progress", "/export")
_WITH_ARGUMENTS = (
    "/history wrong",
    "/history questions",
    "/ideas days",
    "/ideas saved",
    "/zone Portland",
    "/feedback more examples",
    "/learn bees",
)
_NEED_A_MODEL = {"quizme", "reask", "related", "wishfor", "reason", "own_course", "own_site"}
_SELDOM_OFFERED = ("today", "practise", "review", "saved:0", "ideas_saved:0", "here")
_LAST = ("stop", "own_drop", "erase", "forget")  # they take away what other buttons need
_TAPS_A_VERB = 16  # enough to reach the end of a quiz, and a second roadmap
_STEPS_AT_ONCE = 1000


class Cost(NamedTuple):
    ms: float
    stall_ms: float
    steps: int


async def measure(learners=100_000, days=730, verbose=False):
    gc.set_threshold(20_000, 20, 20)  # with the freeze below, as `syllabot run` has it
    with tempfile.TemporaryDirectory() as home:
        async with _school(home) as (school, feed):
            await _walk(
                *await _settled_in(await school.student("tides"), feed)
            )  # libraries load on first use
            alone = await _walk(*await _settled_in(await school.student("tides"), feed))
            routes = school.conversation.routes
    with tempfile.TemporaryDirectory() as home:
        async with _school(home) as (school, feed):
            person, admin = await _settled_in(await school.student("tides"), feed)
            await add_history(school.tutor, (await person.learner()).id, days)
            replay = await _Meter(school.tutor.db).cost_of(_rebuild(person))
            veteran = await _walk(person, admin)
    with data_folder(await population(learners)) as home:
        async with _school(home) as (school, feed):
            crowd = await _walk(*await _settled_in(school.person(user_id=str(user_id(1))), feed))
    figures = {}
    for stage, costs in {"empty": alone, "crowd": crowd, "veteran": veteran}.items():
        figures |= {f"{stage}_{name}": figure for name, figure in _summary(costs).items()}
        for name, cost in sorted(costs.items(), key=lambda item: -item[1].ms) if verbose else ():
            print(
                f"{stage:8}{name:24}{cost.ms:7.0f} ms{cost.stall_ms:7.0f} ms{cost.steps:12,}", file=sys.stderr
            )
    grown = (name for name in crowd if name in alone and crowd[name].steps > 3 * alone[name].steps + 20_000)
    return figures | {
        "veteran_rebuild_ms": round(replay.ms),
        "veteran_rebuild_stall_ms": round(replay.stall_ms),
        "grow_with_others": " ".join(grown),
        "buttons_not_timed": " ".join(sorted(routes.taps.keys() - veteran.keys())),
    }


def _summary(costs):
    plain = {name: cost.ms for name, cost in costs.items() if name not in _MAKE_A_FILE}
    slowest = max(plain, key=plain.get)
    over = (n for n, cost in costs.items() if cost.ms > (LIMIT_MS if n in plain else FILE_LIMIT_MS))
    return {
        "actions": len(costs),
        "slowest": slowest,
        "slowest_ms": round(plain[slowest]),
        **{f"{name[1:]}_ms": round(costs[name].ms) for name in _MAKE_A_FILE},
        "longest_stall_ms": round(max(cost.stall_ms for cost in costs.values())),
        "over_limit": " ".join(over),
        "stalling": " ".join(name for name, cost in costs.items() if cost.stall_ms > STALL_LIMIT_MS),
    }


@asynccontextmanager
async def _school(home):
    own = {"home": home, "database_url": None, "open_to_all": True, "embedder": "none"}
    with TrendsStandIn() as web:
        async with (
            Providers() as providers,
            open_tutor(Settings(**providers.settings() | web.settings() | KEYS | own), Clock(NOW)) as tutor,
        ):
            yield School(tutor, tutor.now), web.feed("/reefs.xml", stories("reefs", 3))


async def _settled_in(person, feed):
    """With a finished course, things to look back at, and a study group. Returns them in private and in it."""
    school = person.school
    for text in ("/learn chess", "Why are there two tides a day?", "/ideas", feed):
        await person.send(text)
    await person.press("Save", person.cards)
    async with school.tutor.db.read() as session:
        chess = (await enrolments_of(session, (await person.learner()).id))[-1]
    for position, chapter in enumerate(chess.course.chapters):
        await skip(school.tutor, chess.learner_id, chess.id, position, chapter_tag(chapter.title))
    admin = school.member(school.chat(), "Ada", admin=True, of=person)
    await admin.send("/study bees")
    return person, admin


async def _rebuild(person):
    learner = await person.learner()
    async with person.school.tutor.db.write() as session:
        await rebuild(session, await locked(session, learner.id))


async def _walk(person, admin):
    """The worst cost of each command and kind of button. Jobs are ordered but not run, since they need models."""
    tutor, commands = person.school.tutor, person.school.conversation.routes.commands
    meter, jobs, tutor.jobs = _Meter(tutor.db), tutor.jobs, _NoJobs()
    gc.collect()
    gc.freeze()
    await _try_all(meter, admin, [f"/{name}" for name, command in commands.items() if command.in_groups])
    for action in _SELDOM_OFFERED:
        await meter.record(_verb(action), person.tap(action, person.last, wait=False))
    private = (f"/{name}" for name, command in commands.items() if command.in_private)
    await _try_all(meter, person, [*private, *_WITH_ARGUMENTS])
    tutor.jobs = jobs
    return meter.worst


async def _try_all(meter, person, texts):
    pressed, offered = {}, {}
    for text in texts:
        await meter.record(text, person.send(text, wait=False))
        while action := _next_button(person, offered, pressed):
            await meter.record(_verb(action), person.tap(action, offered[action], wait=False))
    for verb in _LAST:
        if action := next((action for action in offered if _verb(action) == verb), None):
            await meter.record(verb, person.tap(action, offered[action], wait=False))


def _next_button(person, offered, pressed):
    """The newest that is worth pressing. `offered` remembers those whose message has been edited since."""
    for message in person.messages:
        offered |= dict.fromkeys(message.buttons.values(), message)
    for action in reversed(offered):
        earlier = pressed.setdefault(verb := _verb(action), set())
        if verb not in (*_NEED_A_MODEL, *_LAST) and action not in earlier and len(earlier) < _TAPS_A_VERB:
            earlier.add(action)
            return action
    return None


def _verb(action):
    return action.partition(":")[0]


class _NoJobs:
    async def start(self, *_, **__):
        pass


class _Meter:
    def __init__(self, database):
        self.worst, self._steps = {}, 0
        for engine in (database.reader, database.writer):
            event.listen(engine.sync_engine, "checkout", self._watch)

    def _watch(self, connection, record, _proxy):
        if record.info.get("meter") is not self:
            record.info["meter"] = self
            connection.run_async(lambda raw: raw.set_progress_handler(self._count, _STEPS_AT_ONCE))

    def _count(self):
        self._steps += _STEPS_AT_ONCE

    async def record(self, name, action):
        cost = await self.cost_of(action)
        self.worst[name] = Cost(*map(max, cost, self.worst.get(name, cost)))

    async def cost_of(self, action):
        self._steps, stall, started = 0, 0, time.process_time()
        task = asyncio.ensure_future(action)
        while not task.done():
            before = time.process_time()
            await asyncio.wait([task], timeout=0.005)
            stall = max(stall, time.process_time() - before)
        await task
        return Cost(1000 * (time.process_time() - started), 1000 * stall, self._steps)
