"""Typing at an open quiz, and at the first questions that the bot asks."""

import re

import pytest
from sqlalchemy import func, select

from syllabot.bot.conversation import Conversation
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt, QuizItem
from tests.school import letter


async def count(tutor, table):
    async with tutor.db.read() as session:
        return await session.scalar(select(func.count()).select_from(table))


async def rounds_answered(tutor):
    async with tutor.db.read() as session:
        return list(await session.scalars(select(QuizItem.quiz_id).join(Attempt).order_by(Attempt.id)))


def quiz_of(message):
    return int(message.buttons["A"].split(":")[1])


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("form", ["{lower}", "{letter})", "{number}", "{words}", "정답은 {letter}요"])
async def test_a_typed_answer_is_marked_and_costs_no_question(school, tutor, form, right):
    ada = await school.student()
    chosen = letter(ada.quiz, right=right)
    words = re.search(rf"^{chosen}  (.+)$", ada.quiz.text, re.MULTILINE)[1]
    typed = form.format(letter=chosen, lower=chosen.lower(), number="ABCD".index(chosen) + 1, words=words)
    (page,) = await ada.send(typed)
    assert page.text.startswith("✅" if right else "❌") and "Question 2 of" in page.text
    assert (await count(tutor, Attempt), await count(tutor, QuestionRow)) == (1, 0)


async def test_a_question_stays_a_question_and_an_unclear_answer_is_not_guessed(school, tutor):
    ada = await school.student()
    await ada.send("How do tides work?")
    (page,) = await ada.send("a or b")
    assert "I marked nothing" in page.text and "Question 1 of" in page.text
    assert (await count(tutor, Attempt), await count(tutor, QuestionRow)) == (0, 1)


async def test_a_whole_quiz_can_be_typed_and_then_a_letter_marks_nothing(school, tutor):
    ada = await school.student()
    page = ada.quiz
    while "A" in page.buttons:
        page = (await ada.send(letter(page, right=True)))[0]
    assert re.search(r"You got (\d) of \1 right", page.text)
    answered = await count(tutor, Attempt)
    await ada.send("b")
    assert await count(tutor, Attempt) == answered


async def test_the_zone_and_the_hour_are_still_awaited_after_an_answer(school, tutor):
    ada = school.person()
    for text in ("/learn tides", "b", "2", "Ontario", "a", "quarter to eight"):
        await ada.send(text)
    assert "07:45, America/Toronto" in ada.last.text
    assert (await count(tutor, Attempt), await count(tutor, QuestionRow)) == (3, 0)


async def test_of_several_open_quizzes_it_is_the_one_shown_last_or_replied_to(school, tutor):
    ada = await school.student()
    lesson = ada.quiz
    await ada.send("How do tides work?")
    await ada.press("Quiz me")
    extra = ada.last
    await ada.send("a", reply_to=lesson)
    await ada.send("a")
    await ada.press("Quiz me")
    await ada.send("a")
    assert await rounds_answered(tutor) == [quiz_of(lesson), quiz_of(lesson), quiz_of(extra)]


async def test_after_a_restart_one_open_quiz_is_marked_and_two_get_a_question(school, tutor):
    ada = await school.student()
    school.conversation = Conversation(tutor)
    await ada.send("a")
    await ada.send("How do tides work?")
    await ada.press("Quiz me")
    school.conversation = Conversation(tutor)
    (page,) = await ada.send("a")
    assert "I marked nothing" in page.text and await count(tutor, Attempt) == 1


async def test_a_reply_to_an_answered_page_does_not_mark_the_next_question(school, tutor):
    ada = await school.student()
    (second,) = await ada.send("a")
    await ada.send("a")
    (page,) = await ada.send("b", reply_to=second)
    assert "I marked nothing" in page.text and await count(tutor, Attempt) == 2


async def test_in_a_group_a_typed_letter_is_sent_to_the_buttons(school, tutor):
    admin = school.member(school.chat(), "Ada", admin=True)
    await admin.send("/study tides at 9am")
    await admin.send("1B", reply_to=admin.last)
    assert "tap its buttons" in admin.private_replies[-1] and await count(tutor, QuestionRow) == 0


@pytest.mark.parametrize(("language", "talk", "topic"), [("en", "hi", "Go"), ("ko", "안녕하세요", "C")])
async def test_small_talk_after_start_is_asked_again(school, tutor, language, talk, topic):
    ada = school.person(language=language)
    await ada.send("/start")
    for text in (talk, "thanks!", "I want to learn something"):
        (again,) = await ada.send(text)
        assert "/help" in again.text and again.text.isascii() == (language == "en")
    assert await count(tutor, EnrolmentRow) == 0
    await ada.send(topic)
    async with tutor.db.read() as session:
        assert list(await session.scalars(select(EnrolmentRow.title))) == [topic]


async def test_a_doubtful_place_is_confirmed_first(school):
    ada = school.person()
    await ada.send("/learn tides")
    assert "I don't know that place" in (await ada.send("hi"))[0].text
    (asked,) = await ada.send("Ithaca")
    assert not (await ada.learner()).zone_chosen
    await ada.press("America/New_York · 05:00", asked)
    assert (await ada.learner()).zone == "America/New_York"
