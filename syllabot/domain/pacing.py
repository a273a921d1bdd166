"""How a course moves on, and how it answers a learner's ratings."""

from enum import IntEnum, StrEnum

PASS_MARK = 0.6
MOST_LESSONS_PER_CHAPTER = 3


class Rating(IntEnum):
    """Its value is the change of level that it asks for."""

    TOO_HARD = -1
    JUST_RIGHT = 0
    TOO_EASY = 1


class Change(StrEnum):
    """What a lesson does differently, which it tells the learner."""

    EASIER = "easier"
    HARDER = "harder"
    FEEDBACK = "feedback"


def passes(right: int, asked: int) -> bool:
    return asked > 0 and right / asked >= PASS_MARK
