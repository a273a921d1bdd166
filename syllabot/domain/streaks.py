"""Days in a row on which a learner has answered, by their own calendar."""

from collections.abc import Set
from datetime import date, datetime

from syllabot.domain.record import Record
from syllabot.domain.schedule import DAY, local_date

MILESTONES = (7, 30, 100, 365)
DAYS_PER_FREEZE = 7
MOST_FREEZES = 2


class Streak(Record):
    length: int = 0
    best: int = 0
    freezes: int = 0
    last_day: date = date.min
    # Where and when the last answer was given, to tell a missed day from a change of zone.
    last_at: datetime | None = None
    zone: str = "UTC"

    def as_of(self, now: datetime, zone: str, days_off: Set[int]) -> "Streak":
        """The streak after the days missed so far, each of which uses up a freeze. Today is not missed yet."""
        if self.last_at is None:
            return self
        by_new_clock = (max(self.last_day, local_date(self.last_at, zone)), local_date(now, zone))
        by_old_clock = (self.last_day, local_date(now, self.zone))
        missed = min(_study_days_between(*span, days_off) for span in (by_new_clock, by_old_clock))
        left = {"freezes": self.freezes - missed} if missed <= self.freezes else {"length": 0, "freezes": 0}
        return self.model_copy(update=left)

    def extended(self, at: datetime, zone: str, days_off: Set[int]) -> "Streak":
        day = local_date(at, zone)
        if self.last_at and self.last_at > at + DAY:  # the clock has been set back since
            return self.model_copy(update={"last_day": day, "last_at": at, "zone": zone})
        if day <= self.last_day:
            return self.model_copy(update={"last_at": at, "zone": zone})
        kept = self.as_of(at, zone, days_off)
        length = kept.length + 1
        freezes = min(kept.freezes + (length % DAYS_PER_FREEZE == 0), MOST_FREEZES)
        return Streak(
            length=length, best=max(self.best, length), freezes=freezes, last_day=day, last_at=at, zone=zone
        )


def _study_days_between(first: date, last: date, days_off: Set[int]) -> int:
    weeks, days = divmod(max((last - first).days - 1, 0), 7)
    odd_days = (first + DAY * offset for offset in range(1, days + 1))
    return weeks * (7 - len(days_off)) + sum(day.weekday() not in days_off for day in odd_days)
