import asyncio

import pytest

from syllabot.domain.errors import OverBudget
from syllabot.domain.runs import Cost, DataSource
from syllabot.storage.runs import RunRow, steps_of
from syllabot.storage.spending import EVERYONE, Unit, spent
from syllabot.tutor.runs import recorded
from tests.fakes.providers import OPENAI_KEY


@pytest.fixture
def overrides():
    return {"daily_budget_usd": 8, "learner_budget_usd": 4, "daily_budget_tokens": 400}


async def calls_that_fit(tutor, count, cost, learner_id=None, *, scheduled=False):
    async def call():
        async with (
            recorded(tutor, "test", "", learner_id, scheduled=scheduled) as run,
            run.step("call", "model", DataSource.LLM_INFERENCE, reserve=cost),
        ):
            await asyncio.sleep(0)

    outcomes = await asyncio.gather(*(call() for _ in range(count)), return_exceptions=True)
    assert all(outcome is None or isinstance(outcome, OverBudget) for outcome in outcomes)
    return outcomes.count(None)


async def spent_today(tutor):
    async with tutor.db.read() as session:
        return (await spent(session, EVERYONE, tutor.now().date(), Unit.USD)).total


async def test_simultaneous_calls_never_pass_the_cap_and_lessons_have_first_claim(school, tutor):
    assert await calls_that_fit(tutor, 20, Cost(usd=1)) == 6
    assert await calls_that_fit(tutor, 20, Cost(usd=1), scheduled=True) == 2
    await school.wait(days=1)
    assert await calls_that_fit(tutor, 7, Cost(usd=1), scheduled=True) == 7
    await school.wait(days=1)
    assert await calls_that_fit(tutor, 7, Cost(usd=1)) == 1


async def test_a_learners_cap_leaves_the_rest_to_others(school, tutor):
    ada = school.person()
    await ada.send("/start")
    assert await calls_that_fit(tutor, 9, Cost(usd=1), (await ada.learner()).id, scheduled=True) == 4
    assert await spent_today(tutor) == 4


async def test_a_model_with_no_price_is_capped_in_tokens(tutor):
    assert await calls_that_fit(tutor, 9, Cost(unpriced_tokens=100), scheduled=True) == 4


async def test_a_failed_run_keeps_its_steps_and_their_real_cost_but_no_key(tutor):
    with pytest.raises(RuntimeError):
        async with recorded(tutor, "test", "", None, run_id="r") as run:
            await run.note("before")
            async with run.step("call", "model", DataSource.LLM_INFERENCE, reserve=Cost(usd=2)) as step:
                step.cost = Cost(usd=0.5)
                raise RuntimeError(f"bad key {OPENAI_KEY}")
    async with tutor.db.read() as session:
        row, steps = await session.get(RunRow, "r"), await steps_of(session, "r")
    assert (row.status, row.error) == ("failed", "bad key [secret]")
    assert [(s.step, s.fallback_reason) for s in steps] == [("before", None), ("call", "bad key [secret]")]
    assert await spent_today(tutor) == 0.5


async def test_a_call_cancelled_while_it_reserves_costs_nothing(tutor):
    async with recorded(tutor, "test", "", None) as run:
        call = asyncio.ensure_future(
            run.step("call", "m", DataSource.LLM_INFERENCE, reserve=Cost(usd=2)).__aenter__()
        )
        await asyncio.sleep(0)
        call.cancel()
        await run.note("after")
        await run.note("and after that")
    assert call.cancelled() and await spent_today(tutor) == 0


@pytest.mark.parametrize("overrides", [{"learner_budget_usd": 0.00001, "owners": ["telegram:1"]}])
@pytest.mark.parametrize("request_", ["/learn tides", "Why are there two tides a day?", "/feedback slower"])
async def test_a_refusal_names_the_cap_and_to_an_owner_its_setting(school, request_):
    for user_id, told in (("1", True), ("2", False)):
        said = " ".join(message.text for message in await school.person(user_id=user_id).send(request_))
        assert "cap for one learner" in said and ("SYLLABOT_LEARNER_BUDGET_USD" in said) == told
