import asyncio
from contextlib import suppress
from datetime import timedelta

import pytest

from syllabot.domain.errors import SyllabotError
from syllabot.domain.notices import LessonCards
from syllabot.domain.runs import Cost, DataSource
from syllabot.prompts import Prompt
from syllabot.storage import outbox
from syllabot.tutor.operations.alerts import watch, watch_models
from syllabot.tutor.runs import recorded
from tests.databases import on_both
from tests.fakes.providers import UNSCOPED_KEY, Fault


@pytest.fixture
def overrides():
    return {"owners": "telegram:1"}


@pytest.fixture
async def owner(school):
    person = school.person(user_id="1")
    await person.send("/help")
    return person


async def alerts(school, owner, periodic=watch):
    """What the owner is sent when three workers look at once."""
    before = len(owner.messages)
    await asyncio.gather(*(periodic(school.tutor) for _ in range(3)))
    await school.settle()
    return [message.text for message in owner.messages[before:] if message.notice != "cards"]


async def try_to_spend(tutor, usd, learner_id=None):
    with suppress(SyllabotError):
        async with (
            recorded(tutor, "lesson", "tides", learner_id) as run,
            run.step("write", "model", DataSource.LLM_INFERENCE, reserve=Cost(usd=usd)),
        ):
            pass


@on_both
async def test_the_overall_cap_is_reported_once_a_day_and_a_learners_own_is_not(school, tutor, owner, clock):
    await try_to_spend(tutor, 0.3, (await owner.learner()).id)
    assert await alerts(school, owner) == []

    await try_to_spend(tutor, 3)
    (alert,) = await alerts(school, owner)
    assert "SYLLABOT_DAILY_BUDGET_USD" in alert

    clock.now += timedelta(hours=5)
    await try_to_spend(tutor, 3)
    assert await alerts(school, owner) == []
    clock.now += timedelta(days=1)
    assert await alerts(school, owner) == []
    await try_to_spend(tutor, 3)
    assert len(await alerts(school, owner)) == 1


async def test_a_dead_key_is_reported_once_in_the_owners_language_and_an_outage_is_not(
    school, tutor, providers
):
    await (owner := school.person(user_id="1", language="ko")).send("/help")
    for fault, expected in ((Fault(503), 0), (Fault(401), 1), (Fault(401), 0)):
        providers.always(fault)
        with suppress(SyllabotError):
            async with recorded(tutor, "answer", "tides", None) as run:
                await anext(tutor.models.writer.stream(run, Prompt("test", "Write.", "Tides"), max_tokens=9))
        assert len(await alerts(school, owner)) == expected
    assert owner.last.text.startswith("openai:gpt-6-luna 서비스가 작동하지 않아요.")


async def test_a_retirement_is_announced_a_month_ahead(school, owner, providers):
    providers.retirements = {"gpt-6-luna": "2027-01-20", "claude-haiku-5-5": "2028-01-01"}
    (alert,) = await alerts(school, owner, watch_models)
    assert "openai:gpt-6-luna will be withdrawn on 2027-01-20" in alert


@pytest.mark.parametrize("periodic", [watch, watch_models])
@pytest.mark.parametrize("overrides", [{"owners": "telegram:1", "anthropic_api_key": UNSCOPED_KEY}])
async def test_a_key_that_needs_a_workspace_is_reported(school, owner, periodic):
    await school.student("tides")
    (alert,) = await alerts(school, owner, periodic)
    assert "anthropic:claude-haiku-5-5 has stopped working" in alert


@pytest.mark.parametrize(("server", "name"), [("gemini", "gemini-3.8-flash"), ("llamacpp", "qwen3")])
async def test_the_periodic_check_is_free_and_no_listing_misleads_it(school, owner, providers, server, name):
    served = providers.compatible(server) | {"writer": f"openai:{name}"}
    school.tutor.settings = school.tutor.settings.model_copy(update=served)
    assert await alerts(school, owner, watch_models) == []
    assert not providers.calls


async def test_late_lessons_are_one_message(school, tutor, owner, clock):
    await (ada := school.person()).send("/help")
    async with tutor.db.write() as session:
        for key in "ab":
            learner = await ada.learner()
            await outbox.post(
                session, learner.id, learner.address, LessonCards(order_id=9), key=key, due_at=clock()
            )
    clock.now += timedelta(minutes=16)
    (alert,) = await alerts(school, owner)
    assert alert.startswith("2 lessons are late.")
