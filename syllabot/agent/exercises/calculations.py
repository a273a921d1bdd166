"""A calculation again with other numbers: its working is done anew, and its wrong options are slips in that.

A number changes only if the writer called it free, and nothing else in the question depends on it, or code can
prove the new key.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

from syllabot.agent.exercises.rules import OPTIONS
from syllabot.agent.verify.receipts import CONSTANTS
from syllabot.compute.algebra import expanded
from syllabot.compute.chains import chains
from syllabot.compute.evaluation import evaluate
from syllabot.compute.expressions import Node, Unreadable
from syllabot.compute.maths import same_value
from syllabot.compute.working import wrong_sums
from syllabot.domain.exercises import Exercise

_TRIES = 300
_MOST_COMPARED = 12
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# An exponent, an index, part of a name, or a number whose sound decides the word beside it.
_BOUND_BEFORE = re.compile(r"(?:[\^_]\{?-?|(?<!\\times)(?<!\\cdot)(?<!\\div)[A-Za-z]|\b[Aa]n? \W?|\d[:,])$")
_BOUND_AFTER = re.compile(r"st\b|nd\b|rd\b|th\b|[:,]\d|[은는이가을를과와로으]")
_SPELT = re.compile(r"\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|double|triple|half)\b", re.I)
_FRACTION = re.compile(r"(\D*)(\d+)( ?/ ?|\}\{)(\d+)(\D*)")
_MISTAKEN_FOR = {"+": "-*", "-": "+", "*": "+/", "/": "*", "^": "*"}

Numbers = Mapping[Fraction, Fraction]  # each old value, and the one in its place


class _Step(NamedTuple):
    asked: str
    node: Node
    result: str


def numbers_in(text: str) -> list[str]:
    return _NUMBER.findall(text)


def as_solution(working: str) -> str:
    """Working as Markdown, a step to a line."""
    lines = [line.strip().removeprefix("- ") for line in re.split(r"\n|; ", working) if line.strip()]
    lines = [f"${line}$" if "\\" in line and "$" not in line else line for line in lines]
    return "\n".join(f"- {line}" for line in lines) if lines[1:] else "".join(lines)


def recalculated(
    exercise: Exercise, random: Random, is_proved: Callable[[Exercise], bool] | None = None
) -> Exercise | None:
    """Its key is first. None if no number is free, or if no others give results as round as the first.

    Where `is_proved` checks a key against its question, nothing rests on how the numbers depend on each other.
    """
    steps = _steps(exercise.working)
    if not steps or not same_value(exercise.model_answer, steps[-1].result):
        return None
    free = _called_free(exercise) if is_proved else _free(exercise, steps)
    for _ in range(_TRIES if free else 0):
        changed = {_value(number): _another(number, random) for number in free}
        with suppress(Unreadable):
            made = any(old != new for old, new in changed.items()) and _with(exercise, steps, changed)
            if made and (not is_proved or is_proved(made)):
                return made
    return None


def _value(number: str) -> Fraction:
    return Fraction(number.replace(",", ""))


def _values(text: str) -> list[Fraction]:
    return [_value(number) for number in numbers_in(text)]


def _steps(working: str) -> list[_Step]:
    """Each chain from its first sum to its result. Empty if any is an equation to solve, or cannot be read."""
    steps = []
    for *sides, last in chains(working):
        first = next((side for side in sides if side.node and side.node.has("number")), None)
        if not (first and first.node and last.node) or first.node.variables != last.node.variables:
            return []
        steps.append(_Step(working[first.start : first.end], first.node, working[last.start : last.end]))
    return steps if len(steps) == 1 or not any(step.node.variables for step in steps) else []


def _with_shares(question: str, numbers: Numbers) -> dict[Fraction, Fraction]:
    """The numbers, and 0.3 too where the question has 30%."""
    percentages = {_value(found) for found in re.findall(rf"({_NUMBER.pattern}) ?(?:\\?%|percent)", question)}
    return {old / 100: new / 100 for old, new in numbers.items() if old in percentages} | dict(numbers)


def _called_free(exercise: Exercise) -> list[str]:
    given = set(_values(exercise.question)) - {0, 1}
    return [number for number in numbers_in(" ".join(exercise.free)) if _value(number) in given]


def _free(exercise: Exercise, steps: Sequence[_Step]) -> list[str]:
    question = exercise.question
    given, used = _values(question), Counter(value for step in steps for value in _values(step.asked))
    results = [value for step in steps[:-1] for value in _values(step.result)]
    known = _with_shares(question, {value: value for value in given})
    unexplained = used.keys() - known.keys() - set(results)
    spelt = set(map(Fraction, range(11))) if _SPELT.search(question) else set()
    # A result that equals another number could not be told from it in the next step.
    if unexplained - set(_values(CONSTANTS)) - spelt or len({*results} - known.keys()) < len(results):
        return []
    tied = _tied(given)
    tied |= {value for value in given for other in unexplained if abs(value - other) == 1}
    return [
        found[0]
        for found in _NUMBER.finditer(question)
        if (value := _value(found[0])) in _values(" ".join(exercise.free))
        and value not in {0, 1, *tied}
        and given.count(value) == 1
        and sum(used[form] for form in _with_shares(question, {value: value})) == 1
        and not _BOUND_BEFORE.search(question[: found.start()][-8:])
        and not _BOUND_AFTER.match(question, found.end())
    ]


def _tied(given: list[Fraction]) -> set[Fraction]:
    """The numbers that add or multiply up to another, or to a whole, which may be no accident."""
    triples = permutations([*filter(None, given[:_MOST_COMPARED]), Fraction(1), Fraction(100)], 3)
    tied = {v for a, b, c in triples if c in (a + b, a * b) and 1 not in (a, b) for v in (a, b, c)}
    is_a_whole = sum(given) == 100 or sum(value for value in given if value < 1) == 1
    return set(given) if is_a_whole else tied


def _another(number: str, random: Random) -> Fraction:
    """A number as round as this one, from half to twice its size."""
    value, place = _value(number), Fraction(1, 10 ** len(number.partition(".")[2]))
    unit = next(
        u
        for u in (place * n for n in (1000, 100, 10, 5, 1))
        if u == place or (value % u == 0 and value >= 3 * u)
    )
    count = int(value / unit)
    return unit * random.randint(max((count + 1) // 2, 2), max(2 * count, 5))


def _digits(value: Fraction, like: str) -> str:
    places = len(like.partition(".")[2])
    while (value * 10**places).denominator > 1:
        places += 1
    return f"{Decimal(value.numerator) / value.denominator:{',' if ',' in like else ''}.{places}f}"


def _substituted(text: str, numbers: Numbers) -> str:
    def replaced(found: re.Match[str]) -> str:
        return _digits(numbers[_value(found[0])], found[0]) if _value(found[0]) in numbers else found[0]

    return _NUMBER.sub(replaced, text)


def _worked_out(node: Node) -> Fraction:
    return Fraction(evaluate(node))


def _like(shown: str, old: Node, new: Node, *, is_slip: bool = False) -> str:
    """The value of `new`, written as `shown` writes that of `old`. Raises `Unreadable` if it is less round."""
    if old.variables:
        if "(" in shown or not (polynomial := expanded(new)):
            raise Unreadable
        return f"${polynomial}$" if "$" in shown else polynomial
    was, value = _worked_out(old), _worked_out(new)
    if not was or value / was <= 0:  # the words around it hold its sign
        raise Unreadable
    was, value = abs(was), abs(value)
    if (parts := _FRACTION.fullmatch(shown)) and 1 < value.denominator < 1000:
        return f"{parts[1]}{value.numerator}{parts[3]}{value.denominator}{parts[5]}"
    if len(found := numbers_in(shown)) != 1:
        raise Unreadable
    scale = min((1, 100), key=lambda scale: abs(was * scale - _value(found[0])))
    places, is_exact = len(found[0].partition(".")[2]), was * scale == _value(found[0])
    rounded = round(value * scale, max(places, 2) if is_slip else places)
    if abs(was * scale - _value(found[0])) > Fraction(1, 10**places) or not rounded:
        raise Unreadable
    if not is_slip and (is_exact != (rounded == value * scale) or (rounded == 1 and shown[-1].isalpha())):
        raise Unreadable
    return shown.replace(found[0], _digits(rounded, found[0]))


def _replaced(node: Node, parts: Mapping[Fraction, Node]) -> Node:
    if node.name == "number":
        return parts.get(_value(node.text), node) if _NUMBER.fullmatch(node.text) else node
    return node._replace(parts=tuple(_replaced(part, parts) for part in node.parts))


def _as_nodes(numbers: Numbers) -> dict[Fraction, Node]:
    return {old: Node("number", text=_digits(new, "")) for old, new in numbers.items()}


def _with(exercise: Exercise, steps: Sequence[_Step], changed: Numbers) -> Exercise | None:
    numbers = _with_shares(exercise.question, changed)
    given = {value: changed.get(value, value) for value in (Fraction(1), *_values(exercise.question))}
    given |= {Fraction(100): Fraction(100)} if "%" in exercise.question + exercise.model_answer else {}
    if len(set(_with_shares(exercise.question, given).values())) < len(
        _with_shares(exercise.question, given)
    ):
        return None
    lines, old_parts, new_parts = [], dict[Fraction, Node](), _as_nodes(numbers)
    for step in steps:
        new = _replaced(step.node, _as_nodes(numbers))
        asked, result = _substituted(step.asked, numbers), _like(step.result, step.node, new)
        is_exact = step.node.variables or any(_worked_out(new) * n in _values(result) for n in (1, 100, -1))
        lines.append(f"{asked} {'=' if is_exact or _FRACTION.fullmatch(result) else '≈'} {result}")
        old_whole, new_whole = _replaced(step.node, old_parts), _replaced(step.node, new_parts)
        if not step.node.variables:
            given[_worked_out(step.node)] = _worked_out(new)
            numbers |= dict(zip(_values(step.result), _values(result), strict=True))
            if step.result in numbers_in(step.result):
                old_parts[_value(step.result)], new_parts[_value(step.result)] = old_whole, new_whole
            else:
                new_parts |= _as_nodes(dict(zip(_values(step.result), _values(result), strict=True)))
    # The wording may rest on which of two numbers is the larger.
    if any((a < b) != (given[a] < given[b]) or given[a] == given[b] for a, b in combinations(given, 2)):
        return None
    working, key = "\n".join(lines), _like(exercise.model_answer, step.node, new)
    solution = as_solution(working)
    options = {key: exercise.explanation if is_general(exercise.explanation) else solution}
    options |= _wrong_options(exercise, key, old_whole, new_whole)
    if len(options) < OPTIONS or same_value(key, exercise.model_answer) or wrong_sums(solution):
        return None
    return exercise.restated(
        _substituted(exercise.question, changed),
        tuple(options),
        tuple(options.values()),
        working=solution,
        solution=solution,
        free=tuple(_digits(value, "") for value in changed.values()),
    )


def is_general(reason: str) -> bool:
    """Whether it gives a rule, and so holds for any numbers."""
    return bool(reason) and not (_NUMBER.search(reason) or _SPELT.search(reason))


def _wrong_options(exercise: Exercise, key: str, old: Node, new: Node) -> dict[str, str]:
    """The results of slips. One that gave a wrong option before comes first, and keeps its reason."""
    found: dict[str, str | None] = {}
    for before, after in zip(_slips(old), _slips(new), strict=False):
        with suppress(Unreadable):
            option = _like(exercise.model_answer, old, after, is_slip=True)
            if any(same_value(option, other) or same_value(other, option) for other in (key, *found)):
                continue
            found[option] = None
            was = _like(exercise.model_answer, old, before, is_slip=True)
            for theirs, reason in zip(exercise.options, exercise.reasons, strict=True):
                if theirs != exercise.model_answer and same_value(theirs, was):
                    found[option] = reason if is_general(reason) else ""
    best = sorted(found, key=lambda option: found[option] is None)[: OPTIONS - 1]
    return {option: found[option] or "" for option in best}


def _slips(node: Node) -> Iterator[Node]:
    """The calculation with one mistake, and then its result doubled or halved."""
    yield from _mistakes(node)
    yield from (Node(sign, (node, Node("number", text=n))) for n in ("2", "10") for sign in "*/")


def _mistakes(node: Node) -> Iterator[Node]:
    if node.name in _MISTAKEN_FOR:
        yield from (node._replace(name=sign) for sign in _MISTAKEN_FOR[node.name])
        yield from (part for part in node.parts if part.parts)
        if node.name in "-/":
            yield node._replace(parts=node.parts[::-1])
    for at, part in enumerate(node.parts):
        for slip in _mistakes(part):
            yield node._replace(parts=(*node.parts[:at], slip, *node.parts[at + 1 :]))
