"""A tick is earned, checked and can be lost; a test skips what is known; nobody is stuck."""

import re

import pytest

from syllabot.domain.errors import OverBudget
from syllabot.domain.streaks import MILESTONES
from syllabot.tutor.practice import placement
from tests.bot.features.courses.test_books import reader_of
from tests.databases import on_both


async def marks(person):
    """Each chapter's mark in the roadmap."""
    return "".join(re.findall(r"^(.) \d+\. ", (await person.send("/roadmap"))[0].text, re.MULTILINE))


async def answer(person, *results):
    page = person.open_page
    for right in results:
        await person.choose(page, right=bool(right))
    if finish := page.action("finish"):
        await person.tap(finish, page)
    return page


@pytest.fixture
def writer(writer):
    writer.chapters, writer.on_cards = 3, True
    return writer


async def test_a_pass_moves_the_course_on_and_the_tick_waits_for_what_was_missed(school, writer):
    ada = await school.student()
    assert "gets its tick once" in (await answer(ada, 1, 1, 0, 1, 1)).text
    assert await marks(ada) == "◐▶○"
    await school.wait(days=1)
    page = await ada.take_quiz()
    assert "6 of 6" in page.text and "Done: “Part 2 of tides”, “Part 1 of tides”" in page.text
    assert await marks(ada) == "✓✓▶"


@on_both
async def test_the_later_check_confirms_a_chapter_or_opens_it_until_it_is_known_again(school, writer):
    ada, bo = await school.student(), await school.student(name="Bo")
    for person in (ada, bo):
        await person.take_quiz()
        await person.send("/pause")
    await school.wait(days=2)
    for person in (ada, bo):
        await person.send("/review")
    assert "You still know “Part 1 of tides”" in (await ada.take_quiz()).text
    assert "open again" in (await bo.take_quiz(right=1)).text
    assert (await marks(ada), await marks(bo)) == ("★▶○", "◐▶○")
    await school.wait(days=1)
    await bo.send("/review")
    await bo.take_quiz()
    assert await marks(bo) == "✓▶○"


async def test_answers_that_needed_hints_pass_no_lesson(school, writer):
    ada = await school.student()
    while ada.quiz.quiz_id:
        await ada.tap(ada.quiz.action("hint"), ada.quiz)
        await ada.choose()
    assert "needs another look" in ada.quiz.text and await marks(ada) == "▶○○"


async def fail_lessons(school, person, count):
    for _ in range(count):
        page = await person.take_quiz(right=0)
        await school.wait(days=1)
    return page


async def test_three_failed_lessons_bring_a_small_step_and_after_two_more_the_course_goes_on(school, writer):
    ada = await school.student()
    assert "Move on for now" not in (await fail_lessons(school, ada, 2)).buttons
    assert "Move on for now" in (await fail_lessons(school, ada, 1)).buttons
    spec = writer.specs[-1]
    assert (spec.chapter.title, spec.articles, spec.level) == (
        "Part 1 of tides",
        1,
        1,
    ) and "D" not in ada.quiz.buttons
    await fail_lessons(school, ada, 2)
    assert "chapter 2 of" in ada.cards.text and writer.specs[-1].articles == 3
    assert await marks(ada) == "◐▶○"


async def test_moving_on_gives_no_tick_and_a_second_tap_skips_nothing(school, writer):
    ada = await school.student()
    offer = await fail_lessons(school, ada, 3)
    for _ in range(2):
        await ada.press("Move on for now", offer)
    assert await marks(ada) == "◐▶○"


async def test_lessons_that_were_never_answered_tick_nothing_and_practice_finishes_the_course(school, writer):
    writer.chapters = 1
    ada = await school.student()
    await school.wait(days=3)
    recap = next(message for message in ada.messages if message.notice == "course_finished")
    assert "You have finished" not in recap.text and "1 chapter is still open" in recap.text
    await ada.send("/practise 9")
    await ada.take_quiz()
    assert await marks(ada) == "✓"


@pytest.mark.parametrize("goes_on", [True, False])
async def test_a_courses_recap_does_not_break_into_the_reviews_of_its_last_quiz(school, writer, goes_on):
    writer.chapters = 2
    ada = await school.student()
    await answer(ada, 1, 1, 0, 1, 1)
    await school.wait(days=1)
    while not (await ada.question()).review:
        await ada.choose()
    assert ada.last.notice != "course_finished"

    await (ada.take_quiz() if goes_on else school.wait(hours=1))

    assert ada.last.notice == "course_finished"


async def test_a_streaks_milestone_is_cheered_once(school, writer):
    writer.chapters = 9
    ada = await school.student()
    for _ in range(min(MILESTONES) - 1):
        await ada.take_quiz()
        await school.wait(days=1)
    assert "days in a row" in (await ada.take_quiz()).text

    await ada.send("/practise")

    assert "days in a row" not in (await ada.take_quiz()).text


async def test_a_new_course_skips_only_the_chapters_that_its_test_showed_to_be_known(school, providers):
    ada = await school.student()
    assert ada.lessons
    await ada.press("Skip what I know")
    page = await answer(ada, 1, 1, 1, 1, 0, 1, 1, 1, 1)
    assert re.findall(r"^(.) \d\. .* · (\d/3)$", page.text, re.MULTILINE) == [
        ("✓", "3/3"),
        ("○", "2/3"),
        ("✓", "3/3"),
    ]
    assert (await marks(ada))[:5] == "✓▶✓○○"

    paid, bo = len(providers.calls), await school.student(name="Bo")
    await bo.press("Skip what I know")
    assert "the plan stays" in (await bo.take_quiz(right=0)).text and len(providers.calls) == paid
    assert "Nothing to review yet" in (await bo.send("/review"))[0].text

    await school.wait(days=2)
    await ada.take_quiz(right=0)
    assert "chapter 2 of" in ada.cards.text and len(ada.cards.buttons) > 1


async def test_i_know_this_tests_the_whole_of_a_books_chapter_and_the_roadmap_shows_the_pace(school):
    ada = await reader_of(school, {"Pull": 4, "Bulges": 10, "Basins": 4})
    before = (await ada.send("/roadmap"))[0]
    left = int(re.search(r"about (\d+) lessons left", before.text)[1])
    await ada.press("I know this", await ada.press("2", before))
    await ada.press("Take the test")
    page, quotes = ada.open_page, set()
    while page.quiz_id:
        quotes.add((await ada.question()).exercise.citation.quote)
        await ada.choose()
    after = (await ada.send("/roadmap"))[0].text
    assert len(quotes) == 5 and await marks(ada) == "▶✓○"
    assert int(re.search(r"about (\d+) lessons? left", after)[1]) <= left - 2


@pytest.mark.parametrize(
    ("fault", "said"), [(None, "could not write a fair test"), (OverBudget("spent"), "cap")]
)
async def test_a_test_that_cannot_be_written_skips_nothing(school, monkeypatch, fault, said):
    async def in_vain(*_):
        if fault:
            raise fault
        return []

    monkeypatch.setattr(placement, "exercises_on", in_vain)
    ada = await school.student()
    await ada.press("Skip what I know")
    assert said in ada.last.text and "✓" not in await marks(ada)
