"""What share of claims is unsupported before verification, and after it?"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from syllabot.agent.models import Models
from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verdict
from syllabot.evals.experiment import TOPIC_ROWS, Arm, run_experiment
from syllabot.evals.kind import EvalKind, EvalReport, Trial
from syllabot.evals.tables import report
from syllabot.run import Run


class _NoVerifier:
    """Exists only here. An experiment's lessons are never stored or sent."""

    name = "none"

    async def check_claims(self, run: Run, statements: Sequence[Statement]) -> list[Verdict]:
        return [Verdict(accepted=True)] * len(statements)

    async def check_keys(
        self, run: Run, questions: Sequence[KeyedQuestion], *, key_only: bool = False
    ) -> list[Verdict]:
        return [Verdict(accepted=True)] * len(questions)

    async def warm(self) -> None: ...

    async def aclose(self) -> None: ...


def unverified(models: Models) -> Models:
    return replace(models, verifier=_NoVerifier())


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    arms = [Arm("before verification", unverified(trial.models)), Arm("after verification", trial.models)]
    return report(await run_experiment(trial, files, arms, share_replies=True))


KIND = EvalKind(TOPIC_ROWS, evaluate)
