"""A day's lesson is owed until one has arrived, and one that was paid for is kept."""

from collections import Counter
from datetime import timedelta

import pytest

from syllabot.bot.channels.channel import Unavailable
from syllabot.domain.budget import LearnerUsdCapReached
from syllabot.tutor.ledger import StoredLedger
from tests.fakes.providers import Fault
from tests.gate import Gate


def arrivals(chat):
    """When each lesson after the first came."""
    return [f"{m.at:%d %H:%M}" for m in chat.messages if m.notice in ("cards", "room_cards")][1:]


@pytest.fixture
async def ada(school):
    """Her lessons are her own, so that none is found among the shared ones."""
    person = await school.student()
    await person.take_quiz()
    await person.send("/feedback more examples")
    return person


async def test_a_refused_interest_leaves_the_days_lesson(school, ada):
    await school.wait(hours=19)
    await ada.send("/learn lock picking (harmful)")
    await school.wait(hours=12)
    assert arrivals(ada) == ["05 08:00"]


@pytest.mark.parametrize("fault", ["outage", "cap"])
async def test_a_request_that_fails_leaves_the_days_lesson(school, ada, providers, monkeypatch, fault):
    async def refuse(*_):
        raise LearnerUsdCapReached

    await school.wait(hours=17)
    with monkeypatch.context() as patch:
        providers.always(Fault()) if fault == "outage" else patch.setattr(StoredLedger, "reserve", refuse)
        assert "No lesson" in "".join(message.text for message in await ada.send("/today"))
    providers.reset()
    await school.wait(hours=12)
    assert arrivals(ada) == ["05 08:00"]


async def test_today_brings_the_prepared_lesson_even_in_an_outage(school, ada, providers):
    await school.wait(hours=21, minutes=45)
    paid = len(providers.calls)
    providers.always(Fault())
    await ada.send("/today")
    await school.wait(hours=12)
    assert arrivals(ada) == ["05 07:45"] and len(providers.calls) == paid


async def test_today_joins_the_lesson_that_is_being_prepared(school, ada, providers):
    gate, written = Gate(providers, "CardDraft"), len(providers.calls_for("CardDraft"))
    school.clock.now += timedelta(hours=21, minutes=45)
    await school.tick(wait=False)
    await gate.reached.wait()
    await ada.send("/today", wait=False)
    assert "already on its way" in ada.last.text
    gate.open()
    await school.wait(hours=12)
    assert arrivals(ada) == ["05 07:45"] and len(providers.calls_for("CardDraft")) == written + 3


@pytest.mark.parametrize(
    ("actions", "arrival"),
    [
        (["weekday:5:0", "weekday:6:0", "weekday:5:1"], "05 08:00"),
        (["/resume", "/zone UTC", "size:normal", "language:en"], "05 08:00"),
        (["/pause", "/resume"], "05 08:00"),
        (["hour:1140"], "05 19:00"),
        (["hour:360"], "05 07:30"),
        (["weekday:1:0"], "06 08:00"),
        (["stop:1", "/learn tides"], "05 07:30"),
    ],
)
async def test_a_prepared_lesson_outlasts_settings_that_it_was_not_made_from(
    school, ada, providers, actions, arrival
):
    await school.wait(hours=21, minutes=30)
    paid = len(providers.calls)
    for action in actions:
        await (ada.send(action) if action.startswith("/") else ada.tap(action, ada.last))
        await school.wait(seconds=2)
    while not arrivals(ada):
        await school.wait(minutes=30)
    assert arrivals(ada) == [arrival] and len(providers.calls) == paid


async def test_a_prepared_lesson_is_made_again_when_its_size_changes(school, ada):
    await school.wait(hours=21, minutes=30)
    await ada.tap("size:long", ada.last)
    await school.wait(hours=1)
    assert "card 1 of 4" in ada.cards.text


async def test_an_outage_past_the_hour_gives_one_reason_and_then_the_lesson(school, ada, providers):
    providers.always(Fault())
    await school.wait(days=1, hours=3)
    providers.reset()
    await school.wait(hours=3)
    (reason,) = [message for message in ada.messages if message.notice == "no_lesson"]
    assert f"{reason.at:%d %H:%M}" == "05 08:00" and "I'll keep trying today" in reason.text
    assert len(arrivals(ada)) == 1 and arrivals(ada)[0] < "05 16:00"


async def test_what_was_written_before_the_verifier_failed_is_not_paid_for_again(school, ada, providers):
    providers.always(lambda call: Fault() if call.provider == "anthropic" else None)
    await school.wait(days=1)
    await ada.press("Try again")
    providers.reset()
    await school.wait(hours=3)
    assert len(arrivals(ada)) == 1
    assert set(Counter(call.user for call in providers.calls_for("CardDraft")).values()) == {1}


@pytest.mark.parametrize("days", [1, 5, 365])
async def test_a_clock_that_ran_ahead_costs_no_later_lesson(school, ada, days):
    group = school.chat(chat_id="-5")
    await school.member(group, "Ada", admin=True, of=ada).send("/study tides at 9am")
    await ada.send("/learn chess")
    right = school.clock.now
    school.clock.now += timedelta(days=days)
    await school.wait(minutes=1)
    await ada.take_quiz()
    school.clock.now = right + timedelta(minutes=2)
    for _ in range(6):
        await school.wait(days=1)
        await ada.take_quiz()
    assert arrivals(ada)[-6:] == [f"{day:02} 08:00" for day in range(5, 11)]
    assert arrivals(group)[-6:] == [f"{day:02} 09:00" for day in range(5, 11)]
    assert {lesson.text[:5] for lesson in ada.lessons[-2:]} == {"tides", "chess"}
    assert (await ada.learner()).streak.length >= 6


async def test_a_clock_that_fell_behind_brings_no_second_lesson(school, ada):
    right = school.clock.now
    school.clock.now -= timedelta(days=400)
    await school.wait(minutes=1)
    school.clock.now = right + timedelta(minutes=2)
    await school.wait(days=1)
    assert arrivals(ada) == ["05 08:00"]


@pytest.mark.parametrize("absent", ["service", "platform", "provider"])
async def test_our_absence_is_not_their_silence(school, ada, providers, absent):
    if absent == "service":
        school.clock.now += timedelta(days=8)
    else:
        school.send_fault = Unavailable("502") if absent == "platform" else None
        providers.always(Fault() if absent == "provider" else None)
        await school.wait(days=8)
    school.send_fault = None
    providers.reset()
    await school.wait(days=2)
    assert len(arrivals(ada)) >= 2 and not any(message.notice == "dormant" for message in ada.messages)


async def test_a_refusal_is_told_and_not_tried_all_day(school, ada, providers):
    providers.always(Fault(400, "content_policy_violation: content_filter"), when="CardDraft")
    await school.wait(hours=22)
    asked = len(providers.calls)
    await school.wait(hours=12)
    assert any("declined to write" in message.text for message in ada.messages)
    assert len(providers.calls) == asked
