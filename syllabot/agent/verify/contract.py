"""What a verifier is given, and what it returns."""

from collections.abc import Sequence
from typing import Protocol

from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.lessons import Example, ExampleKind
from syllabot.domain.record import Record
from syllabot.run import Run


class Statement(Record):
    """A claim or an example, and the source text that it follows from, works from or illustrates."""

    text: str
    evidence: str
    receipt: Receipt = Receipt.SOURCED  # the writer's label, which spares it no check
    code: str = ""  # without fences
    language: str = ""  # of the code
    inputs: tuple[str, ...] = ()  # the lines that the code reads with `input()`
    context: str = ""  # what the writer said just before, such as an invented case. It is never evidence
    learner_text: str = ""


class KeyedQuestion(Record):
    """A multiple-choice question with its key, and the source text that must settle it."""

    question: str
    options: tuple[str, ...]
    answer: int
    evidence: str
    objection: str = ""  # a learner's own words against it, which only a chat model can weigh
    receipt: Receipt = Receipt.SOURCED  # the writer's label
    working: str = ""  # for a calculation, the sums that lead to the key
    tests: str = ""  # where the options are programs, assertions that only the key passes
    is_typed: bool = False  # it is to be asked without its options


class Verdict(Record):
    accepted: bool
    reason: str = ""
    checked: bool = True  # false when the model failed, so the rejection says nothing about the item
    receipt: Receipt = Receipt.SOURCED  # the one that it earned, whatever its label
    kind: ExampleKind = ExampleKind.ILLUSTRATION  # what it is, if it is shown as an example
    code: str = ""  # as it is to be shown: a `>>>` session loses the outputs that it claimed
    output: str = ""  # what its code printed
    needs_options: bool = False  # a question that has other right answers, or no sense, without them
    rivals: tuple[
        int, ...
    ] = ()  # the wrong options that the source does not rule out, if it supports the key


def example_of(statement: Statement, verdict: Verdict, citation: Citation | None = None) -> Example:
    """An accepted statement as an example."""
    return Example(
        kind=verdict.kind,
        text=statement.text,
        code=verdict.code or statement.code,
        language=statement.language,
        output=verdict.output,
        citation=citation,
    )


class Verifier(Protocol):
    """Gives one verdict per item, in order, and traces each with its reason.

    An error or a doubt is a rejection. Only `OverBudget` is raised.
    """

    name: str

    async def check_claims(self, run: Run, statements: Sequence[Statement]) -> list[Verdict]:
        """Give each statement the check that fits it. Its sums must be right, and its Python is run.

        A sourced one may add no fact, number, name, comparison or cause to its evidence. Any other must be
        sound, and may invent a case but no fact about the world.
        """

    async def check_keys(
        self, run: Run, questions: Sequence[KeyedQuestion], *, key_only: bool = False
    ) -> list[Verdict]:
        """Answer each question without seeing its key, and accept those that lead to the key alone.

        A program is run, and `working` is worked out. Unless `key_only`, bare recall of a definition
        and absurd options are rejected too.
        """

    async def warm(self) -> None:
        """Get ready ahead of the first check. Raises `ModelError`."""

    async def aclose(self) -> None: ...
