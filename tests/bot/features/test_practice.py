"""Reviews that climb and rotate, and practice on request."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import delete, select

from syllabot.bot.phrases.practice import read_practice
from syllabot.domain.errors import OverBudget
from syllabot.domain.exercises import ExerciseKind
from syllabot.storage.learners import locked
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.reviews import Review
from syllabot.tutor.exercises.attempts import rebuild
from syllabot.tutor.exercises.withdrawal import withdraw
from syllabot.tutor.practice import problems, stock
from syllabot.tutor.reviews import struggled_with
from tests.databases import on_both


@pytest.fixture
def writer(writer):
    writer.on_cards = True
    return writer


async def answer_all(person, right=lambda question: True):
    """Returns the questions as they were put."""
    page, asked = person.open_page, []
    while page.quiz_id and not page.action("finish"):
        asked.append(await person.question(page))
        await person.choose(page, right=right(asked[-1]))
    if finish := page.action("finish"):
        await person.tap(finish, page)
    return asked


async def review_after(school, person, days, right=True):
    school.clock.now += timedelta(days=days)
    await person.send("/review")
    return await answer_all(person, lambda _: right)


@on_both
async def test_a_card_has_one_review_which_climbs_rotates_and_can_be_rebuilt(school, writer):
    writer.kinds = (ExerciseKind.GAP, ExerciseKind.TEXT)
    ada = await school.student(types=True)
    await ada.send("/pause")
    await answer_all(ada)
    assert "+50 XP" in ada.quiz.text
    history = []
    for days, right in ((2, True), (11, False), (9, False), (9, True), (30, True)):
        reviews = await review_after(school, ada, days, right)
        (on_first_card,) = (question for question in reviews if question.exercise.card == 0)
        history.append((len(reviews), on_first_card.exercise.kind, on_first_card.typed))
    assert history == [
        (3, "gap", True),
        (3, "text", True),
        (3, "gap", True),
        (3, "text", False),
        (3, "gap", True),
    ]
    async with school.tutor.db.write() as session:
        learner = await locked(session, 1)
        stored = learner.xp, {row.exercise_id: row.memory for row in await session.scalars(select(Review))}
        await session.execute(delete(Review))
        await rebuild(session, learner, stored[1])
        rebuilt = learner.xp, {row.exercise_id: row.memory for row in await session.scalars(select(Review))}
    assert rebuilt == stored


async def test_a_skill_outlives_the_withdrawal_of_its_first_exercise(school, writer):
    ada = await school.student()
    await answer_all(ada)
    async with school.tutor.db.write() as session:
        for exercise_id in (1, 3):
            await withdraw(session, exercise_id)
    for days in (2, 11):
        assert [q.exercise_id for q in await review_after(school, ada, days) if q.exercise.card < 2] == [2]


async def test_a_skill_that_was_hard_in_conversation_comes_tomorrow_and_then_as_usual(school, writer):
    ada = await school.student()
    await answer_all(ada)
    async with school.tutor.db.write() as session:
        await struggled_with(session, await locked(session, 1), 2, school.clock())
    assert [q.exercise.card for q in await review_after(school, ada, 1)] == [0]
    assert [q.exercise.card for q in await review_after(school, ada, 1)] == [1, 2]


async def test_practice_is_weakest_first_then_written_anew_and_past_the_cap_repeats(
    school, writer, monkeypatch
):
    written = []

    async def write(_tutor, _run, _lesson_id, card, _count, asked, **_):
        if len(written) == 3:
            raise OverBudget("spent")
        written.append(card)
        return [asked[0].model_copy(update={"question": f"Something new on card {card}?"})]

    monkeypatch.setattr(stock, "MOST_A_DAY", 0)
    ada = await school.student()
    await answer_all(ada, lambda question: question.exercise.card != 2)
    monkeypatch.setattr(stock, "write_more_exercises", write)
    school.clock.now += timedelta(days=1)
    await ada.send("/practise")
    assert [q.exercise.card for q in await answer_all(ada)] == [2, 0, 1, 2, 0] and not written
    await ada.press("More practice")
    assert all("Something new" in q.exercise.question for q in await answer_all(ada)) and len(written) == 3
    await ada.press("More practice")
    assert "cap" in ada.last.text and "these are repeats" in ada.last.text and len(await answer_all(ada)) == 5


@pytest.mark.parametrize("looked_at", [1, 2])
async def test_practice_turns_to_met_skills_only_when_too_few_are_unmet(school, monkeypatch, looked_at):
    monkeypatch.setattr(problems, "_SKILLS_LOOKED_AT", looked_at)
    ada = await school.student()
    await answer_all(ada, lambda question: question.exercise.card != 2)
    school.clock.now += timedelta(days=1)
    await ada.send("/practise")
    cards = [question.exercise.card for question in await answer_all(ada)]
    assert cards[0] == 2 and len(set(cards)) == looked_at


async def test_practice_takes_a_chapter_a_concept_or_a_number_and_says_what_it_cannot_find(school, writer):
    assert "nothing to ask" in (await school.person().send("/practise"))[0].text
    ada = await school.student("chess")
    assert (await ada.send("/practice"))[0].quiz_id == ada.quiz.quiz_id
    first = await answer_all(ada)
    await ada.press("Next lesson")
    second = await answer_all(ada)
    school.clock.now += timedelta(days=1)
    for wish, lesson, count in (("chapter 2", second, 5), ("3 problems on Part 1", first, 3)):
        await ada.send(f"/practise {wish}")
        asked = {question.exercise_id for question in await answer_all(ada)}
        assert len(asked) == count and asked <= {question.exercise_id for question in lesson}
    assert "can't find that" in (await ada.send("/practise knitting"))[0].text
    assert "nothing to ask" in (await ada.send("/practise chapter 9"))[0].text


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("", (None, None, "")),
        ("10", (10, None, "")),
        ("10 more questions on ch. 3", (10, 3, "")),
        ("Python 3", (None, None, "python 3")),
        ("3장 10문제", (10, 3, "")),
        ("반복문 5개", (5, None, "반복문")),
    ],
)
def test_what_follows_practise(text, wish):
    assert read_practice(text) == wish


async def test_a_calculation_comes_back_with_new_numbers_at_no_cost(school, writer, providers):
    ada = await school.student(types=True)
    await ada.send("/pause")
    code = "price = 4\nprint(price * 3 + 5)"
    program = {
        "kind": ExerciseKind.OUTPUT,
        "question": f"What does this print?\n\n```python\n{code}\n```",
        "code": code,
        "options": ("`17`", "`32`", "`12`", "`9`"),
        "reasons": ("", "", "", ""),
    }
    async with school.tutor.db.write() as session:
        row = await session.get(ExerciseRow, 3)
        row.body = row.body.model_copy(update=program)
    asked = await answer_all(ada)
    for days in (2, 11, 46):
        asked += await review_after(school, ada, days)
    keys = {q.exercise.code: q.exercise.model_answer.strip("`") for q in asked if q.exercise.card == 1}
    assert len(keys) == 4 and not providers.calls
    for code, key in keys.items():
        price, times, more = map(int, re.findall(r"\d+", code))
        assert int(key) == price * times + more


async def test_new_numbers_stay_as_easy_as_the_first_however_often_they_come(school, writer):
    ada = await school.student(types=True)
    await ada.send("/pause")
    calculation = {
        "kind": ExerciseKind.NUMBER,
        "question": "Pens cost 7 cents each. What do 11 cost?",
        "working": "7 × 11 = 77",
        "free": ("7", "11"),
        "options": ("77", "18", "4", "154"),
        "answer": 0,
        "reasons": ("", "", "", ""),
    }
    async with school.tutor.db.write() as session:
        row = await session.get(ExerciseRow, 3)
        row.body = row.body.model_copy(update=calculation)
    asked = await answer_all(ada)
    for _ in range(10):
        school.clock.now += timedelta(days=1)
        await ada.send("/practise")
        asked += await answer_all(ada)
    numbers = {
        tuple(map(int, re.findall(r"\d+", q.exercise.question))) for q in asked if q.exercise.card == 1
    }
    assert len(numbers) > 6 and all(4 <= price <= 14 and 6 <= pens <= 22 for price, pens in numbers)
