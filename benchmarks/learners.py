"""Two simulated learners, 90 days each, through the real conversation. Providers and the web are simulated too."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from tempfile import TemporaryDirectory

from sqlalchemy import select

from syllabot.bot.shown_quizzes import PASS_VERB
from syllabot.cli.wiring import open_tutor
from syllabot.domain.pacing import Size
from syllabot.settings import Settings
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import LessonRow
from tests.fakes.providers import Providers
from tests.fakes.web import FakeWeb
from tests.school import Clock, School

ABILITIES = {"weak": 2.5, "strong": 5.5}
FIRST_HALF_LIFE_DAYS = 15
SETTLED_FROM_DAY = 30


async def measure(days=90, seed=0, keenness=0.3, types=1):
    """`keenness` is the share of days on which a learner goes on with /review until the bot stops them.

    With `types=0` they keep options on.
    """
    async with Providers(seed=seed) as providers:
        with FakeWeb(seed=seed) as web, TemporaryDirectory() as home:
            usual = {"home": home, "open_to_all": True, "embedder": "none", "log_level": "WARNING"}
            providers.knobs["piece_characters"] = 10_000
            settings = Settings(**providers.settings(), **web.settings(), **usual)
            async with open_tutor(settings, clock := Clock()) as tutor:
                figures = await simulate(School(tutor, clock), days, seed, keenness, bool(types))
            return figures | {"usd_a_learner_day": round(providers.usd / days / len(ABILITIES), 4)}


async def simulate(school, days, seed, keenness, types=False):
    pupils = {}
    for name, ability in ABILITIES.items():
        person = await school.student("tides", name=name, types=types)
        pupils[name] = Pupil(person, ability, keenness, random.Random(f"{seed} {name}"))
    for day in range(1, days + 1):
        for pupil in pupils.values():
            await pupil.study(day)
        await school.wait(days=1)
    settled = min(SETTLED_FROM_DAY, days)
    figures = {}
    for name, pupil in pupils.items():
        answers = [answer for answer in pupil.answers if answer.day >= settled]
        figures |= {
            f"{name}_success": round(fmean(answer.correct for answer in answers), 3),
            f"{name}_new_success": round(fmean(a.correct for a in answers if not a.review), 3),
            f"{name}_level": round(fmean(a.difficulty for a in answers if not a.review), 2),
            f"{name}_answers": len(answers),
            f"{name}_typed": sum(answer.typed for answer in answers),
        }
    reviews = Counter((name, a.day) for name, pupil in pupils.items() for a in pupil.answers if a.review)
    cap = Size.NORMAL.portion.review_cap
    return figures | {
        "mismarked": sum(pupil.mismarked for pupil in pupils.values()),
        "review_cap": cap,
        "most_reviews_a_day": max(reviews.values(), default=0),
        "days_over_cap": sum(count > cap for count in reviews.values()),
        "repeated_articles": await _repeated_articles(school.tutor),
    }


@dataclass
class Answer:
    day: int
    difficulty: int
    review: bool
    typed: bool
    correct: bool


@dataclass
class Trace:
    seen_on: date
    half_life: float


class Pupil:
    """It guesses among options. What it must type and does not know it gets wrong, and then gives up.

    A question with new numbers is new to it. After a course it `moves_on` to a related one, or else follows its news.
    """

    def __init__(self, person, ability, keenness, chance, moves_on=True):
        self.moves_on = moves_on
        self.person, self.ability, self.keenness, self.chance = person, ability, keenness, chance
        self.answers, self._traces, self._read = [], {}, 0
        self.mismarked, self._followed = 0, set()

    async def study(self, day):
        await self._answer_new_messages(day)
        if self.chance.random() < self.keenness:
            while (await self.person.send("/review"))[0].quiz_id:
                await self._answer_new_messages(day)

    async def _answer_new_messages(self, day):
        while self._read < len(self.person.messages):
            message = self.person.messages[self._read]
            self._read += 1
            if message.id in self._followed:
                continue
            is_quiz = message.quiz_id
            while asked := await self._open_question(message):
                message = await self._answer(message, asked, day)
            if finish := message.action("finish"):
                await self.person.tap(finish, message, wait=False)
            if is_quiz:
                await self.person.school.settle()
            if "Keep up with what is new" in message.buttons and not self.moves_on:
                await self.person.press("Keep up with what is new", message)
            elif "A related course" in message.buttons and self.moves_on:
                await self.person.press("A related course", message)
                await self.person.press(self.chance.choice(list(self.person.last.buttons)))

    async def _open_question(self, message):
        """None too for a message whose quiz has ended elsewhere, and for a second asking."""
        return (
            await self.person.question(message) if message.quiz_id and not message.action("finish") else None
        )

    async def _answer(self, message, asked, day):
        """Returns the message in which the quiz goes on."""
        question, difficulty = asked.exercise.question, asked.exercise.difficulty
        today, trace = self.person.school.clock().date(), self._traces.get(question)
        if trace:
            knowing = 0.5 ** ((today - trace.seen_on).days / trace.half_life)
        else:
            knowing = 1 / (1 + math.exp(difficulty - self.ability))
        luck = 0 if asked.typed else 1 / len(asked.option_order)
        correct = self.chance.random() < knowing + (1 - knowing) * luck
        half_life = trace.half_life * (3 if correct else 1) if trace else FIRST_HALF_LIFE_DAYS
        self._traces[question] = Trace(today, half_life)
        self.answers.append(Answer(day, difficulty, asked.review, asked.typed, correct))
        if asked.typed:
            return await self._type(message, asked, correct)
        return await self.person.choose(message, right=correct, wait=False)

    async def _type(self, message, asked, correct):
        exercise, person = asked.exercise, self.person
        text = exercise.options[exercise.answer - (not correct)]
        page, *_ = await person.send(text, reply_to=message, wait=False)
        self._followed.add(page.id)
        following = await self._open_question(page)
        is_still_open = following is not None and following.id == asked.id
        self.mismarked += is_still_open == correct
        if is_still_open:
            await person.tap(page.action(PASS_VERB), page, wait=False)
        return page


async def _repeated_articles(tutor):
    taught = select(LessonOrder.learner_id, LessonRow.cards).join(
        LessonRow, LessonRow.id == LessonOrder.lesson_id
    )
    async with tutor.db.read() as session:
        lessons = await session.execute(taught.where(LessonOrder.state == OrderState.RELEASED))
        times = Counter((learner, card.source.article_id) for learner, cards in lessons for card in cards)
    return sum(count - 1 for count in times.values())
