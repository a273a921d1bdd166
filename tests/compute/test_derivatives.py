"""Derivatives as learners state them."""

from random import Random

import pytest

from syllabot.compute.derivatives import stated_derivatives


def verdicts(text):
    return [not stated.reason for stated in stated_derivatives(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the derivative of f(x) = x^2 is 2x, right?", [True]),
        ("derivative of x³ is 3x². The derivative of sin(x) is -cos(x)?", [True, False]),
        ("d/dx(0.5x^2) = x.", [True]),
        ("the derivative of $3t^2$ is $3t$ right?", [False]),
        ("the derivative of 5x is 5", [True]),
        ("the derivative of x^2 is 2", [False]),
        ("the derivative of x^2 at 3 is 6", []),
        ("At x = 3 the derivative of x^2 is 6.", []),
        ("set the derivative of x^2 - 4x = 0", []),
        ("the second derivative of x^3 is 6x", []),
        ("the antiderivative of 2x is x^2", []),
        ("the derivative of x^2 is not x", []),
        ("the derivative of log(x) is 1/x", []),
        ("what is the derivative of y = x^2?", []),
        ("the derivative of 9**9**9*x is 1", []),
    ],
)
def test_only_a_plain_statement_is_judged(text, expected):
    assert verdicts(text) == expected


def test_the_power_rule_passes_and_a_forgotten_exponent_does_not():
    random = Random(0)
    for _ in range(50):
        factor, power, other = (random.randint(2, 9) for _ in range(3))
        function = f"the derivative of {factor}x^{power} + {other}x is {factor * power}x^"
        assert verdicts(f"{function}{power - 1} + {other}") == [True]
        assert verdicts(f"{function}{power} + {other}") == [False]
