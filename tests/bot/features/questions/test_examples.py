"""Answers that calculate, run code, quote code or give an analogy."""

import pytest

from syllabot.bot.replies import Style
from tests.bot.features.questions.material import (
    PLANNING,
    SPRING,
    TIDES,
    TUTORING,
    WRITING,
    reading,
    statuses,
)

RUST = 'let s1 = String::from("hello"); // One. Two\nprintln!("{s1}, world!");'
REVIEW = "USE: 1\nMISSING: none\n"
FACT = "Spring tides happen when the Sun and the Moon pull in one line"


@pytest.fixture
async def ada(school, give):
    person = school.person()
    await give(person, f"{TIDES}\n\n```rust\n{RUST}\n```")
    return person


def code_of(message):
    return [span.text for span in message.reply.spans if span.style is Style.CODE_BLOCK]


def repairs(*texts):
    return {"repairs": [{"n": n, "cites": [1], "text": text} for n, text in enumerate(texts, 1)]}


async def test_a_sum_and_an_analogy_are_kept_with_their_receipts(ada, providers, tutor):
    providers.script(
        f"{REVIEW}{FACT} ⟦1⟧.\n\n⟦example⟧ Think of it as two people on one rope.\n\n"
        "⟦example⟧ Suppose one lifts 54 cm and the other 25 cm. Together that is $54 + 25 = 79$ cm.",
        when=WRITING,
    )
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith(f"{FACT}. [1]\n\nThink of it as two people on one rope.\n\nSuppose")
    assert "79 cm.\n✓ I checked each calculation." in answer.text
    assert await statuses(tutor) == ["ok"]
    assert len(providers.calls_for("Verdicts")) == 1


async def test_a_program_shows_its_real_output_and_a_list_is_no_citation(ada, providers):
    code = "tides = [3, 1, 2]\nif tides:\n    print(sorted(tides))"
    providers.script(
        f"{REVIEW}{FACT} ⟦1⟧.\n\n⟦example⟧ Sort them:\n```python\n{code}\n```\n```\n[3, 2, 1]\n```\n"
        "Sorting it gives [1, 2, 3].",
        when=WRITING,
    )
    [answer] = await ada.send(SPRING)
    assert code_of(answer) == [code, "[1, 2, 3]"]
    assert "✓ I ran this code.\n\nSorting it gives [1, 2, 3]." in answer.text
    assert not any("⟦" in page.text for page in ada.chat.drafts)

    await ada.send("hello")
    assert f"```python\n{code}\n```\n\n```output\n[1, 2, 3]\n```" in providers.calls_for(PLANNING)[-1].user


@pytest.mark.parametrize(
    ("code", "receipt"),
    [(RUST, "From the source. I did not run it. [2]"), ("let n = 1;", "An illustration. I did not run it.")],
)
async def test_code_that_cannot_be_run_says_so(ada, providers, code, receipt):
    providers.script(f"{REVIEW}{FACT} ⟦1⟧.\n\n⟦example⟧\n```rust\n{code}\n```", when=WRITING)
    [answer] = await ada.send(SPRING)
    assert code_of(answer) == [code]
    assert receipt in answer.text


async def test_a_broken_program_is_repaired_whole_and_run_again(ada, providers, tutor):
    example = "Count them:\n\n```python\nfor n in range(2):\n    print({})\n```"
    providers.script(f"{REVIEW}{FACT} ⟦1⟧.\n\n⟦example⟧ {example.format('m')}", when=WRITING)
    providers.script(repairs(example.format("n")), when="SentenceRepairs")
    [answer] = await ada.send(SPRING)
    assert "NameError" in providers.calls_for("SentenceRepairs")[0].user
    assert code_of(answer) == ["for n in range(2):\n    print(n)", "0\n1"]
    assert await statuses(tutor) == ["ok"]


@pytest.mark.parametrize("example", ["Suppose 54 + 25 = 89.", "For example, Brest measured this in 1711."])
async def test_a_wrong_sum_or_a_fact_dressed_as_an_example_is_left_out(ada, providers, example):
    providers.script(f"{REVIEW}{FACT} ⟦1⟧.\n\n⟦example⟧ {example}", when=WRITING)
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith(f"{FACT}. [1]\n\nI left out 1 sentence")


async def test_a_sentence_goes_with_the_one_that_it_points_back_to(ada, providers):
    leaning = "That happens when the Sun and the Moon pull in one line"
    providers.script(f"{REVIEW}Brest flooded 26 times in 1711 ⟦1⟧. {leaning} ⟦1⟧. {FACT} ⟦1⟧.", when=WRITING)
    providers.script({"repairs": []}, when="SentenceRepairs")
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith(f"{FACT}. [1]\n\nI left out 2 sentences")


@pytest.mark.parametrize(
    "repair", [f"{FACT}.", "When the Sun and the Moon pull in one line, spring tides happen."]
)
async def test_a_repair_says_nothing_twice_and_the_answer_says_that_it_is_partial(
    ada, providers, tutor, repair
):
    providers.script(
        f"{REVIEW}They come 26 times in a year, always at the same hour ⟦1⟧. {FACT} ⟦1⟧.", when=WRITING
    )
    providers.script(repairs(repair), when="SentenceRepairs")
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith(f"{FACT}. [1]\n\nI left out 1 sentence")
    assert await statuses(tutor) == ["partial"]


async def test_a_repair_does_not_repeat_itself(ada, providers):
    providers.script(f"{REVIEW}Whales invented spring tides ⟦1⟧.", when=WRITING)
    providers.script(
        repairs(f"{FACT}. When the Sun and the Moon pull in one line, spring tides happen."),
        when="SentenceRepairs",
    )
    assert (await ada.send(SPRING))[0].text.startswith(f"{FACT}. [1]\n")


async def test_a_learners_sum_is_marked_with_no_search_and_no_further_call(ada, providers, web, tutor):
    await ada.send(SPRING)
    before = len(providers.calls)
    providers.script(reading(route="work", question="Is 0.15 the product of 0.3 and 0.5?"), when=PLANNING)
    providers.script("Yes, that is right: 0.3 × 0.5 = 0.15.", when=TUTORING)
    [answer] = await ada.send("I got 0.15. Is that right?")
    assert answer.text == "Yes, that is right: 0.3 × 0.5 = 0.15.\n✓ I checked each calculation."
    beside_the_writer = ("Requests", "QuestionAnalysis")
    writing, checking = (call for call in providers.calls[before:] if call.shape not in beside_the_writer)
    assert all(FACT in call.user and "I got 0.15" in call.user for call in (writing, checking))
    assert not web.requests


async def test_a_diagnosis_of_pasted_code_is_kept_with_its_real_error(ada, providers):
    code = "age = '7'\nprint(age + 1)"
    providers.script(reading(route="work"), when=PLANNING)
    providers.script(
        f"`age` is text, so your code fails:\n```python\n{code}\n```\nConvert it:\n```python\nprint(int('7') + 1)\n```",
        when=TUTORING,
    )
    [answer] = await ada.send(f"Why does this fail?\n{code}")
    line, error, *_, output = code_of(answer)
    assert (line, output) == ("print(age + 1)", "8")
    assert error.endswith('TypeError: can only concatenate str (not "int") to str')


async def test_work_that_turns_out_to_need_facts_is_searched_for(ada, providers):
    providers.script(reading(route="work"), when=PLANNING)
    providers.script("They were invented by whales.", when=TUTORING)
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith(FACT) and "I took back my draft" in answer.text


async def test_a_calculation_is_given_even_if_the_search_found_nothing_of_use(ada, providers):
    providers.always("USE: none\nMISSING: none\n⟦example⟧ 15% of 80 = 12.", when=WRITING)
    assert (await ada.send("volcano sums"))[0].text.startswith("15% of 80 = 12.")
