"""What a school spends on lessons, with default settings but for the cap, against the simulated providers.

The school has 1,000 learners on 20 topics. Only learners of one topic share lessons, so the default follows one topic
and its 50 learners for six weeks, at about half a minute of processor time a day. `learners=1000 topics=20` is the
whole school. One who finishes a course follows its news. With `moves_on=1` they take a related course, and the school
has ever more topics.

Everyone joins on the first day, with one topic and an hour between 6 and 21. Their abilities lie evenly between
those of the two learners in `learners`, and they answer their quiz on four days out of five, typing where they are
asked to. Nobody asks questions.
"""

import random
import sys
from collections import Counter
from statistics import fmean

from sqlalchemy import func, select

from benchmarks.improve import TOPICS
from benchmarks.learners import ABILITIES, Pupil
from benchmarks.lesson import fresh_school
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import LessonRow
from syllabot.storage.runs import RunRow, StepRow
from syllabot.storage.spending import EVERYONE, Spend, Unit
from syllabot.tutor.improvement.cycle import start_cycles
from tests.fakes.providers import Providers
from tests.fakes.replies.verify import BENCHMARK_RATES
from tests.fakes.web import FakeWeb
from tests.fakes.web_prose import stories

DILIGENCE = 0.8
WEEK = 7


async def measure(learners=50, topics=1, days=42, cap=1000, seed=0, moves_on=0):
    """`usd_a_learner_day` is the last week's. `went_without` counts the lessons that `cap` or a fault stopped."""
    chance = random.Random(seed)
    with FakeWeb(seed=seed) as web:
        async with (
            Providers(seed=seed) as providers,
            fresh_school(
                **providers.settings(),
                **web.settings(),
                embedder="none",
                daily_budget_usd=cap,
                log_level="WARNING",
            ) as school,
        ):
            providers.knobs.update(BENCHMARK_RATES, piece_characters=10_000)
            school.clock.now = school.clock.now.replace(hour=22)
            # A search for a topic by its bare name is one for its news, of which each day has its own.
            web.find = lambda _, query: stories(
                query, seed=seed + (query in TOPICS) * school.clock.now.toordinal()
            )
            pupils = []
            for number in range(learners):
                hour = f"{chance.randint(6, 21)}:00"
                person = await school.student(TOPICS[number % topics], hour=hour, types=True)
                pupils.append(Pupil(person, chance.uniform(*ABILITIES.values()), 0, chance, moves_on))
            for day in range(days):
                for pupil in pupils:
                    if chance.random() < DILIGENCE:
                        await pupil.study(day)
                await school.wait(hours=9)
                await start_cycles(school.tutor)
                await school.wait(hours=15)
                providers.calls.clear()
                print(await _figures(school.tutor, learners), file=sys.stderr, flush=True)
            return await _figures(school.tutor, learners)


async def _figures(tutor, learners):
    overall = (Spend.payer == EVERYONE, Spend.unit == Unit.USD)
    by_kind = select(RunRow.kind, func.sum(StepRow.usd)).join(StepRow).group_by(RunRow.kind)
    released = select(LessonOrder.lesson_id, LessonOrder.failure).where(
        LessonOrder.state == OrderState.RELEASED
    )
    async with tutor.db.read() as session:
        daily = (await session.scalars(select(Spend.total).where(*overall).order_by(Spend.day))).all()
        kinds = dict((await session.execute(by_kind)).all())
        orders = (await session.execute(released)).all()
        made = (await session.execute(select(LessonRow.owner_id, LessonRow.level, LessonRow.complete))).all()
    daily = daily[:-1]  # the last day's quizzes are unanswered, so they are still to be paid for
    weeks = [daily[max(end - WEEK, 0) : end] for end in range(len(daily), 0, -WEEK)][::-1]
    return {
        "usd_a_learner_day": round(fmean(weeks[-1]) / learners, 5),
        "by_week": " ".join(f"{fmean(week) / learners:.4f}" for week in weeks),
        "dearest_day_usd": round(max(daily), 2),
        "daily_usd": " ".join(f"{usd:.3f}" for usd in daily),
        **{f"{kind.replace(' ', '_')}_usd": round(usd, 2) for kind, usd in kinds.items()},
        "lessons_sent": sum(lesson_id is not None for lesson_id, _ in orders),
        "shared_lessons_made": sum(row.owner_id is None for row in made),
        "personal_lessons_made": sum(row.owner_id is not None for row in made),
        "incomplete_lessons_made": sum(not row.complete for row in made),
        "made_by_level": " ".join(str(n) for _, n in sorted(Counter(row.level for row in made).items())),
        "went_without": sum(failure is not None for _, failure in orders),
    }
