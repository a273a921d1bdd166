"""Functions to differentiate by the rules that a card teaches. A small writer cannot be trusted to work one out."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from syllabot.agent.exercises.material import Problem

_ON_DERIVATIVES = re.compile(r"derivative|differentiat|\\frac\{d", re.IGNORECASE)
_ROUNDS = 3


class _Drill(NamedTuple):
    function: str  # in TeX, as the results are
    results: dict[str, str]  # each with its reason: the derivative, and then three slips
    task: str = "Differentiate ${}$."


def drills(taught: str) -> Iterator[Problem]:
    """Problems on each rule that `taught` gives, the rules in turn. Probability has rules of the same names."""
    random = Random(taught)
    known = [drill for sign, drill in _RULES.items() if re.search(sign, taught, re.IGNORECASE)]
    if _ON_DERIVATIVES.search(taught):
        yield from (_problem(make, random) for make in known * _ROUNDS)


def drill_like(question: str, random: Random) -> Problem | None:
    """The same drill with other numbers. None if the question is no drill."""
    shape = re.sub(r"\d", "", question)
    drawn = (_problem(make, random) for make in [*_RULES.values()] * _ROUNDS)
    return next((p for p in drawn if p.question != question and re.sub(r"\d", "", p.question) == shape), None)


def _problem(make: Callable[[int, int, int], _Drill], random: Random) -> Problem:
    a, b = random.sample(range(2, 10), 2)
    drill = make(a, b, random.randint(3, 6))
    options = tuple(f"${result}$" for result in drill.results)
    return Problem(drill.task.format(drill.function), options, tuple(drill.results.values()))


def _power(a: int, _: int, n: int) -> _Drill:
    n += a
    return _Drill(
        f"x^{{{n}}}",
        {
            f"{n}x^{{{n - 1}}}": f"The power, {n}, comes down in front, and what stays above is one less.",
            f"{n}x^{{{n}}}": "The power also goes down by one.",
            f"x^{{{n - 1}}}": "The old power comes down in front.",
            f"{n - 1}x^{{{n - 1}}}": "It is the old power that comes down in front.",
        },
    )


def _sum(a: int, b: int, n: int) -> _Drill:
    first = f"{a * n}x^{n - 1}"
    return _Drill(
        f"{a}x^{n} - {b}x",
        {
            f"{first} - {b}": f"Take each term alone, and keep its factor: ${a} \\cdot {n}x^{n - 1} - {b} \\cdot 1$.",
            f"{first} - {b}x": "The second term is differentiated too.",
            first: "A multiple of $x$ has a slope. Only a constant has none.",
            f"{n}x^{n - 1} - 1": "A constant factor stays.",
        },
    )


def _product(a: int, b: int, n: int) -> _Drill:
    one, other = f"{n}x^{n - 1}({a}x + {b})", f"{a}x^{n}"
    return _Drill(
        f"x^{n}({a}x + {b})",
        {
            f"{one} + {other}": "Differentiate each factor in turn, leave the other as it is, and add the two.",
            f"{one} - {other}": "The two parts are added.",
            one: "The second factor is differentiated too, in a part of its own.",
            f"{a * n}x^{n - 1}": "The derivative of a product is not the product of the derivatives.",
        },
    )


def _chain(a: int, b: int, n: int) -> _Drill:
    inner = f"({a}x + {b})"
    return _Drill(
        f"{inner}^{n}",
        {
            f"{a * n}{inner}^{n - 1}": f"The power gives ${n}{inner}^{n - 1}$, and the inside a factor of {a}.",
            f"{n}{inner}^{n - 1}": "Multiply by the derivative of the inside too.",
            f"{a * n}{inner}^{n}": "The power also goes down by one.",
            f"{a * n}x^{n - 1}": "The inside stays as it is under the power.",
        },
    )


def _partial(a: int, b: int, n: int) -> _Drill:
    slope = f"{a * n}x^{n - 1}"
    return _Drill(
        f"{a}x^{n}y + {b}y^2",
        {
            f"{slope}y": "Treat $y$ as a constant: as a factor it stays, and a term with no $x$ gives 0.",
            f"{slope}y + {2 * b}y": "A term with no $x$ does not change with $x$.",
            slope: "A constant factor stays, and here $y$ is one.",
            f"{a}x^{n} + {2 * b}y": "That is with respect to $y$.",
        },
        "Find the partial derivative of ${}$ with respect to $x$.",
    )


_RULES = {
    r"power rule|n ?\*? ?x ?\^ ?[{(]n ?[-−] ?1": _power,
    r"sum rule|constant multiple rule": _sum,
    r"product rule": _product,
    r"chain rule": _chain,
    r"partial derivative": _partial,
}
