"""Sending a lesson while the database is slow or down, or our own code fails to record it."""

import asyncio
import sqlite3

import pytest
from sqlalchemy import select, text
from sqlalchemy.exc import OperationalError

from syllabot.domain.channels import Delivery
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.outbox import Outgoing
from syllabot.tutor.channels import outbox
from tests.databases import on_both


async def a_bug(session, order_id, now):
    raise RuntimeError("a bug")


async def a_faulty_statement(session, order_id, now):
    await session.execute(text("SELECT no_such_column FROM learners"))


async def first_lesson(school):
    async with school.tutor.db.read() as session:
        notice = await session.scalar(select(Outgoing).filter_by(notice="cards").order_by(Outgoing.id))
        return notice, await session.get(LessonOrder, notice.delivers)


@on_both
@pytest.mark.parametrize("fault", [a_bug, a_faulty_statement])
async def test_a_lesson_that_cannot_be_counted_stays_sent_and_its_chat_goes_on(school, monkeypatch, fault):
    monkeypatch.setattr(outbox, "mark_delivered", fault)
    ada = await school.student("tides")
    assert ada.messages.index(ada.quiz) > ada.messages.index(ada.cards)
    notice, order = await first_lesson(school)
    assert (notice.state, notice.message_id) == (Delivery.SENT, ada.cards.id)
    assert "not recorded in full" in notice.failure
    assert order.delivered_at == ada.cards.at

    await school.wait(days=2)
    assert [lesson.at.day for lesson in ada.lessons] == [4, 5, 6]


async def test_an_outage_is_waited_out_and_the_lesson_is_then_counted(school, monkeypatch):
    mark_delivered, outages = outbox.mark_delivered, list(range(10))

    async def after_an_outage(session, order_id, now):
        if outages:
            outages.pop()
            raise OperationalError("UPDATE", None, sqlite3.OperationalError("database is locked"))
        await mark_delivered(session, order_id, now)

    monkeypatch.setattr(outbox, "mark_delivered", after_an_outage)
    monkeypatch.setattr(outbox, "_OUTAGE_RETRY_SECONDS", 0)
    ada = await school.student("tides")
    notice, order = await first_lesson(school)
    assert not outages and len(ada.lessons) == 1
    assert (notice.state, notice.failure) == (Delivery.SENT, None)
    assert order.enrolment.lessons_on_chapter == 1


async def test_draining_goes_on_after_a_notice_that_ends_while_the_next_is_looked_for(school, monkeypatch):
    due_notices = outbox.due_notices

    async def slow_for_pushes(*arguments, urgent, **options):
        await asyncio.sleep(0 if urgent else 0.2)
        return await due_notices(*arguments, urgent=urgent, **options)

    monkeypatch.setattr(outbox, "due_notices", slow_for_pushes)
    ada = school.person()
    await ada.send("/learn tides")
    assert ada.lessons and ada.quiz
