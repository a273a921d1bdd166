"""Wrong figures for a key that is one. A small model's overlap the key, or always lie to one side of it."""

import random
import re

from syllabot.agent.exercise_rules import OPTIONS

_NUMBER = r"\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?"
FIGURE = re.compile(rf"(?<![\w.'`(-])({_NUMBER})(?:(?:[–-]| to | and )({_NUMBER}))?(st|nd|rd|th)?(?![\w'`])")
_NAMES_A_NUMBER = re.compile(r"[A-Z][a-z]+ \d{1,3}\b")  # Apollo 11, or May 25
_PERCENT = re.compile(r"%|per ?cent")
_YEARS = range(1000, 2100)
_PRESENT = 2025  # no year is offered that is both later than this and later than the key


def other_figures(question: str, key: str) -> list[str]:
    """Three of its own wording, among which the key is as likely to be the least as the greatest."""
    figures = list(FIGURE.finditer(key))
    if len(figures) != 1 or _NAMES_A_NUMBER.search(key):
        return []
    (figure,) = figures
    written = [number for number in figure.groups()[:2] if number]
    ladder = _ladder(written, bool(figure[3]), bool(_PERCENT.search(f"{question} {key}")))
    place = next(rung for rung, (steps, _) in enumerate(ladder) if not steps)
    starts = range(max(place - OPTIONS + 1, 0), min(place, len(ladder) - OPTIONS) + 1)
    start = random.Random(f"{question} {key}").choice(starts or [0])
    return [_reworded(key, figure, values) for steps, values in ladder[start:][:OPTIONS] if steps]


def overlap(first: str, second: str) -> bool:
    """Beside 30–60%, neither 40% nor 50–70% is a wrong answer."""
    one, other = FIGURE.search(first), FIGURE.search(second)
    if not (one and other and (one[2] or other[2])):
        return False
    (low, high), (least, most) = ((_value(found[1]), _value(found[2] or found[1])) for found in (one, other))
    return low <= most and least <= high


def _ladder(written: list[str], ordinal: bool, percent: bool) -> list[tuple[int, list[float]]]:
    """The figure some steps down and up, where that can be. No two rungs overlap."""
    values = [_value(number) for number in written]
    low, high = min(values), max(values)
    least, most, stride, factor = 0.0, float("inf"), 0.0, 1.0
    if percent and high <= 100:
        most, stride = 100, 15 if low >= 10 else 4
        if low < high:  # there is seldom room for three more ranges as wide
            below = [
                (steps, [low + stride * steps, low + stride * (steps + 2 / 3)]) for steps in (-3, -2, -1)
            ]
            above = [(steps, [high + stride * (steps - 2 / 3), high + stride * steps]) for steps in (1, 2, 3)]
            return [rung for rung in (*below, (0, values), *above) if 0 <= rung[1][0] <= rung[1][1] <= 100]
    elif written[0].isdigit() and int(written[0]) in _YEARS:
        most, stride = (
            max(high, _PRESENT),
            (high - low if values[-1] == high else 0) + (40 if low < 1800 else 9),
        )
    elif ordinal or high <= 12:
        most, stride = (21 if ordinal and high <= 21 else most), high - low + 1
    else:
        factor = 2 * high / (low or 1)
    rungs = ((steps, [value * factor**steps + stride * steps for value in values]) for steps in range(-3, 4))
    return [
        (steps, moved) for steps, moved in rungs if not steps or (least < min(moved) and max(moved) <= most)
    ]


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _reworded(key: str, figure: re.Match[str], values: list[float]) -> str:
    words = [_written_like(figure[group], value) for group, value in enumerate(values, 1)]
    between = key[figure.end(1) : figure.start(2)] if figure[2] else ""
    last = int(values[-1])
    ending = "th" if last % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(last % 10, "th")
    return f"{key[: figure.start()]}{between.join(words)}{ending if figure[3] else ''}{key[figure.end() :]}"


def _written_like(number: str, value: float) -> str:
    """As round as `number` is, or the one round figure would be the key."""
    decimals = len(number.partition(".")[2])
    if not decimals and number.endswith("0") and not (number.isdigit() and int(number) in _YEARS):
        value = float(f"{value:.{max(len(number.replace(',', '').rstrip('0')), 2)}g}")
    return f"{value:{',' if ',' in number else ''}.{decimals}f}"
