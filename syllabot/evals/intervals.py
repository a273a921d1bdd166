"""95% intervals for small experiments, in which the lesson is the unit."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

_Z = 1.96
_STUDENT = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78}  # by degrees of freedom; beyond these a formula is close


class Interval(NamedTuple):
    value: float
    low: float | None  # one lesson gives no interval, nor do lessons that all scored the same
    high: float | None


def mean(values: Sequence[float], least: float = -math.inf) -> Interval | None:
    if not values:
        return None
    if math.isclose(min(values), max(values), abs_tol=1e-12):
        return Interval(values[0], None, None)
    freedom, centre = len(values) - 1, fmean(values)
    margin = _STUDENT.get(freedom, _Z + 2.4 / freedom + 3.3 / freedom**2) * stdev(values) / len(values) ** 0.5
    return Interval(centre, max(centre - margin, least), centre + margin)


def proportion(counts: Sequence[tuple[float, float]]) -> Interval | None:
    """Of each lesson's (hits, tries): Wilson's interval, widened where lessons differ more than by chance."""
    counts = [(hits, tries) for hits, tries in counts if tries]
    if not (total := sum(tries for _, tries in counts)):
        return None
    share = sum(hits for hits, _ in counts) / total
    centre = (share + _Z**2 / (2 * total)) / (1 + _Z**2 / total)
    margin = _Z * math.sqrt(share * (1 - share) / total + (_Z / (2 * total)) ** 2) / (1 + _Z**2 / total)
    spread = mean([(hits - share * tries) * len(counts) / total for hits, tries in counts])
    between = (spread and spread.high) or 0.0
    return Interval(
        share,
        max(min(centre - margin, share - between), 0.0),
        min(max(centre + margin, share + between), 1.0),
    )
