"""Checking a derivative against the slope of its function."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from syllabot.compute.evaluation import evaluate
from syllabot.compute.expressions import Node, Unreadable, parse
from syllabot.compute.notation import tokens
from syllabot.compute.working import Sum

_POINTS = (Fraction(7, 10), Fraction(13, 10), Fraction(21, 10))
_STEP = Fraction(1, 10**6)
_SIDE = r"(?:[^\n=,;?!.]|\.\d){1,60}?"
_STATED = re.compile(
    r"(?:(?<!second )(?<!2nd )(?<!third )(?<!3rd )(?<!partial )\bderivative of|\bd/dx(?: of)?) ?"
    rf"(?:[a-z](?:\([a-z]\))? ?= ?)?(?P<function>{_SIDE})(?: is | ?= ?)(?P<slope>{_SIDE})"
    r"(?= ?=|[,;?!\n]|\.(?!\d)| (?:right|correct)\b|$)",
    re.IGNORECASE,
)
_AT_A_POINT = re.compile(
    r"\b(?:at|when|where|if|for|here|there)\b|\b[a-z] ?= ?-?\d+(?![\w^(])", re.IGNORECASE
)


def is_derivative(slope: Node, function: Node) -> bool | None:
    """None unless they are functions of one variable."""
    if len(names := function.variables | slope.variables) != 1:
        return None
    (name,) = names
    try:
        for at in _POINTS:
            rise = evaluate(function, {name: at + _STEP}) - evaluate(function, {name: at - _STEP})
            value = evaluate(slope, {name: at})
            if abs(rise / (2 * _STEP) - value) > 1e-5 * max(abs(value), 1):
                return False
    except Unreadable:
        return None
    return True


def stated_derivatives(text: str) -> Iterator[Sum]:
    """Each statement such as "the derivative of x^2 is 2x" that could be checked."""
    for stated in _STATED.finditer(text):
        with suppress(Unreadable):
            function, slope = (
                parse(list(tokens(side.replace("$", ""), tex=True))) for side in stated.groups()
            )
            # "The derivative of x^2 - 4x = 0" is an equation to solve, and a logarithm's base is not said.
            is_a_value = not slope.variables and (_AT_A_POINT.search(text) or not evaluate(slope))
            is_plain = function.parts and not (is_a_value or function.has("log"))
            if is_plain and (is_right := is_derivative(slope, function)) is not None:
                yield Sum(stated[0], stated.start(), (), (), "" if is_right else "that is not its slope")
