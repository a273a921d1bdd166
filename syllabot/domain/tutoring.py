"""What the tutor knows of the learner whom it is talking to, and a problem that the two work through."""

from datetime import date
from enum import Enum, StrEnum, auto
from typing import Protocol

from syllabot.domain.articles import Citation
from syllabot.domain.courses import Level
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.lessons import Card
from syllabot.domain.marking import Hint, Mark
from syllabot.domain.record import Record


class CourseSummary(Record):
    title: str
    chapter: str
    level: Level


class TaughtLesson(Record):
    id: int
    day: date
    course: str
    chapter: str
    objective: str
    cards: tuple[Card, ...]
    private: bool  # it may hold words from the learner's files


class Task(Record):
    """An exercise, and how the learner stands with it."""

    exercise: Exercise
    exercise_id: int
    quiz_id: int
    item_id: int
    lesson_id: int | None = None
    card: Card | None = None  # the one that it tests
    options: tuple[str, ...] = ()  # as the learner sees them, unless the answer is typed
    answer: str = ""  # their latest, if they gave one
    correct: bool = False
    is_secret: bool = False  # it is open, and they have not been shown its key
    in_test: bool = False
    hints_had: int = 0
    private: bool = False


class Step(Record):
    """One question on the way to a solution."""

    ask: str
    kind: ExerciseKind
    answer: str
    working: str  # how the answer is reached
    hint: str = ""

    @property
    def as_exercise(self) -> Exercise:
        """The step in the form that markers take."""
        return Exercise(
            question=self.ask,
            kind=self.kind,
            options=(self.answer,),
            answer=0,
            reasons=(self.working,),
            concept="",
            difficulty=Level.BEGINNER,
            citation=Citation(article_id="", title="", url="", quote=self.working),
        )


class Dialogue(Record):
    """A checked solution, and how far the learner has come in it."""

    steps: tuple[Step, ...]
    problem: str = ""
    at: int = 0
    has_missed: bool = False  # at this step
    item_id: int | None = None  # of the quiz item, if the problem is an exercise
    set_aside: bool = False  # the last message was about something else
    quiz_id: int | None = None  # of the quiz that was waiting at its last turn
    private: bool = False

    @property
    def step(self) -> Step:
        return self.steps[self.at]

    @property
    def is_over(self) -> bool:
        return self.at >= len(self.steps)

    def moved_to(self, step: int) -> "Dialogue":
        return self.model_copy(update={"at": step, "has_missed": False, "set_aside": False})

    def ended(self) -> "Dialogue":
        return self.moved_to(len(self.steps))


class Focus(StrEnum):
    """What happened last, which is what "this" and "why?" point at. The names are stored."""

    NOTHING = auto()
    LESSON = auto()
    OPEN = auto()  # they tried the open exercise, or talked about it
    ANSWERED = auto()
    DIALOGUE = auto()
    WORK = auto()  # the tutor looked at work of their own
    THREAD = auto()  # any other answer of the tutor's


class Situation(Record):
    """Where a learner stands. A group's holds nothing of any member's but the asker's own dialogue."""

    courses: tuple[CourseSummary, ...] = ()
    lessons: tuple[TaughtLesson, ...] = ()  # the latest few, newest first
    open: Task | None = None
    answered: tuple[Task, ...] = ()  # the last and, if that was right, the last miss of its quiz
    misses: tuple[str, ...] = ()  # concepts
    dialogue: Dialogue | None = None  # unless it is over
    focus: Focus = Focus.NOTHING
    private: bool = False

    @property
    def tasks(self) -> list[Task]:
        return [*filter(None, [self.open]), *self.answered]

    @property
    def task_of_dialogue(self) -> Task | None:
        return next(
            (task for task in self.tasks if self.dialogue and task.item_id == self.dialogue.item_id), None
        )


class Struggle(Record):
    """What a learner needed help with: an exercise, a lesson's card, or both."""

    exercise_id: int | None = None
    lesson_id: int | None = None
    card: int | None = None  # its position


class Help(Record):
    """What an answer did for the learner, which their quiz, reviews and next lesson take into account."""

    focus: Focus  # what it was about, unless that was an exercise
    item_id: int | None = None  # of the quiz item that it was about
    gave_away: bool = False
    struggle: Struggle | None = None
    back_to: int | None = None  # the quiz that is waiting


class Remark(Enum):
    """What the tutor says in words of its own, with no model. A comment names the values that one takes."""

    NO_SUBJECT = auto()
    NO_PROBLEM = auto()
    IN_TEST = auto()
    HAVE_A_GO = auto()
    KEPT_BACK = auto()
    ANSWER_IS = auto()  # answer
    YOU_ANSWERED = auto()  # answer
    YOU_WERE_RIGHT = auto()  # answer
    SOURCE_SAYS = auto()
    IN_SHORT = auto()
    NO_MORE = auto()
    LESSON_OF = auto()  # day, course, chapter
    NO_LESSON_THEN = auto()
    NO_LESSON_YET = auto()

    CLAIM_RIGHT = auto()  # answer
    CLAIM_WRONG = auto()  # answer
    OPEN_RIGHT = auto()  # answer
    OPEN_WRONG = auto()  # answer
    SUMS_RIGHT = auto()
    METHOD_UNCHECKED = auto()
    RIGHT_UNTIL = auto()  # step
    FIRST_MISTAKE = auto()  # step
    COMES_TO = auto()  # value
    REST_FOLLOWS = auto()
    PRINTS = auto()
    PRINTS_NOTHING = auto()
    STOPS_AT = auto()  # line
    NEVER_ENDS = auto()
    PASSES_TESTS = auto()
    FAILS_TESTS = auto()
    AGREES = auto()
    UNCONFIRMED = auto()

    LETS_GO = auto()
    STEP = auto()  # number, count
    VALUE_AFTER = auto()  # name
    WHAT_PRINTS = auto()
    STEP_RIGHT = auto()
    STEP_WRONG = auto()
    STEP_SHOWN = auto()
    SOLVED = auto()
    NOW_ANSWER = auto()
    STOPPED = auto()
    SEND_WORKING = auto()


class Phrasebook(Protocol):
    """Words what code has to say, as Markdown in the learner's language."""

    def remark(self, remark: Remark, **values: object) -> str: ...

    def feedback(self, mark: Mark) -> str:
        """What went wrong with an answer. It may be empty."""

    def hint(self, hint: Hint) -> str: ...
