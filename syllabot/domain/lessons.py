"""A lesson, its cards and exercises, what it is made from, and why none could be made."""

from enum import StrEnum

from pydantic import Field

from syllabot.domain.articles import Article, Citation, Picture, Receipt
from syllabot.domain.courses import Chapter, Level
from syllabot.domain.errors import Insufficient, SourceError
from syllabot.domain.exercises import Exercise
from syllabot.domain.record import Record


class Exhausted(Insufficient):
    """The sources answered, but hold nothing more for this chapter."""


class NothingFound(Exhausted):
    cause = "nothing_found"


class AllMuted(Exhausted):
    cause = "muted"


class AllSeen(Exhausted):
    cause = "seen"


class ExhaustedInOutage(Exhausted):
    """The sources that answered hold nothing more, and another was failing."""

    cause = SourceError.cause


# The causes for which a course waits at its chapter, until it gets material or the learner steers it.
NO_MATERIAL = (Insufficient.cause, NothingFound.cause, AllMuted.cause, AllSeen.cause)


class SourcesDown(Insufficient):
    """Nothing was found while a source was failing, so it is worth trying again."""

    cause = SourceError.cause


class ClaimRole(StrEnum):
    MAIN = "main"
    WHY = "why"
    EVIDENCE = "evidence"
    TAKEAWAY = "takeaway"


class Claim(Record):
    role: ClaimRole
    text: str
    citation: Citation  # the passage that supports it, or that it works from or illustrates
    receipt: Receipt = Receipt.SOURCED
    quoted: bool = False  # the source's own words stand in for a claim that failed its check


class ExampleKind(StrEnum):
    PROGRAM = "program"  # it was run, and printed `output`
    WORKING = "working"  # steps whose sums and equations were checked
    QUOTED = "quoted"  # the author's own, as it stands
    ILLUSTRATION = "illustration"  # a case, or code that was not run


class Example(Record):
    kind: ExampleKind
    text: str
    code: str = ""
    language: str = ""  # of the code
    output: str = ""
    citation: Citation | None = None
    retold: bool = False  # an illustration that is a real case of the source, in the writer's words


class Figure(Record):
    """A figure of the source that a card depends on."""

    caption: str
    address: str
    picture: Picture | None = None  # None until it is fetched, or if it could not be


class Card(Record):
    """One step of a lesson's explanation. Everything on it has passed the check that fits it."""

    title: str
    claims: tuple[Claim, ...] = Field(min_length=1)
    examples: tuple[Example, ...] = ()
    figure: Figure | None = None

    @property
    def source(self) -> Citation:
        return self.claims[0].citation

    @property
    def heading(self) -> str:
        """The title to show above the text. Empty if it is only how the text begins."""
        opening = self.title[:-1] if self.title.endswith("…") else f"{self.title}."
        return "" if self.claims[0].text.replace("`", "").startswith(opening) else self.title


class Reflection(Record):
    """What a run tells the topic's next runs."""

    went_badly: str
    try_next: str
    figures: dict[str, int]


class EarlierLesson(Record):
    """What a later lesson needs to know of one that came before it."""

    objective: str
    cards: tuple[str, ...]  # their titles


class LessonSpec(Record):
    """Everything that makes one lesson differ from another."""

    interest: str
    chapter: Chapter
    language: str = "en"
    level: Level = Level.BEGINNER
    past_the_scale: bool = False  # the learner asked for easier than level 1, or harder than level 5
    scholarly: bool = False
    recent: bool = False  # "what is new" rather than a chapter of a course
    articles: int = 3
    exercises: int = 5
    purpose: str = ""  # what the course is for, as one of the choices that a learner is offered
    earlier: tuple[EarlierLesson, ...] = ()  # oldest first
    seen: frozenset[str] = frozenset()  # the `Lesson.fingerprints` of what the learner has had
    muted_sites: frozenset[str] = frozenset()
    feedback: tuple[str, ...] = ()  # the learner's own words: outside text
    missed_concepts: tuple[str, ...] = ()
    reflections: tuple[Reflection, ...] = ()  # newest first
    learnings: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by skill; for writers only

    @property
    def follows_own_feeds(self) -> bool:
        """Whether it is for a digest of the learner's feeds, whatever their subject."""
        return self.recent and self.chapter.private


class Lesson(Record):
    cards: tuple[Card, ...]
    exercises: tuple[Exercise, ...]
    objective: str = ""  # what the learner can do afterwards
    opening: str = ""  # a line that leads from the last lesson to this one
    articles: tuple[Article, ...] = ()  # those that the cards and exercises cite
    fingerprints: frozenset[str] = frozenset()  # short strings by which its material is recognised later
    complete: bool = True  # false when less passed than this writer aims for
    failed_sources: tuple[str, ...] = ()


class LessonSoFar(Record):
    """What may be shown of a lesson while the rest is made."""

    objective: str = ""
    opening: str = ""
    cards: tuple[Card, ...] = ()  # whole and checked, in their final order
    beginning: Card | None = None  # the first card's title and first paragraph, until that card is whole


class Stage(StrEnum):
    """How far the making of a lesson has come."""

    PLANNING = "planning"
    COLLECTING = "collecting"
    WRITING = "writing"
    CHECKING = "checking"
