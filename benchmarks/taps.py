"""A quiz tap, from the platform's update to the edit that answers it, in the real service on a large database."""

import asyncio
import gc
import sqlite3
import time
from contextlib import closing
from itertools import count

from benchmarks.population import NOW, data_folder, population, user_id
from benchmarks.stage import percentile, running_service
from tests.fakes import discord
from tests.fakes.providers import Providers
from tests.fakes.replies.verify import BENCHMARK_RATES
from tests.fakes.telegram import EDITS, FakeTelegram
from tests.fakes.web import BENCHMARK_DELAY, FakeWeb

TAPS_A_QUIZ = 5
TAPS_A_SECOND = 50  # the most that either platform allows
LESSONS = 20


async def measure(learners=100_000, alone=300, seconds=12):
    """The load lasts `seconds`, through the planning, drafting and checking of most of the lessons."""
    database = await population(learners)
    gc.disable()  # in the emulators' process, whose pauses would be timed as the service's
    with data_folder(database) as home, FakeWeb(delay=BENCHMARK_DELAY) as web:
        async with (
            Providers(timed=True) as providers,
            FakeTelegram(rates=False) as telegram,
            discord.FakeDiscord() as gateway,
        ):
            providers.knobs.update(BENCHMARK_RATES)
            variables = providers.env() | web.environment() | telegram.env()
            variables |= {"DISCORD_BOT_TOKEN": discord.TOKEN, "DISCORD_STAND_IN": gateway.url}
            async with running_service(home, NOW, variables):
                crowd = Crowd(telegram, learners)
                await crowd.start_lessons(1).pop()  # so that no figure holds the loading of a library
                on_telegram = await crowd.tap_alone(alone)
                on_discord = await _tap_on_discord(gateway, home, crowd, alone)
                busy, _ = await crowd.tap_under_load(seconds // 2, lessons=0)
                loaded, making = await crowd.tap_under_load(seconds, LESSONS)
            assert not telegram.fouls, telegram.fouls
    return {
        "tap_p95_ms": _ms(on_telegram, 0.95),
        "loaded_p99_ms": _ms(loaded, 0.99),
        "tap_p50_ms": _ms(on_telegram, 0.5),
        "loaded_p50_ms": _ms(loaded, 0.5),
        "without_lessons_p99_ms": _ms(busy, 0.99),
        "discord_tap_p95_ms": _ms(on_discord, 0.95),
        "taps_alone": len(on_telegram),
        "taps_loaded": len(loaded),
        "lessons_done_s": round(making, 1),
    }


class Crowd:
    def __init__(self, telegram, learners):
        self._telegram, self._edits = telegram, {}
        self._topics = count()
        self.learner_ids = (1 + n * 7919 % learners for n in count())  # all over the database, and none twice
        telegram.trouble = self._note_edit

    def start_lessons(self, how_many):
        async def learn(user):
            user.send(f"/learn subject {next(self._topics)}")
            await user.expect("Question 1 of", timeout=180)
            return time.monotonic()

        return [asyncio.create_task(learn(self._someone())) for _ in range(how_many)]

    async def tap_alone(self, taps):
        delays = []
        for user in await self._with_quizzes(taps // TAPS_A_QUIZ):
            for _ in range(TAPS_A_QUIZ):
                delays.append(await self._tap(user))
                await asyncio.sleep(0.02)
        return delays

    async def tap_under_load(self, seconds, lessons):
        """Taps keep to their timetable. One that a slow answer holds back is timed from when it was due."""
        users = await self._with_quizzes(seconds * TAPS_A_SECOND // TAPS_A_QUIZ)
        making, start = self.start_lessons(lessons), time.monotonic()

        async def take_quiz(position, user):
            delays = []
            for turn in range(TAPS_A_QUIZ):
                due = start + (turn * len(users) + position) / TAPS_A_SECOND
                late = max(time.monotonic() - due, 0)
                await asyncio.sleep(due - time.monotonic())
                delays.append(late + await self._tap(user))
            return delays

        each = await asyncio.gather(*(take_quiz(*placed) for placed in enumerate(users)))
        return [delay for delays in each for delay in delays], max(
            await asyncio.gather(*making), default=start
        ) - start

    def _someone(self):
        return self._telegram.user(user_id=user_id(next(self.learner_ids)))

    async def _with_quizzes(self, how_many):
        users = [self._someone() for _ in range(how_many)]
        for user in users:
            user.send("/today")
            await user.expect("Question 1 of")
        return users

    async def _tap(self, user):
        quiz, sent = user.messages[-1], time.monotonic()
        self._edits[user.id] = edited = asyncio.get_running_loop().create_future()
        before = quiz.text
        user.press("A", quiz)
        arrived = await asyncio.wait_for(edited, 120)
        assert quiz.text != before
        return arrived - sent

    def _note_edit(self, call):
        if call.method in EDITS and call.chat_id in self._edits:
            self._edits.pop(call.chat_id).set_result(call.at)


async def _tap_on_discord(gateway, home, crowd, taps):
    delays = []
    with closing(sqlite3.connect(home / "syllabot.db")) as db:
        for _ in range(taps // TAPS_A_QUIZ):
            learner_id = next(crowd.learner_ids)
            (quiz_id,) = db.execute(
                "SELECT max(id) FROM rounds WHERE learner_id = ?", (learner_id,)
            ).fetchone()
            action = f"answer:{quiz_id}:0:0"
            for _ in range(TAPS_A_QUIZ):
                sent = time.monotonic()
                response = await gateway.tap(user_id(learner_id), action)
                delays.append(time.monotonic() - sent)
                action = response["data"]["components"][0]["components"][0]["custom_id"]
                await asyncio.sleep(0.02)
    return delays


def _ms(delays, share):
    return round(1000 * percentile(delays, share), 1)
