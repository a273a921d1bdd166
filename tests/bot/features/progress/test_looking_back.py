import io

import pytest
from PIL import Image

from syllabot.platforms import Platform
from tests.pupils import asked

pytestmark = pytest.mark.usefixtures("writer")


async def test_saved_cards_are_listed_opened_and_let_go(school):
    ada = await school.student()
    assert "Nothing saved yet" in (await ada.send("/saved"))[0].text
    saving = (await ada.press("Next")).buttons["Save"]
    for _ in range(2):
        await ada.tap(saving, ada.cards)
    assert (await ada.send("/saved"))[0].text.startswith("1. Report 2")
    await ada.press("1")
    assert "card 2 of 3" in (await ada.press("Saved ✓", ada.last)).text
    assert "Nothing saved yet" in (await ada.send("/saved"))[0].text


async def test_history_pages_through_lessons_and_answers_and_can_show_only_the_wrong(school):
    ada = await school.student()
    missed = asked(ada.quiz)
    await ada.press("I don't know")
    await ada.take_quiz()
    await school.wait(days=1)
    await ada.press("I don't know")
    (page,) = await ada.send("/history")
    assert page.text.startswith("1. Part 2 of tides · tides · Jan 5") and "2. Part 1 of tides" in page.text
    await ada.press("2")
    assert "chapter 1 of" in ada.messages[-2].text and "You got 4 of 5" in ada.last.text
    assert missed not in (await ada.press("All answers")).text and missed in (await ada.press("Older")).text
    await ada.press("Wrong only")
    assert page.text.count("❌") == 2 and "✅" not in page.text


@pytest.mark.parametrize(("language", "words"), [("en", "Learner level 1 · 40 XP"), ("ko", "레벨 1 · 40 XP")])
async def test_progress_is_a_picture_with_a_caption(school, language, words):
    ada = await school.student("조석 현상", language=language)
    await ada.take_quiz(right=4)
    (message,) = await ada.send("/progress")
    picture = Image.open(io.BytesIO(message.reply.file.content))
    assert words in message.text and message.reply.file.is_picture and picture.width == 1080


async def test_a_newcomer_gets_a_picture_too(school):
    assert (await school.person().send("/progress"))[0].reply.file.content.startswith(b"\x89PNG")


async def test_the_terminal_gets_progress_as_text(school):
    ada = await school.student(platform=Platform.TERMINAL)
    await ada.take_quiz()
    (message,) = await ada.send("/progress")
    assert message.reply.file is None
    assert all(part in message.text for part in ("· ▒\nTue", "25%  1. Part 1 of tides", "Jan 6: 5"))


async def test_history_lists_a_learners_own_questions_and_opens_their_answers(school):
    ada, bo = await school.student(), school.person("Bo")
    assert "No questions yet" in (await ada.send("/history questions"))[0].text
    (answer,) = await ada.send("Why are there two tides a day?")
    await ada.send("/history")
    page = await ada.press("My questions")
    assert page.text.startswith("1. Why are there two tides a day? · Jan 4\n" + answer.text[:40])
    await ada.press("1")
    assert ada.last.text.endswith(answer.text) and ada.last.buttons == answer.buttons
    assert not await bo.tap(page.buttons["1"], page) and "not yours" in bo.private_replies[0]


async def test_a_history_longer_than_one_batch_is_read_whole(school, monkeypatch):
    ada = await school.student()
    await ada.take_quiz(right=4)
    whole = (await ada.send("/roadmap"))[0].text, (await ada.send("/export"))[-1].reply.file.content
    monkeypatch.setattr("syllabot.storage.table._ROWS_A_TURN", 2)
    assert ((await ada.send("/roadmap"))[0].text, (await ada.send("/export"))[-1].reply.file.content) == whole
