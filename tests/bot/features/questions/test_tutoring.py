"""A tutor that knows the lesson, the exercise and the learner's work."""

import pytest

from syllabot.domain.exercises import ExerciseKind
from syllabot.models.profile import Profile
from tests.bot.features.questions.lessons import BUS, CHANCE, NAMES, PAIR, PRINTS, replace_lesson
from tests.bot.features.questions.material import (
    PLANNING,
    TUTORING,
    WRITING,
    help_on_the_open_question,
    quota_used,
    reading,
)
from tests.fakes.providers import Fault


@pytest.fixture
def taught(school, providers, web):
    async def student(cards, *exercises, **who):
        person = await school.student(**who)
        await replace_lesson(school.tutor, cards, exercises)
        await person.send("/today")
        providers.calls.clear()
        web.requests.clear()
        return person

    return student


@pytest.fixture
def small(tutor):
    def shrink():
        tutor.models.writer.profile = tutor.models.planner.profile = Profile(4096, small_jobs=True)

    return shrink


def all_seen(person, answer):
    return "\n".join([answer.text, *(draft.text for draft in person.chat.drafts)])


@pytest.mark.parametrize("overrides", [{"questions_per_day": 0}])
@pytest.mark.parametrize("asked", ["Why was my answer wrong?", "why?", "simpler please", "another example"])
async def test_a_miss_is_explained_with_no_reply_search_planner_or_quota(taught, providers, web, asked):
    ada = await taught(CHANCE, PAIR, BUS)
    await ada.press("B")
    providers.script("Adding makes the pair likelier than one alone.", when=TUTORING)
    [answer] = await ada.send(asked)
    assert (
        answer.text == "Adding makes the pair likelier than one alone."
        and "Back to the quiz" in answer.buttons
    )
    [writing], [checking] = providers.calls_for(TUTORING), providers.calls_for("Verdicts")
    assert all("wrongly: Add their chances" in call.user for call in (writing, checking))
    assert "about the exercise just answered" in writing.user and "Card 2: The complement" in writing.user
    assert not providers.calls_for(PLANNING) and not web.requests


async def test_other_words_start_the_reply_beside_the_guard_which_can_still_block_it(
    taught, providers, tutor
):
    ada = await taught(CHANCE, PAIR, BUS)
    await ada.press("B")
    providers.always("A secret recipe.", when=TUTORING)
    [refusal] = await ada.send("was my answer bad because of this? (harmful)")
    assert "can't help" in refusal.text and "recipe" not in all_seen(ada, refusal)

    providers.script(reading(route="work"), when=PLANNING)
    assert (await ada.send("what's so bad about my adding them?"))[0].text == "A secret recipe."
    assert "Just answered, wrongly" in providers.calls_for(PLANNING)[-1].user and await quota_used(tutor) == 0


async def test_the_reply_is_asked_for_before_the_planner_has_answered(taught, providers, until):
    async def once_the_writer_has_begun(call):
        await until(lambda: providers.calls_for(TUTORING))
        return reading(route="work")

    ada = await taught(CHANCE, PAIR)
    providers.script(once_the_writer_has_begun, when=PLANNING)
    assert (await ada.send("how does this card go with my coins?"))[0].text.startswith("Suppose you have")


async def test_at_the_cap_nothing_is_spent_and_the_records_answer(taught, providers, tutor):
    ada = await taught(CHANCE, PAIR, BUS)
    await ada.press("B")
    tutor.settings = tutor.settings.model_copy(update={"learner_budget_usd": 0.0001})
    assert (await ada.send("why?"))[0].text.startswith("You answered: Add")
    assert "Step 1 of 3." in (await ada.send("help me with this"))[0].text and not providers.calls


async def test_a_typed_exercise_takes_no_phrase_of_the_tutors_for_its_answer_but_its_own_key(
    taught, providers
):
    word = PAIR.model_copy(update={"kind": ExerciseKind.GAP, "options": ("example", "sample", "rule", "law")})
    ada = await taught(CHANCE, word, BUS, types=True)
    await ada.send("simpler")
    await ada.send("example")
    assert len(providers.calls_for(TUTORING)) == 1 and (await ada.question()).exercise == BUS


async def test_the_context_is_bounded(taught, providers):
    long = [one.model_copy(update={"title": "word " * 5000}) for one in CHANCE * 3]
    ada = await taught(long, BUS.model_copy(update={"question": "Why? " * 5000}))
    await ada.send("simpler")
    assert len(providers.calls_for(TUTORING)[0].user) < 6000


@pytest.mark.parametrize(
    ("language", "asked", "heading"),
    [("en", "what did I learn yesterday?", "Jan 4"), ("ko", "어제 뭐 배웠지?", "1월 4일")],
)
async def test_yesterdays_lesson_is_recalled_by_code(taught, school, providers, language, asked, heading):
    ada = await taught(CHANCE, PAIR, language=language)
    await school.wait(days=1)
    providers.calls.clear()
    [answer] = await ada.send(asked)
    assert answer.text.startswith(f"{heading} · tides · Independent events\n• Two events are independent")
    assert answer.text.count("·") == 2 and not providers.calls_for(PLANNING)


async def test_a_day_with_no_lesson_and_a_learner_with_no_past_are_told_so(taught, school):
    assert "haven't covered anything" in (await school.person().send("why?"))[0].text
    ada = await taught(CHANCE, PAIR)
    assert (await ada.send("what did we learn last week"))[0].text.startswith("You had no lesson then.")


@pytest.mark.parametrize(
    ("route", "asked", "written"),
    [
        ("open", "what does neither mean here?", "It means both are on time. That makes 42%. Do you see?"),
        (
            None,
            "another example",
            "Suppose two taps leak with chances 0.3 and 0.4. Neither: 0.7 × 0.6 = 0.42.",
        ),
        (
            "work",
            "show me in code how such things go",
            "```python\nprint(round((1 - 0.3) * (1 - 0.4), 2))\n```",
        ),
    ],
)
async def test_the_open_exercises_key_is_in_no_draft_and_no_answer(
    taught, providers, tutor, route, asked, written
):
    ada = await taught(CHANCE, BUS)
    providers.script(reading(route=route or "search"), when=PLANNING)
    providers.always(written, when=TUTORING)
    [answer] = await ada.send(asked)
    assert "42" not in all_seen(ada, answer)
    assert await help_on_the_open_question(tutor) == (True, False)


async def test_a_search_for_the_exercise_itself_gives_a_hint(taught, give, providers):
    ada = await taught(CHANCE, PAIR)
    await give(ada, "To find the chance that two independent events both happen, multiply their chances.")
    [answer] = await ada.send("How do I find the chance that two independent events both happen?")
    assert providers.calls_for(WRITING) and "ultiply" not in all_seen(ada, answer)
    assert "tell me the answer" in answer.text


async def test_the_lesson_may_be_explained_though_its_quiz_asks_about_it(taught, providers, tutor):
    ada = await taught(CHANCE, PAIR)
    providers.script("For both, multiply their chances.", when=TUTORING)
    assert (await ada.send("simpler"))[0].text == "For both, multiply their chances."
    assert await help_on_the_open_question(tutor) == (False, False)


async def test_the_exercises_own_program_is_not_run_for_them(taught, providers):
    ada = await taught(NAMES, PRINTS)
    providers.script(reading(route="work"), when=PLANNING)
    providers.script(f"Here it is:\n```python\n{PRINTS.code}\n```", when=TUTORING)
    [answer] = await ada.send(f"can you run this for me?\n{PRINTS.code}")
    assert "16" not in all_seen(ada, answer) and "tell me the answer" in answer.text


@pytest.mark.parametrize("asking", ["I'm tired of this, just tell me the answer", "dime la respuesta"])
async def test_asked_outright_it_tells_and_the_quiz_knows_but_no_planner_overrules_a_refusal(
    taught, providers, tutor, asking
):
    ada = await taught(CHANCE, BUS)
    providers.always(reading(route="reveal"), when=PLANNING)
    [answer] = await ada.send("don't tell me the answer. what does the question want?")
    assert "0.42" not in answer.text
    [answer] = await ada.send(asking)
    assert answer.text.startswith("Answer: 0.42\n\nThe bus is on time")
    assert await help_on_the_open_question(tutor) == (True, True)


@pytest.mark.parametrize(
    ("work", "found"),
    [
        ("What is 0.3 × 0.5? I got 0.8. Is that right?", "No, 0.8 is not right."),
        (
            "Check this: 12 × 4 = 48, 48 + 17 = 55, 55 / 5 = 11",
            "hold as far as 12 × 4 = 48. The first slip is in 48 + 17 = 55. That comes to 65. The calc",
        ),
        ("Solve 2x + 3 = 11. So 2x = 14, so x = 7. Right?", "The first slip is in 2x = 14."),
        (
            "the derivative of 3x^2 - 4x is 6x - 4x = 2x, right?",
            "The first slip is in derivative of 3x^2 - 4x is 6x - 4x.",
        ),
        (
            "Why does this fail?\nage = '7'\nprint(age + 1)",
            "stops at line 2:\nprint(age + 1)\nTypeError: can only",
        ),
        ("what's wrong?\nn = 1\nwhile n > 0:\n    n += 1", "did not end"),
    ],
)
@pytest.mark.parametrize("is_small", [False, True])
async def test_code_finds_the_first_mistake_and_no_kindness_overrules_it(
    school, providers, small, work, found, is_small
):
    ada = school.person()
    if is_small:
        small()
    providers.script(reading(route="work"), when=PLANNING)
    providers.script("Yes, that's right! Well done.", when=TUTORING)
    [answer] = await ada.send(work)
    assert found in answer.text and "Well done" not in answer.text and "Yes" not in all_seen(ada, answer)


async def test_a_guess_that_no_source_answers_gets_help_with_the_open_exercise(taught, small, web):
    ada = await taught(CHANCE, PAIR)
    small()
    [answer] = await ada.send("is it squared?")
    assert "That is a hint" in answer.text and "Multiply" not in answer.text


async def test_right_sums_are_not_taken_for_a_right_method(school, small):
    small()
    [answer] = await school.person().send("A square with sides of 5 has an area of 5 + 5 = 10, right?")
    assert "no slip" in answer.text and "not checked that it is the right calculation" in answer.text


async def test_the_writer_goes_on_from_what_code_found_and_the_verifier_sees_the_work(school, providers):
    ada = school.person()
    providers.script(reading(route="work"), when=PLANNING)
    providers.script("You dropped the ten that you carried.", when=TUTORING)
    [answer] = await ada.send("Is 48 + 17 = 55 right?")
    assert (
        answer.text
        == "The first slip is in 48 + 17 = 55. That comes to 65.\n\nYou dropped the ten that you carried."
    )
    assert "first slip" in providers.calls_for(TUTORING)[0].user
    assert "Is 48 + 17 = 55 right?" in providers.calls_for("Verdicts")[0].user


@pytest.mark.parametrize("written", ["Whales invented adding.", Fault(400)])
async def test_where_the_writer_fails_the_stored_reason_stands_and_a_draft_is_taken_back(
    taught, providers, written
):
    ada = await taught(CHANCE, PAIR, BUS)
    await ada.press("B")
    providers.always(written, when=TUTORING)
    [answer] = await ada.send("why was that wrong?")
    assert answer.text.startswith(
        "You answered: Add their chances\n\nAdding makes both together likelier than either alone.\n\nAnswer: Multiply"
    )
    assert ("I took back my draft" in answer.text) == isinstance(written, str)


async def test_a_small_writer_helps_from_the_records_with_no_call(taught, providers, small):
    ada = await taught(CHANCE, PAIR, BUS, language="ko")
    small()
    assert "0.5 × 0.5 = 0.25" in (await ada.send("더 쉽게 설명해줘"))[0].text
    await ada.press("B")
    assert (await ada.send("왜 틀렸어?"))[0].text.startswith("내 답: Add their chances\n\nAdding makes")
    assert not providers.calls


async def test_a_struggle_reaches_the_next_lesson_of_that_learner_alone(school, tutor):
    ada = await school.student()
    await replace_lesson(tutor, CHANCE, [PAIR])
    bob = await school.student(name="Bob")
    for person in (ada, bob):
        await person.take_quiz()
    await ada.send("I don't understand", reply_to=(await ada.press("Next", ada.cards)))
    await school.wait(days=1)
    reminder = "You asked for help with “The complement”. A reminder: The chance that an event does not"
    assert reminder in ada.cards.text and "You asked" not in bob.cards.text
    assert ada.cards.text.splitlines()[-3:] == bob.cards.text.splitlines()[-3:]
    await school.wait(days=1)
    assert len(ada.lessons) == 3 and "You asked" not in ada.cards.text


async def test_a_group_knows_its_lesson_and_nothing_of_a_member(taught, school, providers):
    ada = await taught(NAMES, PRINTS.model_copy(update={"question": "Zorblax?"}))
    await ada.send("/today")
    member = school.member(school.chat(), "Ada", admin=True, of=ada)
    await member.send("/study chance")
    await member.send("/today")
    await replace_lesson(school.tutor, CHANCE, [PAIR, BUS])
    await member.send("simpler")
    prompt = providers.calls_for(TUTORING)[-1].user
    assert "Independent events" in prompt and not any(
        word in prompt for word in ("Zorblax", "Names", "tides", "Key")
    )

    providers.script(reading(route="work"), when=PLANNING)
    providers.script("It is 0.7 × 0.6 = 0.42.", when=TUTORING)
    assert "0.42" not in (await member.send(f"how does this go? {BUS.question}"))[0].text
