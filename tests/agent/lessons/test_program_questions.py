"""Questions that code sets on a program: what it prints, and what fills a gap in it."""

import pytest

from syllabot.agent.exercises.programs import missing_line, what_it_prints
from syllabot.agent.exercises.rules import literal
from syllabot.compute.python import run_python
from syllabot.text.blocks import blocks


@pytest.mark.parametrize(
    ("code", "key", "slip"),
    [
        ('print("Hi")', "Hi", '"Hi"'),
        ("a = 2\nb = a\na = 7\nprint(b)", "2", "b"),
        ("price = 4\nprice = price + 1\nprint(price)", "5", "4"),
        ('print("2 + 3")', "2 + 3", "5"),
        ('# print("night")\nprint("day")', "day", "night\nday"),
        ("print(7 // 2)", "3", "3.5"),
    ],
)
async def test_wrong_options_are_what_a_misread_program_prints(code, key, slip):
    right, *wrong = map(literal, (await what_it_prints(code)).options)

    assert right == key and slip in wrong and len({right, *wrong}) == 4


@pytest.mark.parametrize(
    "code",
    [
        'print("Hi")',
        "n = 2\nprint(n * 2)",
        "for n in range(3):\n    print(n + 1)",
        "x = 5\nprint(x - 1)",
    ],
)
async def test_only_the_key_fills_a_gap_so_that_the_program_prints_the_same(code):
    problem = await missing_line(code)

    gap = next((block.content for block in blocks(problem.question) if block.kind == "code"), "____")
    screens = [(await run_python(gap.replace("____", literal(option)))).screen for option in problem.options]
    assert screens[0] == (await run_python(code)).screen and screens[0] not in screens[1:]


@pytest.mark.parametrize(
    "code", ["x = 1", "print(y)", "while True: print(1)", "print(", "import random\nprint(random.random())"]
)
async def test_a_program_with_no_one_short_output_makes_no_question(code):
    assert await what_it_prints(code) is None and await missing_line(code) is None
