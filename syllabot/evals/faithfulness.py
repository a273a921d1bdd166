"""Does the verifier accept faithful summaries, and only those?"""

import re
from pathlib import Path

from pydantic import JsonValue

from syllabot.agent.verify.contract import Statement, Verdict
from syllabot.agent.verify.wording import visible_fault
from syllabot.domain.errors import ModelError
from syllabot.evals.kind import EvalKind, EvalReport, Trial, share
from syllabot.evals.rows import Row, read_rows
from syllabot.text.sentences import sentences

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
# "Here is a summary in 60 words:" speaks of itself, and claims nothing about the source.
_LEAD_IN = re.compile(r"^.{0,60}\bsummary\b.{0,60}:\s*$", re.IGNORECASE)


class Summary(Row):
    source: str
    summary: str
    faithful: bool | None = None

    def statements(self) -> list[Statement]:
        lines = (_BULLET.sub("", line) for line in self.summary.splitlines() if not _LEAD_IN.match(line))
        claims = [s.text for line in lines for s in sentences(line) if any(map(str.isalnum, s.text))]
        return [Statement(text=claim, evidence=self.source) for claim in claims or [""]]


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    rows = [(path, row) for path in files for row in read_rows(path, Summary)]
    judged = await trial.each(rows, lambda placed: _judge(trial, placed[1]))
    labelled = [(path, row.faithful, v.accepted) for (path, row), v in judged if row.faithful is not None]
    scores = _scores([(faithful, accepted) for _, faithful, accepted in labelled]) if labelled else {}
    if labelled and len(files) > 1:
        scores["files"] = {
            str(file): _scores([(f, a) for p, f, a in labelled if p == file]) for file in files
        }
    items: list[dict[str, JsonValue]] = [
        {"id": row.id, "accepted": verdict.accepted, "reason": verdict.reason} for (_, row), verdict in judged
    ]
    return EvalReport(items=items, scores=scores)


async def _judge(trial: Trial, row: Summary) -> Verdict:
    """One unsupported claim settles a row, so no more is checked than it takes to find it."""
    verifier, statements = trial.models.verifier, row.statements()
    if faulty := [statement for statement in statements if visible_fault(statement.text, row.source)]:
        statements = faulty[:1]
    # An embedded model is paid by the claim, and a hosted one by the copy of the source.
    for batch in [[s] for s in statements] if verifier.name.startswith("local:") else [statements]:
        for statement, verdict in zip(batch, await verifier.check_claims(trial.run, batch), strict=True):
            if not verdict.checked:
                raise ModelError(verdict.reason)
            if not verdict.accepted:
                return Verdict(accepted=False, reason=f"“{statement.text}”: {verdict.reason}")
    return Verdict(accepted=True)


def _scores(outcomes: list[tuple[bool, bool]]) -> dict[str, JsonValue]:
    right = share([accepted for faithful, accepted in outcomes if faithful])
    wrong = share([accepted for faithful, accepted in outcomes if not faithful])
    return {
        "labelled": len(outcomes),
        "balanced_accuracy": None if right is None or wrong is None else round((right + 1 - wrong) / 2, 4),
        "faithful_accepted": right,
        "unfaithful_accepted": wrong,
    }


KIND = EvalKind("rows of id, source, summary and, as a label, faithful", evaluate)
