from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syllabot.agent.questions.parsing import drafted_sentences, split_review
from syllabot.agent.questions.plan import QuestionAnalysis, plan_from
from syllabot.domain.questions import Question
from syllabot.text.periods import Period
from tests.bot.features.questions.material import reading

REPLY = "USE: 1, 3-4\nMISSING: the price; none\nOne is so ⟦1⟧. Two is so ⟦3⟧⟦4⟧.\n\n- Three is so ⟦12, 13⟧."


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("One is so [1]. Two is so. [2][3]", [("One is so.", (1,)), ("Two is so.", (2, 3))]),
        ("Cats purr [1], and dogs bark [2].", [("Cats purr, and dogs bark.", (1, 2))]),
        (
            "Cats purr. Dogs bark [2]. Cows moo.",
            [("Cats purr.", (2,)), ("Dogs bark.", (2,)), ("Cows moo.", ())],
        ),
        ("Write `row[0]`, as row[1] is next [4].", [("Write `row[0]`, as row[1] is next.", (4,))]),
        ("It returns [2]. See row[1].", [("It returns [2].", ()), ("See row[1].", ())]),
        ("Sorting it gives [1, 2, 3].", [("Sorting it gives [1, 2, 3].", ())]),
        ("It lies in [0, 1] ⟦2⟧. Keep [4] 【3】.", [("It lies in [0, 1].", (2,)), ("Keep [4].", (3,))]),
        ("So $P(A. B)$ holds ⟦1⟧.\n$$a. B$$ ⟦2⟧", [("So $P(A. B)$ holds.", (1,)), ("$$a. B$$", (2,))]),
        (
            "Both ⟦1⟧:\n| a. B | c |\n| --- | --- | ⟦2⟧",
            [("Both:", (1,)), ("| a. B | c |\n| --- | --- |", (2,))],
        ),
        (
            "- Do ⟦1⟧:\n  ```c\n  if (a)\n    b;\n  ``` ⟦2⟧",
            [("Do:", (1,)), ("```c\nif (a)\n  b;\n```", (2,))],
        ),
        ("1. 달이 당깁니다[2]. 해도 당깁니다[3].", [("달이 당깁니다.", (2,)), ("해도 당깁니다.", (3,))]),
        ("Loop ⟦1⟧:\n```py\nx = [2]\n```\n⟦5⟧", [("Loop:", (1,)), ("```py\nx = [2]\n```", (5,))]),
    ],
)
def test_sentences_get_their_numbers(body, expected):
    assert [(sentence.text, sentence.numbers) for sentence in drafted_sentences(body)] == expected


PROGRAM = "```python\nrow = [1]\n\nif row:\n    print(row[0])  # One. Two\n```"


def test_an_example_stays_whole_and_loses_the_output_that_its_writer_guessed():
    body = (
        f"It is so ⟦1⟧. ⟦example⟧ Take a list. Print it:\n{PROGRAM}\nOutput:\n```\n2\n```\nThat is its first item.\n\n"
        "Suppose 2x = 4.\n\n$$x = 2$$\n\nSo it ends ⟦2⟧."
    )
    assert [(one.text, one.is_example) for one in drafted_sentences(body)] == [
        ("It is so.", False),
        (f"Take a list. Print it:\n\n{PROGRAM}\n\nThat is its first item.", True),
        ("Suppose 2x = 4.\n\n$$x = 2$$", True),
        ("So it ends.", False),
    ]


@given(st.integers(3, len(PROGRAM)))
def test_wherever_the_stream_stands_code_is_as_it_was_written(length):
    *_, last = drafted_sentences(f"⟦example⟧ Try it.\n{PROGRAM[:length]}")
    assert f"Try it.\n\n{PROGRAM}".startswith(last.text)


@given(st.integers(0, len(REPLY)))
def test_wherever_the_stream_stands_no_marker_or_review_shows(length):
    if parts := split_review(REPLY[:length], finished=False):
        review, body = parts
        assert review == ((1, 3, 4), ("the price",))
        assert not any(set("⟦⟧:") & set(sentence.text) for sentence in drafted_sentences(body))


@given(st.text("⟦⟧[]1-,.`$|\n USE:a*", max_size=40))
def test_any_finished_reply_can_be_read(reply):
    _, body = split_review(reply, finished=True)
    assert all(sentence.text for sentence in drafted_sentences(body))


@pytest.mark.parametrize(
    "reply", ["**USE:** 2\n\n**Missing:** None.\nSo [2].", "use: [2]\nSo [2].", "So [2]."]
)
def test_a_loosely_written_review_is_understood(reply):
    assert split_review(reply, finished=True)[0] == ((2,), ())


@pytest.mark.parametrize(
    ("fields", "web"),
    [
        ({"route": "direct", "web": ["moon"], "reply": ["It is the Moon."]}, ("moon",)),
        ({"route": "direct"}, ("Why tides?",)),
        ({"web": ["a", " A ", "", "b", "c", "d"], "cover": list("abcd")}, ("a", "b", "c")),
    ],
)
def test_a_contradictory_plan_is_mended_towards_search(fields, web):
    plan = plan_from(
        QuestionAnalysis(**reading(**fields)),
        Question(text="Why tides?", today=date(2027, 1, 4)),
        finished=True,
    )
    assert (plan.searches, plan.web, plan.library) == (True, web, ("Why tides?",)) and len(plan.cover) <= 3


@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)))
def test_periods_are_in_order_and_each_last_one_ends_where_this_one_starts(today):
    assert all(span.first <= span.last <= today for period in Period if (span := period.dates(today)))
    for unit in ("week", "month", "year"):
        assert (
            Period(f"this_{unit}").dates(today).first - Period(f"last_{unit}").dates(today).last
        ).days == 1


@pytest.mark.parametrize("pointer", [", as evidenced by", " as stated in evidence", ", according to"])
def test_words_that_point_at_a_marker_go_with_it(pointer):
    [sentence] = drafted_sentences(f"Tides follow the Moon{pointer} [3].")
    assert (sentence.text, sentence.numbers) == ("Tides follow the Moon.", (3,))


@pytest.mark.parametrize("written", ["It rises. ⟦1⟧, ⟦2⟧.", "It rises ⟦1⟧, ⟦2⟧.", "It rises. ⟦1⟧ and ⟦2⟧."])
def test_a_list_of_markers_leaves_no_punctuation_behind(written):
    assert [(one.text, one.numbers) for one in drafted_sentences(written)] == [("It rises.", (1, 2))]
