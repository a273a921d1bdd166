"""A cap that is full only of what calls in flight might cost."""

import asyncio
from contextlib import AsyncExitStack
from datetime import timedelta

import pytest
from sqlalchemy import select

from syllabot.cli.wiring import open_tutor
from syllabot.domain.budget import DailyUsdCapReached, LearnerTokenCapReached, LearnerUsdCapReached
from syllabot.domain.errors import OverQuota
from syllabot.domain.runs import Cost, DataSource
from syllabot.storage.spending import EVERYONE, Spend, Unit, spent
from syllabot.tutor.accounts.forgetting import forget
from syllabot.tutor.ledger import StoredLedger
from syllabot.tutor.operations.pruning import prune
from syllabot.tutor.quota import take_quota
from syllabot.tutor.runs import recorded
from tests.databases import on_both


async def call(tutor, reserve, cost=None, learner_id=None, until=None):
    async with (
        recorded(tutor, "lesson", "tides", learner_id, scheduled=True) as run,
        run.step("card", "model", DataSource.LLM_INFERENCE, reserve=reserve) as step,
    ):
        await (until or asyncio.sleep(0.05))
        step.cost = reserve if cost is None else cost


async def spent_today(tutor):
    async with tutor.db.read() as session:
        return (await spent(session, EVERYONE, tutor.now().date(), Unit.USD)).total


async def arrive(school, user_id="7"):
    await (person := school.person(user_id=user_id)).send("/help")
    return await person.learner()


@on_both
async def test_calls_wait_for_reservations_in_flight_on_any_worker(settings, clock):
    async with AsyncExitStack() as stack:
        workers = [await stack.enter_async_context(open_tutor(settings, clock)) for _ in range(3)]
        await asyncio.gather(*(call(tutor, Cost(usd=0.9), Cost(usd=0.01)) for tutor in workers * 3))
        assert await spent_today(workers[0]) == pytest.approx(0.09)


async def test_a_call_that_cannot_fit_whatever_comes_back_is_refused_at_once(tutor):
    await call(tutor, Cost(usd=1.5))
    await StoredLedger(tutor, "in flight", None, True).reserve(Cost(usd=0.4))
    with pytest.raises(DailyUsdCapReached):
        await asyncio.wait_for(call(tutor, Cost(usd=0.6)), 10)


@pytest.mark.parametrize("overrides", [{"model_deadline_seconds": 1}])
async def test_what_a_crash_left_reserved_is_waited_for_once_and_stays_charged(tutor, monkeypatch):
    await StoredLedger(tutor, "crashed", None, True).reserve(Cost(usd=1.5))
    outcomes = await asyncio.gather(*(call(tutor, Cost(usd=1)) for _ in range(5)), return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {DailyUsdCapReached}

    monkeypatch.setattr(tutor.models.writer, "deadline_seconds", 600)
    with pytest.raises(DailyUsdCapReached):
        await asyncio.wait_for(call(tutor, Cost(usd=1)), 10)
    await asyncio.gather(*(call(tutor, Cost(usd=0.4), Cost(usd=0.01)) for _ in range(3)))
    assert await spent_today(tutor) == pytest.approx(1.53)


@pytest.mark.parametrize("overrides", [{"model_deadline_seconds": 1}])
async def test_a_call_that_waits_for_its_own_callers_reservation_does_not_hang(tutor):
    with pytest.raises(DailyUsdCapReached):
        await asyncio.wait_for(call(tutor, Cost(usd=1.5), until=call(tutor, Cost(usd=1))), 20)


async def test_a_call_cancelled_while_it_waits_costs_nothing_and_holds_nobody_up(tutor):
    await (ledger := StoredLedger(tutor, "in flight", None, True)).reserve(Cost(usd=1.5))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(ledger.reserve(Cost(usd=1)), 0.3)
    await asyncio.wait_for(call(tutor, Cost(usd=0.25)), 10)
    assert await spent_today(tutor) == 1.75


@pytest.mark.parametrize("overrides", [{"openai_api_key": None, "openai_base_url": None, "prices": ""}])
async def test_a_first_lesson_on_an_anthropic_key_alone_keeps_its_whole_quiz(school, tutor, providers):
    async def slowly(_):
        await asyncio.sleep(0.3)

    providers.always(slowly)
    ada = await school.student("tides")
    await ada.send("/learn glaciers")
    async with tutor.db.read() as session:
        theirs = await spent(session, (await ada.learner()).id, tutor.now().date(), Unit.USD)
    assert theirs.total < 0.125
    assert [m.text.count("1 of 5") + m.text.count("1/5") for m in ada.messages if m.notice == "quiz"] == [
        1,
        1,
    ]


@pytest.mark.parametrize("overrides", [{"model_calls_at_once": 1}])
async def test_a_lesson_and_an_answer_need_only_one_call_at_a_time(school):
    async with asyncio.timeout(60):
        ada = await school.student("tides")
        answers = await ada.send("Why are there two tides a day?")
    assert ada.lessons and "[1]" in answers[-1].text


@on_both
@pytest.mark.parametrize(
    ("cost", "cap"),
    [(Cost(usd=0.2), LearnerUsdCapReached), (Cost(unpriced_tokens=80), LearnerTokenCapReached)],
)
@pytest.mark.parametrize("overrides", [{"learner_budget_tokens": 100}])
async def test_being_forgotten_does_not_start_the_days_cap_again(school, tutor, clock, cost, cap):
    await call(tutor, cost, learner_id=(learner := await arrive(school)).id)
    for _ in range(2):
        await forget(tutor, learner.id)
        await forget(tutor, (await arrive(school)).id)  # with nothing spent in between
        with pytest.raises(cap):
            await call(tutor, cost, learner_id=(learner := await arrive(school)).id)
    await call(tutor, cost, learner_id=(await arrive(school, "8")).id)
    await forget(tutor, learner.id)
    clock.now += timedelta(days=1)
    await call(tutor, cost, learner_id=(await arrive(school)).id)


@on_both
@pytest.mark.parametrize("overrides", [{"questions_per_day": 3}])
async def test_being_forgotten_gives_no_questions_back(school, tutor, clock):
    async def questions_left(learner, asked=9):
        for taken in range(asked):
            try:
                async with tutor.db.write() as session:
                    await take_quota(session, learner, tutor.now(), tutor.settings.questions_per_day)
            except OverQuota:
                return taken
        return asked

    await questions_left(learner := await arrive(school), asked=2)
    await forget(tutor, learner.id)
    learner = await arrive(school)
    assert await questions_left(learner) == 1
    assert await questions_left(await arrive(school, "8")) == 3
    clock.now += timedelta(days=1)
    assert await questions_left(learner) == 3


async def test_nothing_of_a_forgotten_learners_spending_outlasts_the_day(school, tutor, clock):
    await call(tutor, Cost(usd=0.2), learner_id=(learner := await arrive(school)).id)
    await forget(tutor, learner.id)
    clock.now = clock.now.replace(hour=0, minute=1) + timedelta(days=1)
    await prune(tutor)
    async with tutor.db.read() as session:
        assert set(await session.scalars(select(Spend.payer))) == {EVERYONE}
