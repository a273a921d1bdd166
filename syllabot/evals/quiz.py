"""Does the verifier accept right keys, and only those?"""

from pathlib import Path
from typing import Self

from pydantic import Field, JsonValue, StrictInt, model_validator

from syllabot.agent.verify.contract import KeyedQuestion, Verdict
from syllabot.domain.errors import ModelError
from syllabot.evals.kind import EvalKind, EvalReport, Trial, share
from syllabot.evals.rows import Row, read_rows


class LabelledQuestion(Row):
    passage: str
    question: str
    options: tuple[str, ...] = Field(min_length=2, max_length=26)
    answer: StrictInt
    key_is_right: bool | None = None
    option_kinds: tuple[str, ...] = ()  # as in OneStopQA, where the right option's is "correct"

    @model_validator(mode="after")
    def _key_is_an_option(self) -> Self:
        if not 0 <= self.answer < len(self.options):
            raise ValueError(f"“answer” counts from 0, so it must be 0 to {len(self.options) - 1}")
        return self

    @property
    def label(self) -> bool | None:
        if self.key_is_right is None and len(self.option_kinds) == len(self.options):
            return self.option_kinds[self.answer] == "correct"
        return self.key_is_right


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    async def judge(row: LabelledQuestion) -> Verdict:
        keyed = KeyedQuestion(
            question=row.question, options=row.options, answer=row.answer, evidence=row.passage
        )
        [verdict] = await trial.models.verifier.check_keys(trial.run, [keyed], key_only=True)
        if not verdict.checked:
            raise ModelError(verdict.reason)
        return verdict

    judged = await trial.each([row for path in files for row in read_rows(path, LabelledQuestion)], judge)
    right, wrong = ([v.accepted for row, v in judged if row.label is label] for label in (True, False))
    scores: dict[str, JsonValue] = {
        "labelled": len(right + wrong),
        "right_keys_accepted": share(right),
        "wrong_keys_accepted": share(wrong),
    }
    items: list[dict[str, JsonValue]] = [
        {"id": row.id, "accepted": verdict.accepted, "reason": verdict.reason} for row, verdict in judged
    ]
    return EvalReport(items=items, scores=scores if right or wrong else {})


KIND = EvalKind("rows of id, passage, question, options, answer and, as a label, key_is_right", evaluate)
