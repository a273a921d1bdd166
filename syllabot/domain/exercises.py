"""Exercises and their kinds."""

from enum import StrEnum

from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.courses import Level
from syllabot.domain.record import Record

BLANK = "____"  # the gap in a question


class ExerciseKind(StrEnum):
    """What a learner does to answer. The values are stored."""

    CHOICE = "choice"
    GAP = "gap"
    NUMBER = "number"
    EXPRESSION = "expression"
    OUTPUT = "output"  # what does this print
    CODE = "code"  # write or mend a few lines of Python
    ORDER = "order"
    TEXT = "text"  # explain in your own words


class Exercise(Record):
    """A question, with the passage that settles its answer.

    Every kind has options, so that it can be answered with one thumb or in a group. The right one is also the model
    answer for a typed reply, and the wrong ones are the mistakes that its reasons explain.
    """

    question: str
    options: tuple[str, ...]
    answer: int
    reasons: tuple[str, ...]  # one per option; empty where it could not be checked
    concept: str
    difficulty: Level
    citation: Citation
    receipt: Receipt = Receipt.SOURCED  # of its answer
    card: int | None = None  # the index of the lesson's card that it tests
    kind: ExerciseKind = ExerciseKind.CHOICE
    also_right: tuple[str, ...] = ()  # other ways to give the answer, such as a word's second meaning
    code: str = ""  # the program to read or to mend, which the question shows too
    tests: str = ""  # assertions that a learner's program must pass
    steps: tuple[str, ...] = ()  # what is to be put in order, as it is shown and numbered from 1
    working: str = ""  # the sums that lead from the question's numbers to the answer
    free: tuple[str, ...] = ()  # the question's numbers that could as well be others
    is_a_note: bool = False  # an entry of a word list or deck, as it stands: no model adds to it
    hints: tuple[str, ...] = ()  # empty until somebody asks for one, unless the source has its own
    solution: str = ""  # the worked solution, where the right option's reason is not enough

    @property
    def model_answer(self) -> str:
        return self.options[self.answer]

    @property
    def explanation(self) -> str:
        return self.reasons[self.answer]

    def restated(
        self, question: str, options: tuple[str, ...], reasons: tuple[str, ...], **changes: object
    ) -> "Exercise":
        """With another question, whose key is the first option, and without what held only for the old one."""
        new = {"question": question, "options": options, "reasons": reasons, "answer": 0}
        return self.model_copy(update=new | {"hints": (), "solution": "", "also_right": ()} | changes)
