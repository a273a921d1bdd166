from datetime import timedelta

import pytest
from sqlalchemy import text, update

from syllabot.bot.channels.telegram import client
from syllabot.domain.channels import Delivery
from syllabot.storage import outbox, sending
from syllabot.storage.learners import LearnerRow
from syllabot.storage.outbox import Outgoing
from syllabot.tutor.accounts import chat_status
from tests.bot.channels.service import Note, Service, texts
from tests.databases import on_both, on_postgres
from tests.fakes.telegram import SENDS, Mishap, too_many


def finished(row):
    return row.finished_at


@on_both
async def test_a_chat_keeps_its_order_through_a_failure_and_others_go_on(service, telegram):
    ada, bo = telegram.user(), telegram.user()
    telegram.fail(502, chat_id=ada.id)
    await service.post(ada, "this evening", after=timedelta(hours=12))
    await service.post(ada, "one", "", "two", "three")
    await service.post(bo, "meanwhile")
    await bo.expect("meanwhile")
    await service.row("one", lambda row: row.failure)
    assert not ada.messages

    service.pass_time(seconds=5)
    row = await service.row("three", finished)
    assert texts(ada) == ["one", "two", "three"]
    assert row.finished_at - row.due_at == timedelta(seconds=5)


async def test_a_slot_edits_one_message_and_skips_what_is_outdated(service, telegram):
    ada = telegram.user()
    await service.post(ada, "planning", "collecting", slot="lesson")
    message = await ada.expect("collecting")
    await service.post(ada, "done", slot="lesson")
    await ada.expect("done")
    assert (texts(ada), message.edits) == (["done"], 1)

    ada.chat.messages.clear()
    await service.post(ada, "after a deletion", slot="lesson")
    sent = await ada.expect("after a deletion")
    await service.post(ada, "sorry", replaces=str(sent.id))
    assert await ada.expect("sorry") is sent


@pytest.mark.parametrize(
    ("mishap", "times", "copies", "state"),
    [
        (Mishap.REQUEST_LOST, 1, 1, Delivery.SENT),
        (Mishap.STALL, 1, 2, Delivery.SENT),
        (Mishap.REPLY_LOST, 5, 2, Delivery.UNKNOWN),
    ],
)
async def test_a_send_with_no_answer_is_repeated_once_at_most(
    service, telegram, monkeypatch, mishap, times, copies, state
):
    ada = telegram.user()

    def trouble(call):
        if call.method in SENDS:
            return mishap if len(telegram.calls_to(*SENDS)) <= times else None
        return None

    telegram.trouble = trouble
    if mishap is Mishap.STALL:
        monkeypatch.setattr(client, "_REPLY_SECONDS", 1)
    await service.post(ada, "lesson")
    row = await service.row("lesson", finished)
    assert texts(ada) == ["lesson"] * copies
    assert row.unconfirmed and "no answer" in row.failure
    assert row.state is state


async def test_after_a_kill_the_rest_is_sent_and_only_what_was_in_flight_again(service, telegram, tutor):
    ada = telegram.user()
    await service.post(ada, "cards")
    await service.row("cards", finished)
    await service.stop()
    await service.post(ada, "quiz", key="in flight")
    await service.post(ada, "more")
    async with tutor.db.write() as session:
        await session.execute(
            update(Outgoing).where(Outgoing.key == "in flight").values(state=Delivery.SENDING)
        )
    service.start()
    await ada.expect("more")
    assert texts(ada) == ["cards", "quiz", "more"]
    assert (await service.row("quiz", finished)).unconfirmed == 1


async def test_a_long_notice_goes_on_from_the_part_that_failed(service, telegram):
    ada, long = telegram.user(), " ".join(f"word{number}" for number in range(1200))
    telegram.trouble = lambda call: (
        500 if call.method in SENDS and len(telegram.calls_to(*SENDS)) == 2 else None
    )
    await service.post(ada, long)
    await service.row(long, lambda row: row.failure)
    service.pass_time(seconds=5)
    await service.row(long, finished)
    assert "".join(texts(ada)) == long


async def test_a_long_wait_is_stored_a_blocked_chat_is_paused_and_the_others_go_on(service, telegram):
    ada, bo, cy = telegram.user(), telegram.user(), telegram.user()
    telegram.fail(too_many(11 * 3600), chat_id=ada.id)
    bo.block(tell=False)
    for user in (ada, bo, cy):
        await service.post(user, f"cards {user.id}", f"quiz {user.id}")
    await cy.expect("quiz")
    waiting = await service.row(f"cards {ada.id}", lambda row: row.failure)
    assert waiting.try_at - waiting.due_at == timedelta(hours=11)
    assert "blocked" in (await service.row(f"quiz {bo.id}", finished)).failure
    assert (await service.learner(bo)).paused

    await service.restart()
    await service.post(cy, "after the restart")
    await cy.expect("after the restart")
    assert len([call for call in telegram.calls_to(*SENDS) if call.chat_id == ada.id]) == 1
    service.pass_time(hours=11)
    await ada.expect("quiz")
    assert len(ada.messages) == 2


@pytest.mark.parametrize("own_pause", [False, True])
async def test_writing_again_ends_a_pause_for_blocking_but_not_ones_own(service, telegram, own_pause):
    ada = telegram.user()
    ada.send("/pause" if own_pause else "/resume")
    await telegram.until(lambda: ada.messages)
    await service.post(ada, "owed", after=timedelta(hours=1))
    ada.block()
    await service.row("owed", finished)
    assert (await service.learner(ada)).paused

    ada.unblock(tell=False)
    ada.send("/settings")
    assert ("paused" in (await ada.expect("Settings")).text) == own_pause
    learner = await service.learner(ada)
    async with service.tutor.db.read() as session:
        assert bool((await session.get(LearnerRow, learner.id)).prepare_at) != own_pause


@pytest.mark.parametrize("told", [True, False])
async def test_a_group_is_followed_through_its_upgrade(service, telegram, told):
    member = telegram.join(telegram.user(), telegram.group(kind="group"))
    await service.post(member, "lesson", after=timedelta(seconds=1))
    upgraded = telegram.upgrade(member, tell=told)
    if not told:
        service.pass_time(seconds=1)
    await service.row("lesson", lambda row: row.chat_id == str(upgraded.id))
    service.pass_time(seconds=1)
    await telegram.until(lambda: upgraded.messages)
    assert (await service.learner(member)).address.chat_id == str(upgraded.id)


async def test_a_deleted_topic_leaves_the_rest_of_its_forum_alone(service, telegram):
    forum = telegram.group(forum=True)
    gone, kept = (telegram.join(telegram.user(), forum, thread_id=topic) for topic in (7, 8))
    forum.closed_topics.add(7)
    await service.post(gone, "lost")
    await service.post(kept, "lesson")
    await kept.expect("lesson")
    assert [(await service.learner(member)).paused for member in (gone, kept)] == [True, False]


async def test_a_long_outage_does_not_end_in_a_flood(service, telegram):
    ada = telegram.user()
    await service.post(ada, "old", after=timedelta(days=-2))
    await service.post(ada, "today")
    await ada.expect("today")
    assert texts(ada) == ["today"]
    assert (await service.row("old", finished)).state is Delivery.FAILED


async def test_a_notice_that_cannot_be_worded_does_not_hold_up_its_chat_for_good(service, telegram):
    ada = telegram.user()
    await service.post(ada, 7, "next")
    for tries in range(1, 7):
        await service.row(7, lambda row, tries=tries: row.tries == tries)
        service.pass_time(minutes=2)
    await ada.expect("next")


@on_both
async def test_a_result_that_can_never_be_stored_neither_holds_up_its_chat_nor_repeats(
    service, telegram, monkeypatch
):
    save_result = sending.save_result

    async def failing(session, queued, result):
        if queued.arguments["text"] in ("cursed", ""):  # one is sent, and one has nothing to say
            raise RuntimeError("a bug")
        await save_result(session, queued, result)

    monkeypatch.setattr(sending, "save_result", failing)
    ada = telegram.user()
    await service.post(ada, "cursed", "")
    for start in "123":
        await service.post(ada, start)
        await service.row(start, finished)
        await service.restart()
    assert texts(ada) == ["cursed", "1", "cursed", "2", "3"]


async def test_a_fault_in_closing_a_chat_does_not_hold_it_up_for_good(service, telegram, monkeypatch):
    async def failing(*_):
        raise RuntimeError("a bug")

    monkeypatch.setattr(chat_status, "close", failing)
    ada = telegram.user()
    ada.block(tell=False)
    await service.post(ada, "refused")
    for tries in range(1, 7):
        await service.row("refused", lambda row, n=tries: (row.tries, row.state) == (n, Delivery.WAITING))
        service.pass_time(minutes=2)
    ada.unblock(tell=False)
    await service.post(ada, "next")
    await ada.expect("next")
    assert texts(ada) == ["next"]


@on_both
async def test_of_several_workers_one_serves_and_another_takes_over(service, telegram, tutor):
    ada, standby = telegram.user(), Service(tutor)
    await service.post(ada, "first")
    await ada.expect("first")
    standby.start()
    await service.post(ada, *map(str, range(10)))
    await ada.expect("9")
    assert len(telegram.calls_to("getMe")) == 1

    await service.stop()
    await service.post(ada, "last")
    await ada.expect("last")
    await standby.stop()
    assert texts(ada) == ["first", *map(str, range(10)), "last"]


@on_postgres
async def test_a_worker_that_loses_its_lease_stops_and_takes_it_again(service, telegram, tutor, monkeypatch):
    monkeypatch.setattr("syllabot.storage.leases._HEARTBEAT_SECONDS", 0.5)
    await service.restart()
    ada = telegram.user()
    await service.post(ada, "before")
    await service.row("before", finished)
    starts = len(telegram.calls_to("getMe"))
    async with tutor.db.write() as session:
        ours = "(SELECT oid FROM pg_database WHERE datname = current_database())"
        holders = f"pg_locks WHERE locktype = 'advisory' AND database = {ours}"
        await session.execute(text(f"SELECT pg_terminate_backend(pid) FROM {holders}"))
    await telegram.until(lambda: len(telegram.calls_to("getMe")) > starts)
    await service.post(ada, "after")
    await ada.expect("after")
    assert texts(ada) == ["before", "after"]


@on_both
@pytest.mark.parametrize("briefly", [False, True])
async def test_the_sender_is_woken_by_a_post_once_it_is_committed(tutor, telegram, briefly):
    learner = await Service(tutor).learner(telegram.user())

    async def post(session):
        await outbox.post(session, learner.id, learner.address, Note(), key="k", due_at=tutor.now())
        assert not tutor.db.posted.is_set()

    if briefly:
        await tutor.db.write_briefly(post)
    else:
        async with tutor.db.write() as session:
            await post(session)
    assert tutor.db.posted.is_set()
