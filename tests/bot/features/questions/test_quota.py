import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from syllabot.storage.learners import locked
from syllabot.tutor.questions.asking import take_question
from syllabot.tutor.questions.interrupted import apologise_for_interrupted
from tests.bot.features.questions.material import SPRING, TIDES, WRITING, quota_used, statuses
from tests.databases import on_both
from tests.fakes.providers import Reply


@on_both
@pytest.mark.parametrize("overrides", [{"questions_per_minute": 50}])
async def test_fifty_questions_at_once_get_ten_searches_and_the_next_is_too_fast(school, tutor):
    ada = school.person()
    await ada.send("/help")
    learner = await ada.learner()
    taken = await asyncio.gather(
        *(take_question(tutor, learner.id, learner.address, "why?") for _ in range(50))
    )
    assert sum(question.may_search for question in taken) == 10 == await quota_used(tutor)
    assert "50 questions a minute" in (await ada.send("hello"))[0].text


@pytest.mark.parametrize("overrides", [{"questions_per_day": 1}])
async def test_a_spent_quota_leaves_direct_answers_and_returns_at_their_midnight(
    school, give, tutor, clock, web
):
    ada = school.person()
    await give(ada, TIDES)
    async with tutor.db.write() as session:
        (await locked(session, (await ada.learner()).id)).zone = "Asia/Seoul"
    await ada.send(SPRING)
    clock.now = datetime(2027, 1, 4, 14, 59, tzinfo=UTC)
    assert "used today's searched questions" in (await ada.send(SPRING))[0].text and web.requests == []
    assert (await ada.send("hello"))[0].text.startswith("Hello!")
    clock.now += timedelta(minutes=1)
    assert "[1]" in (await ada.send(SPRING))[0].text


@pytest.mark.parametrize("overrides", [{"questions_per_day": 0, "owners": "telegram:7"}])
async def test_the_owner_is_exempt(school):
    assert "[1]" in (await school.person(user_id="7").send("volcanoes"))[0].text
    assert "used today's" in (await school.person("Bob").send("volcanoes"))[0].text


@pytest.mark.parametrize("overrides", [{"learner_budget_usd": 0}])
async def test_direct_answers_are_under_the_spending_cap(school, providers, tutor):
    assert "spending cap" in (await school.person().send("hello"))[0].text
    assert providers.calls == [] and await quota_used(tutor) == 0


async def test_a_question_over_the_limit_is_refused_by_name(school, providers):
    assert "4,096 characters" in (await school.person().send("why " * 1100))[0].text
    assert providers.calls == []


async def test_a_question_cut_off_by_a_restart_is_apologised_for_once(
    school, give, providers, tutor, clock, until
):
    ada = school.person()
    await give(ada, TIDES)
    providers.script(Reply("USE: 1\nMISSING: none\nSpring tides", "hangs"), when=WRITING)
    asking = asyncio.create_task(ada.send(SPRING))
    await until(lambda: "Draft" in ada.last.text)
    await apologise_for_interrupted(tutor)
    assert await statuses(tutor) == ["running"]

    asking.cancel()
    await asyncio.wait([asking])
    clock.now += timedelta(minutes=1)
    await asyncio.gather(apologise_for_interrupted(tutor), apologise_for_interrupted(tutor))
    await school.settle()
    assert sum("I was restarted" in message.text for message in ada.messages) == 1
    assert await quota_used(tutor) == 0
    await ada.press("Try again")
    assert "[1]" in ada.last.text


async def test_an_answer_whose_last_edit_is_lost_comes_by_the_outbox_and_others_only_once(
    school, give, clock
):
    ada, bob = school.person(), school.person("Bob")
    for person in (ada, bob):
        await give(person, TIDES)

    async def killed(*_):
        raise asyncio.CancelledError

    say = ada.say
    ada.edit, ada.say = killed, lambda reply: killed() if "[1]" in reply.text else say(reply)
    await asyncio.wait([asyncio.create_task(person.send(SPRING)) for person in (ada, bob)])
    assert not any("[1]" in message.text for message in ada.messages)
    clock.now += timedelta(minutes=1)
    await school.settle()
    assert [sum("[1]" in message.text for message in person.messages) for person in (ada, bob)] == [1, 1]
