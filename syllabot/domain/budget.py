"""Who may spend what is left of a daily cap."""

from typing import NamedTuple

_LEAST_SHARE_FOR_LESSONS = 0.25


class Spending(NamedTuple):
    total: float = 0.0
    scheduled: float = 0.0  # the part of `total` that went on scheduled lessons


def has_room(cap: float, today: Spending, yesterday: Spending, amount: float, *, scheduled: bool) -> bool:
    """Scheduled lessons may use the whole cap. Other work must leave them what they are likely to need."""
    likely_need = max(yesterday.scheduled, cap * _LEAST_SHARE_FOR_LESSONS)
    held_back = 0.0 if scheduled else max(likely_need - today.scheduled, 0.0)
    return today.total + amount <= cap - held_back
