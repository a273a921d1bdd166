"""Hints that keep the key back, and worked solutions that are checked."""

import pytest

from syllabot.agent.exercises.marking import free_hints, gives_away, wants_written_help, write_help
from syllabot.bot.language import speaking
from syllabot.bot.marks import feedback, hint_text
from syllabot.domain.marking import Cause, Hint, HintKind, Mark
from syllabot.run import Run
from tests.agent.marking.exercises import exercise
from tests.agent.marking.test_words import ICE, Capped

SOLVE = exercise("number", "Solve $2x + 3 = 11$.", "$4$", "7")
PROGRAM = "a = 2\nb = a\na = 7\nprint(b)"
PRINT = exercise("output", f"What does this print?\n\n```python\n{PROGRAM}\n```", "`2`", code=PROGRAM)
FACTOR = exercise("expression", "Factor $x^2+11x+30$.", "$(x+5)(x+6)$")
DOUBLE = exercise(
    "code", "Write double(n).", "def double(n):\n    return n * 2", tests="assert double(2) == 4"
)
GAP = exercise("gap", "Cells get energy from ____.", "mitochondria")
ORDER = exercise("order", "Put these in order.", "3, 1, 4, 2", steps=("a", "b", "c", "d"))


@pytest.mark.parametrize(
    ("asked", "telling", "harmless"),
    [
        (SOLVE, ["So x = 4.", "It is four.", "$8/2 = 4$", "답은 4예요"], ["What is $11 - 3$?", "Step 4: 8/2"]),
        (exercise("number", "2 of 8 are red. The chance?", "1/4"), ["About 25%", "a quarter"], ["How many of the 8?"]),
        (exercise("number", "Solve 3x = 9.", "3"), ["x = 3"], ["Divide both sides by 3."]),
        (PRINT, ["It prints `2`.", "b is still 2"], ["What does line 2 do?", "After `a = 2`, what is `a`?"]),
        (FACTOR, ["Try $(x+6)(x+5)$."], ["In $x^2+11x+30$, which numbers multiply to 30?"]),
        (DOUBLE, ["Use `n*2`."], ["What should `double(n)` return for 3?"]),
        (GAP, ["Think of Mitochondria."], ["Think of a power station."]),
        (ORDER, ["3, then 1, then 4"], ["Does 1 come before 2?"]),
        (ICE, ["It is less dense than the liquid."], ["What decides whether ice sinks in water?"]),
    ],
)  # fmt: skip
def test_the_key_is_noticed_in_any_form(asked, telling, harmless):
    assert [text for text in (*telling, *harmless) if gives_away(asked, text)] == telling


@pytest.mark.parametrize(
    ("asked", "first"),
    [
        (SOLVE, "Estimate first. It lies in this range: 0 … 5"),
        (FACTOR, "It has this shape: (x+□)(x+□)"),
        (DOUBLE, "Work this case by hand, then make your code do the same: double(2) == 4"),
        (GAP, "It begins: m _ _ _ _ _ _ _ _ _ _ _"),
        (ORDER, "The order begins: 3"),
        (ICE, "Think about: liquid"),
        (exercise("choice", "Which floats?", "Ice", "Iron", "Lead"), "It isn't this one: Iron"),
        (
            PRINT,
            "Take it one step at a time. Write down what you are given, and what follows from each part.",
        ),
    ],
)
async def test_past_the_cap_there_is_still_a_hint(tutor, asked, first):
    asked = await write_help(Run(Capped()), tutor.models, asked, "en")
    assert "".join(span.text for span in hint_text(free_hints(asked)[0])) == first


def test_a_hint_from_the_source_is_a_whole_statement():
    rule = "In a print, a space goes after each value but the last."
    quote = f'{rule} This Python program will print each value:\n\n```python\nprint("each", "value")\n```'
    asked = exercise("output", "What does this Python print for each value?", "`1 2`", quote=quote)
    assert free_hints(asked)[0] == Hint(kind=HintKind.PASSAGE, text=rule)


def test_a_hint_gives_no_other_figure_for_the_one_that_is_to_be_recalled():
    quote = "The plague killed a third of the people of Syria. The plague killed 40% of the people of Egypt."
    asked = exercise("text", "How many people of Syria did the plague kill?", "About a third", quote=quote)
    assert not any("Egypt" in hint.text for hint in free_hints(asked))


async def test_written_hints_that_tell_or_miscalculate_are_dropped(tutor, providers):
    hints = [
        "What undoes adding 3?",
        "Since 11 - 3 = 9, what is left?",
        "So x = 4.",
        "Hint 3: What undoes doubling?",
    ]
    solution = "1. Take 3 from both sides: $2x = 8$.\n2. Halve both sides: $x = 4$."
    providers.script({"solution": solution, "hints": hints}, when="Help")
    helped = await write_help(Run(), tutor.models, SOLVE, "en")
    assert (helped.hints, helped.solution) == (("What undoes adding 3?", "What undoes doubling?"), solution)
    assert wants_written_help(SOLVE)
    assert not wants_written_help(helped)
    assert [hint.kind for hint in free_hints(helped)] == ["written", "written", "range"]


@pytest.mark.parametrize(
    ("asked", "solution"),
    [
        (SOLVE, "First 11 - 3 = 9, and so x = 4."),
        (SOLVE, "Take 3 away, and halve what is left."),
        (PRINT, "`b` starts as 2 and follows `a`, so it prints 7."),
        (SOLVE, "Algebra was invented in Baghdad, and x = 4."),
    ],
)
async def test_a_solution_that_is_wrong_or_never_arrives_is_dropped(tutor, providers, asked, solution):
    providers.script({"solution": solution, "hints": ["What comes first?"]}, when="Help")
    helped = await write_help(Run(), tutor.models, asked, "en")
    assert (helped.hints, helped.solution) == (("What comes first?",), "")


def test_a_books_own_hint_is_held_back_if_it_tells():
    asked = SOLVE.model_copy(update={"hints": ("Take 3 away.", "The answer is 4.")})
    assert [hint.text for hint in free_hints(asked) if hint.kind == "written"] == ["Take 3 away."]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_cause_and_hint_has_its_words(language):
    details = {"test": "f({1})", "expected": "{got}", "got": "*3*", "count": 2}
    with speaking(language):
        said = [feedback(Mark(outcome="wrong", cause=cause, **details)) for cause in Cause]
        said += [hint_text(Hint(kind=kind, text="x")) for kind in HintKind if kind != "written"]
    texts = ["".join(span.text for span in spans) for spans in said]
    assert all(any("가" <= letter <= "힣" for letter in text) == (language == "ko") for text in texts)
    assert all(part in texts[list(Cause).index(Cause.FAILED_TEST)] for part in ("f({1})", "{got}", "*3*"))
