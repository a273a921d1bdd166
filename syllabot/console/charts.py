"""Charts as shares of their frame, from 0 to 100, which the templates draw as SVG at any width."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from syllabot.domain.runs import Step

_HEADROOM = 1.08


class Column(NamedTuple):
    label: str
    value: float
    left: float
    width: float
    height: float


class Columns(NamedTuple):
    columns: list[Column]
    limit_height: float | None


class ChartPoint(NamedTuple):
    label: str
    share: float
    x: float
    y: float


class Bar(NamedTuple):
    label: str
    value: float
    width: float


class TimelineBar(NamedTuple):
    step: Step
    left: float
    width: float


def columns(values: dict[str, float], limit: float | None = None) -> Columns:
    """A limit far above every value is left out, since it would flatten them all."""
    highest = max(values.values(), default=0.0)
    shown_limit = limit if limit and limit <= 5 * highest else None
    top, slot = max(highest, shown_limit or 0.0) * _HEADROOM or 1.0, 100 / len(values)
    drawn = [
        Column(
            label, value, left=(position + 0.15) * slot, width=0.7 * slot, height=100 * max(value, 0) / top
        )
        for position, (label, value) in enumerate(values.items())
    ]
    return Columns(drawn, shown_limit and 100 * shown_limit / top)


def line(shares: dict[str, float | None]) -> list[ChartPoint]:
    """Days with nothing to measure have no point."""
    return [
        ChartPoint(label, share, x=100 * (position + 0.5) / len(shares), y=100 * (1 - share))
        for position, (label, share) in enumerate(shares.items())
        if share is not None
    ]


def bars(values: dict[str, float]) -> list[Bar]:
    top = max(values.values(), default=0.0) or 1.0
    return [Bar(label, value, 100 * value / top) for label, value in values.items()]


def timeline(steps: Sequence[Step]) -> list[TimelineBar]:
    if not steps:
        return []
    start = min(step.fetched_at for step in steps)
    end = max(step.fetched_at + timedelta(seconds=step.seconds) for step in steps)
    scale = 99.4 / ((end - start).total_seconds() or 1.0)  # the rest keeps an instant step visible
    return [
        TimelineBar(step, (step.fetched_at - start).total_seconds() * scale, max(step.seconds * scale, 0.6))
        for step in sorted(steps, key=lambda step: step.fetched_at)
    ]
