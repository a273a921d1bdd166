from enum import IntEnum

from syllabot.domain.record import Record

FEWEST_CHAPTERS = 12
MOST_CHAPTERS = 14


class Level(IntEnum):
    """How demanding a chapter, a lesson or a quiz is."""

    FIRST_STEPS = 1
    BEGINNER = 2
    INTERMEDIATE = 3
    ADVANCED = 4
    EXPERT = 5

    def shifted(self, by: int) -> "Level":
        return Level(min(max(self + by, Level.FIRST_STEPS), Level.EXPERT))


class Chapter(Record):
    title: str
    goal: str = ""
    concepts: tuple[str, ...] = ()
    level: Level = Level.BEGINNER
    search_hints: tuple[str, ...] = ()
    material: tuple[str, ...] = ()  # the marks of what it teaches, in a course that follows given material
    private: bool = False  # worded from a learner's own material: never searched for remotely, never shared


class Course(Record):
    chapters: tuple[Chapter, ...]
    scholarly: bool = False  # the subject is one that arXiv covers


def names_something(title: str) -> bool:
    """Punctuation or emoji alone cannot name a topic."""
    return any(character.isalnum() for character in title)
