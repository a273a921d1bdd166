"""The day's trends, which are scanned once for all learners."""

from typing import TYPE_CHECKING

from syllabot.tutor.context import Tutor

if TYPE_CHECKING:
    from syllabot.sources.trends.scout import Scout


def scout_of(tutor: Tutor) -> "Scout":
    return tutor.once(_open_scout)


def _open_scout(tutor: Tutor) -> "Scout":
    from syllabot.sources.trends.scout import Scout

    return Scout(tutor.catalog, tutor.settings)
