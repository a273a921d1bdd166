"""Typed exercises, as a learner meets them who is right, wrong, sloppy or interrupted."""

import asyncio
import io
import json
import zipfile
from datetime import timedelta

import pytest
from sqlalchemy import select

from syllabot.bot.conversation import Conversation
from syllabot.bot.incoming import Upload
from syllabot.domain.reviews import Aid
from syllabot.storage.learners import locked
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.questions import QuestionRow
from syllabot.storage.reviews import Review
from syllabot.storage.sources import UserSourceRow
from syllabot.tutor.exercises.attempts import rebuild
from syllabot.tutor.exercises.quizzes import record_help
from tests.bot.features.exercises.samples import (
    CHOICE,
    CODE,
    DOUBLE,
    GAP,
    NUMBER,
    OUTPUT,
    RIGHT_ANSWERS,
    TEXT,
    asked,
    attempts,
)
from tests.databases import on_both
from tests.fakes.providers import HANG, Fault


async def rows(tutor, what):
    async with tutor.db.read() as session:
        return list(await session.scalars(select(what)))


def calls(providers, shape):
    return sum(call.shape == shape for call in providers.calls)


async def until_called(providers, shape):
    async with asyncio.timeout(30):
        while not calls(providers, shape):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@on_both
async def test_each_kind_is_typed_and_the_next_question_comes_below(school, tutor, providers):
    ada = await asked(school, *(exercise for exercise, _answer in RIGHT_ANSWERS))
    for number, (_exercise, answer) in enumerate(RIGHT_ANSWERS, 1):
        assert f"Question {number} of 7" in ada.last.text
        assert {"Hint", "Show options", "I don't know"} <= ada.last.buttons.keys()
        (page,) = await ada.send(answer)
        assert page.text.startswith("✅")
    assert "You got 7 of 7" in page.text and len(providers.calls) == 1
    assert [(a.typed, a.unaided, a.xp) for a in await attempts(tutor)] == [
        (answer, True, 10) for _exercise, answer in RIGHT_ANSWERS
    ]


async def test_a_miss_brings_hints_then_the_solution_and_is_asked_again(school, tutor):
    ada = await asked(school, NUMBER, GAP)
    (first,) = await ada.send("25")
    assert "Not yet" in first.text and "Hint 1" in first.text and "Hint 2" not in first.text
    (second,) = await ada.send("4")
    assert "Hint 2" in second.text and "0.25" not in first.text + second.text
    (third,) = await ada.send("36")
    assert "The answer: 0.25" in third.text and "each step in turn" in third.text
    (again,) = await ada.send("gravity")
    assert "Once more · 1 of 1" in again.text and "0.25" not in again.text
    (end,) = await ada.send("0,25")
    assert end.text.startswith("✅") and "You got 1 of 2" in end.text
    assert [(a.correct, a.xp, len(a.work.tries)) for a in await attempts(tutor)] == [
        (False, 0, 3),
        (True, 10, 1),
    ]


async def test_a_missed_choice_is_asked_again_out_of_sight_of_its_answer_unless_declined(school, tutor):
    ada = await asked(school, CHOICE)
    before = (await ada.question()).options
    page = await ada.choose(right=False)
    assert "The answer: The Moon" in page.text and not page.quiz_id
    await ada.press("Try it once more")
    assert "The answer" not in page.text and (await ada.question()).options != before
    await ada.choose(right=False)
    assert "You got 0 of 1" in page.text and len(await attempts(tutor)) == 1

    await asked(school, *[CHOICE] * 5, person=ada)
    for _ in range(5):
        page = await ada.choose(right=False)
    assert "Once more · 1 of 3" in page.text
    assert "You got 0 of 5" in (await ada.press("Finish")).text


@on_both
async def test_help_counts_for_less_and_a_replay_agrees(school, tutor):
    ada = await asked(school, GAP, OUTPUT, NUMBER, CHOICE)
    await ada.press("Show options")
    await ada.choose()
    await ada.send("hint")
    await ada.send("2")
    async with tutor.db.write() as session:
        await record_help(session, 1, (await ada.question()).id, gave_away=True)
    await ada.send("0.25")
    assert [(a.aid, a.xp) for a in await attempts(tutor)] == [(Aid.NONE, 10), (Aid.HINTED, 5), (Aid.TOLD, 0)]
    memories = {review.exercise_id: review.memory for review in await rows(tutor, Review)}
    assert memories[1].stability > memories[2].stability > memories[3].stability

    async with tutor.db.write() as session:
        await rebuild(session, await locked(session, 1), list(memories))
    assert {review.exercise_id: review.memory for review in await rows(tutor, Review)} == memories
    assert (await ada.learner()).xp == 15


async def test_hints_are_written_once_for_everybody_and_a_double_tap_gives_one(school, tutor, providers):
    ada = await asked(school, NUMBER)
    action = ada.last.buttons["Hint"]
    await asyncio.gather(ada.tap(action, ada.last), ada.tap(action, ada.last))
    assert "Hint 1" in ada.last.text and "Hint 2" not in ada.last.text
    bo = await asked(school, *await rows(tutor, ExerciseRow))
    while "Hint" in bo.last.buttons:
        await bo.press("Hint")
    assert "Hint 3" in bo.last.text and calls(providers, "Help") == 1


async def test_without_a_model_code_gives_the_hints_and_the_learner_marks_words(school, tutor, providers):
    providers.always(Fault(400))
    ada = await asked(school, NUMBER, TEXT)
    assert "Hint 1" in (await ada.send("4"))[0].text
    await ada.send("0.25")
    (page,) = await ada.send("they are in a line")
    assert TEXT.model_answer in page.text and list(page.buttons) == ["I had it", "I missed it"]
    await ada.press("I had it")
    assert [(a.typed, a.correct, a.aid) for a in await attempts(tutor)] == [
        ("0.25", True, Aid.HINTED),
        ("they are in a line", True, Aid.HINTED),
    ]


async def test_a_partly_right_answer_needs_only_its_missing_part(school, tutor):
    ada = await asked(school, TEXT)
    (page,) = await ada.send("the sun and moon")
    assert "Partly right" in page.text and "Add what is missing" in page.text
    await ada.send("they align")
    assert [(a.typed, a.correct) for a in await attempts(tutor)] == [("the sun and moon. they align", True)]


@pytest.mark.parametrize("objection", ["no thats right", "But that's what I said!", "맞는데요"])
async def test_an_objection_in_words_asks_for_the_second_look(school, tutor, providers, objection):
    ada = await asked(school, GAP)
    await ada.send("attraction")
    providers.script({"verdict": "right", "feedback": ""}, when="Marked")
    await ada.send(objection)
    assert [(a.typed, a.correct) for a in await attempts(tutor)] == [("attraction", True)]


async def test_i_was_right_gets_one_second_look_and_costs_nothing_if_upheld(school, tutor, providers):
    ada = await asked(school, GAP, TEXT)
    (page,) = await ada.send("attraction")
    assert "Hint 1" in page.text
    providers.script({"verdict": "right", "feedback": ""}, when="Marked")
    assert (await ada.press("I was right")).text.startswith("✅")

    for answer in ("snow", "wind", "rain"):
        (page,) = await ada.send(answer)
    assert TEXT.model_answer in page.text and len(await attempts(tutor)) == 1
    await ada.send("the sun and moon align")
    await ada.tap(page.buttons["Continue"].replace("pass", "hadit"), page)
    action, before = page.buttons["I was right"], calls(providers, "Marked")
    for _ in range(2):
        await ada.tap(action, page)
    assert "I looked again" in page.text and calls(providers, "Marked") == before + 1
    await ada.press("Continue", page)
    assert [(a.typed, a.correct, a.xp) for a in await attempts(tutor)] == [
        ("attraction", True, 10),
        ("rain", False, 0),
    ]


@on_both
@pytest.mark.parametrize("following", [NUMBER, CHOICE])
async def test_an_answer_that_is_sent_twice_is_counted_once(school, tutor, following):
    ada = await asked(school, OUTPUT, following)
    await asyncio.gather(ada.send("7"), ada.send("7"))
    await asyncio.gather(ada.send("2"), ada.send("2"))
    await ada.send("2")
    assert [len(attempt.work.tries) for attempt in await attempts(tutor)] == [2]
    assert (await ada.question()).work.tries == ()


async def test_a_tap_that_overtakes_the_marking_ends_the_question_once(school, tutor, providers):
    ada = await asked(school, TEXT, NUMBER)
    page, providers.timed = ada.last, True
    marking = asyncio.create_task(ada.send("the sun and moon align"))
    await until_called(providers, "Marked")
    await ada.press("I don't know", page, wait=False)
    await marking
    assert [attempt.correct for attempt in await attempts(tutor)] == [False]
    assert "Question 2 of 2" in ada.last.text and not (await ada.question()).work.tries


async def test_an_answer_outlives_a_restart_in_its_marking(school, tutor, providers):
    ada = await asked(school, TEXT)
    page = ada.last
    providers.script(HANG, when="Marked")
    marking = asyncio.create_task(ada.send("the sun and moon align"))
    await until_called(providers, "Marked")
    marking.cancel()
    await asyncio.wait([marking])
    school.conversation = Conversation(tutor)
    await ada.tap(f"quiz:{page.quiz_id}", page)
    assert "the sun and moon align" in ada.last.text
    await ada.press("That is my answer")
    assert [attempt.unaided for attempt in await attempts(tutor)] == [True]


@pytest.mark.parametrize(
    ("exercise", "text"),
    [
        (NUMBER, "Why are there 2 tides a day?"),
        (NUMBER, "0.25 or 4"),
        (NUMBER, "/progress"),
        (GAP, "thanks"),
        (GAP, "Next"),
        (GAP, "https://a.example/tides"),
        (TEXT, "pause until Monday"),
        (TEXT, "my cat is here (aside)"),
        (CODE, "what does return do?"),
        (CODE, "def double(n):\n" + "    n = n\n" * 600),
    ],
    ids=range(10),
)
async def test_what_is_no_answer_costs_no_try_and_adds_no_document(school, tutor, exercise, text):
    ada = await asked(school, exercise)
    page = ada.last
    assert await ada.send(text)
    work = (await ada.question(page)).work
    assert (work.tries, work.unmarked, await rows(tutor, UserSourceRow.id)) == ((), "", [])


async def test_hours_later_a_number_is_an_answer_and_other_words_are_asked_about(school, tutor, clock):
    ada = await asked(school, NUMBER, GAP)
    clock.now += timedelta(hours=5)
    assert "Not yet" in (await ada.send("4"))[0].text
    await ada.send("0.25")
    clock.now += timedelta(hours=5)
    (page,) = await ada.send("black holes")
    assert "Is this your answer? black holes" in page.text
    stale = page.buttons["That is my answer"]
    await ada.press("No, ask the tutor")
    await ada.tap(stale, page)
    assert await rows(tutor, QuestionRow.text) == ["black holes"]
    await ada.send("gravity")
    assert (await attempts(tutor))[-1].unaided


async def test_a_mishearing_costs_no_miss(school, tutor):
    ada = await asked(school, NUMBER, OUTPUT)
    (page,) = await ada._act(True, text="25", spoken=True)
    assert "If I misheard" in page.text and "Not yet" not in page.text
    await ada._act(True, text="a quarter", spoken=True)
    await ada._act(True, text="seven", spoken=True)
    assert "Not yet" in (await ada.press("That is my answer")).text
    assert [(a.correct, len(a.work.tries)) for a in await attempts(tutor)] == [(True, 1)]


async def test_a_program_can_be_sent_as_a_file(school, tutor):
    async def read():
        return DOUBLE.encode("utf-8-sig")

    ada = await asked(school, CODE)
    (page,) = await ada.send(upload=Upload("double.py", len(DOUBLE), read))
    assert "passes every test" in page.text


async def test_stale_and_stolen_buttons_change_nothing(school, tutor):
    ada, bo = await asked(school, GAP, NUMBER), await asked(school, NUMBER)
    await ada.send("attraction")
    old = [action for message in ada.messages if message.quiz_id for action in message.buttons.values()]
    await ada.send("gravity")
    before = await ada.question()
    for action in old:
        await ada.tap(action, ada.last)
        await bo.tap(action, bo.last)
    assert await ada.question() == before and len(bo.private_replies) == len(old)


async def test_a_test_gives_one_try_no_hints_and_no_verdict_before_its_end(school, tutor):
    ada = await asked(school, NUMBER, TEXT, GAP, is_test=True)
    await ada.send("hint")
    assert "Hint" not in ada.last.buttons and "no hints" in ada.private_replies[-1]
    (page,) = await ada.send("4")
    assert page.text.startswith("Question 2 of 3")
    await ada.tap(f"passage:{page.quiz_id}:0", page)
    assert "0.25" not in page.text
    assert "please choose" in (await ada.send("arguably they line up"))[0].text
    await ada.choose()
    page = (await ada.send("gravity"))[0]
    assert "You got 2 of 3" in page.text and "0.25" in page.text and not page.quiz_id
    assert [attempt.unaided for attempt in await attempts(tutor)] == [False, True, True]


async def test_a_setting_keeps_options_on(school):
    ada = await asked(school, NUMBER, GAP)
    page = ada.last
    await ada.press("Always show options")
    await ada.tap(f"quiz:{page.quiz_id}", page)
    assert "A" in (await ada.choose()).buttons and "Show options" not in ada.last.buttons
    await ada.press("Let me type answers")
    assert (await ada.send("gravity"))[0].text.startswith("✅")


async def test_a_korean_learner_reads_no_english_of_the_bots(school):
    ada = await asked(school, NUMBER, language="ko")
    for text in ("힌트 주세요", "4", "보기", "모르겠어요"):
        (page,) = await ada.send(text)
        assert not any(label.isascii() for label in page.buttons if len(label) > 1)
    assert "0.25" in page.text and "한 번 더 풀기" in page.buttons


async def test_history_export_and_reports_hold_typed_answers(school, tutor):
    ada = await asked(school, CODE, NUMBER)
    await ada.send("def double(n):\n    return n + 2")
    await ada.send("def double(n):\n    return n + n")
    await ada.send("36")
    page = await ada.press("Show the answer")

    (history,) = await ada.send("/history answers")
    assert all(text in history.text for text in ("You said: 36", "return n + n", "with help"))
    files = {m.reply.file.name: m.reply.file.content for m in await ada.send("/export") if m.reply.file}
    stored = json.dumps(json.loads(files["syllabot-data.json"]))
    assert "return n + 2" in stored and '"typed": "36"' in stored
    deck = zipfile.ZipFile(io.BytesIO(files["syllabot.apkg"])).read("collection.anki2")
    assert b"n * 2" in deck and b"n ** 2" not in deck

    asking, *_outcome = await ada.tap(page.buttons["This question is wrong"], page)
    assert "Another answer is right too" in asking.buttons


@pytest.mark.parametrize("remark", ["Yes, and so their pulls add up.", ""])
async def test_a_right_explanation_gets_the_markers_remark_or_the_reason_and_not_both(
    school, providers, remark
):
    ada = await asked(school, TEXT)
    providers.script({"verdict": "right", "feedback": remark}, when="Marked")
    (page,) = await ada.send("they line up")
    assert TEXT.model_answer in page.text and remark in page.text
    assert (TEXT.explanation in page.text) == (not remark)


async def test_the_working_of_a_calculation_comes_with_its_rule(school):
    worked = NUMBER.model_copy(update={"working": "3 / 12 = 0.25", "solution": "3 / 12 = 0.25"})
    ada = await asked(school, worked)
    page = await ada.press("I don't know")
    assert f"{NUMBER.explanation}\n3 / 12 = 0.25" in page.text
