import asyncio
import logging

import pytest
from sqlalchemy import func, select

from syllabot.cli.wiring import open_tutor
from syllabot.storage.lessons import LessonRow
from syllabot.storage.runs import StepRow
from syllabot.tutor.accounts.forgetting import forget
from syllabot.tutor.sources.managing import remove
from tests.fakes.providers import Fault
from tests.gate import Gate
from tests.uploads import notes_on, send_file


async def calls_at_rest(providers):
    """How many calls have been made, once those that were started side by side have all arrived."""
    count = None
    while count != len(providers.calls):
        count = len(providers.calls)
        await asyncio.sleep(0.5)
    return count


async def rows(tutor, table):
    async with tutor.db.read() as session:
        return await session.scalar(select(func.count()).select_from(table))


@pytest.fixture
async def held(school, providers):
    """Ada, whose first lesson from a private file is waiting for its writer."""
    ada = school.person()
    await send_file(ada, "Diagnosis.md", notes_on("zorblax"))
    gate = Gate(providers, lambda call: "Level " in call.user)
    await ada.press("Build a course from it", wait=False)
    await gate.reached.wait()
    yield ada, gate
    gate.open()


@pytest.mark.parametrize("erasure", ["forget", "remove"])
@pytest.mark.parametrize("process", ["same", "another"])
async def test_no_call_carries_the_text_once_it_is_erased(
    school, held, providers, settings, caplog, erasure, process
):
    ada, gate = held
    learner_id, made = (await ada.learner()).id, await calls_at_rest(providers)
    async with open_tutor(settings, school.clock) as another:
        tutor = school.tutor if process == "same" else another
        await (forget(tutor, learner_id) if erasure == "forget" else remove(tutor, learner_id, 1))
    gate.open()
    await school.settle()
    assert len(providers.calls) == made
    assert (await rows(tutor, LessonRow), await rows(tutor, StepRow)) == (0, 0)
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert any("you have erased" in message.text for message in ada.messages) == (erasure == "remove")


async def test_removing_a_source_leaves_the_lesson_of_another_course(school, providers):
    ada = school.person()
    await send_file(ada, "Kites.md", notes_on("kites"))
    gate = Gate(providers, "CardDraft")
    await ada.send("/learn tides", wait=False)
    await gate.reached.wait()
    await ada.tap("own_drop:1", ada.last, wait=False)
    gate.open()
    await school.settle()
    assert "tides · chapter 1" in ada.cards.text


async def test_forgetting_during_a_question_ends_it_quietly(school, providers, caplog, until):
    ada = await school.student()
    await ada.send("/forget")
    confirmation, gate = ada.last, Gate(providers, None)
    asking = asyncio.create_task(ada.send("What causes my zorblax?", wait=False))
    await until(lambda: providers.calls_for("Requests") and providers.calls_for("QuestionAnalysis"))
    made = await calls_at_rest(providers)
    await ada.press("Erase everything", confirmation, wait=False)
    gate.open()
    await asking
    assert len(providers.calls) == made and await ada.learner() is None
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []


@pytest.mark.parametrize("failing", [Fault(400, "Bad prompt: zorblax"), {"claims": []}])
async def test_a_failed_lesson_logs_none_of_its_text(school, providers, caplog, failing):
    caplog.set_level(logging.INFO, "syllabot")
    providers.always(failing, when="CardDraft")
    ada = school.person()
    await send_file(ada, "Zorblax.md", notes_on("zorblax"))
    await ada.press("Build a course from it")
    await ada.send("/learn zorblax (harmful)")
    assert "came to nothing" in caplog.text and "zorblax" not in caplog.text.lower()
