"""Words such as "last week", as dates."""

from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple


class Dates(NamedTuple):
    first: date
    last: date


class Period(StrEnum):
    ANY = "any"
    TODAY = "today"
    YESTERDAY = "yesterday"
    THIS_WEEK = "this_week"
    LAST_WEEK = "last_week"
    THIS_MONTH = "this_month"
    LAST_MONTH = "last_month"
    THIS_YEAR = "this_year"
    LAST_YEAR = "last_year"
    RECENT = "recent"

    def dates(self, today: date) -> Dates | None:
        """`today` is the learner's own date. Weeks start on Monday."""
        day = timedelta(days=1)
        monday, first, new_year = today - today.weekday() * day, today.replace(day=1), date(today.year, 1, 1)
        return {
            Period.TODAY: Dates(today, today),
            Period.YESTERDAY: Dates(today - day, today - day),
            Period.THIS_WEEK: Dates(monday, today),
            Period.LAST_WEEK: Dates(monday - 7 * day, monday - day),
            Period.THIS_MONTH: Dates(first, today),
            Period.LAST_MONTH: Dates((first - day).replace(day=1), first - day),
            Period.THIS_YEAR: Dates(new_year, today),
            Period.LAST_YEAR: Dates(date(today.year - 1, 1, 1), new_year - day),
            Period.RECENT: Dates(today - 30 * day, today),
        }.get(self)
