"""The daily caps, and who may spend what is left of one."""

from typing import ClassVar, NamedTuple

from syllabot.domain.errors import OverBudget

_LEAST_SHARE_FOR_LESSONS = 0.25


class CapReached(OverBudget):
    """One of the four daily caps. Its `cause` names the setting, so a stored failure still tells which."""

    setting: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.cause = f"{OverBudget.cause}:{cls.setting}"

    def __init__(self) -> None:
        super().__init__(f"Today's cap has no room left. It resets at midnight UTC; {self.setting} sets it.")


class DailyUsdCapReached(CapReached):
    setting = "SYLLABOT_DAILY_BUDGET_USD"


class DailyTokenCapReached(CapReached):
    setting = "SYLLABOT_DAILY_BUDGET_TOKENS"


class LearnerUsdCapReached(CapReached):
    setting = "SYLLABOT_LEARNER_BUDGET_USD"


class LearnerTokenCapReached(CapReached):
    setting = "SYLLABOT_LEARNER_BUDGET_TOKENS"


CAPS_BY_CAUSE = {cap.cause: cap for cap in CapReached.__subclasses__()}


def is_over_budget(cause: str | None) -> bool:
    """Whether a stored failure was for money. The bare cause names no cap."""
    return cause == OverBudget.cause or cause in CAPS_BY_CAUSE


class Spending(NamedTuple):
    total: float = 0.0
    scheduled: float = 0.0  # the part of `total` that went on scheduled lessons


def room_left(cap: float, today: Spending, yesterday: Spending, *, scheduled: bool) -> float:
    """What may still be spent today. Work that is not scheduled must leave lessons their likely need."""
    likely_need = max(yesterday.scheduled, cap * _LEAST_SHARE_FOR_LESSONS)
    held_back = 0.0 if scheduled else max(likely_need - today.scheduled, 0.0)
    return cap - held_back - today.total
