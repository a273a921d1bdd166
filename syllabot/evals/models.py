"""Which writer and verifier give the best quality, cost and speed on the same sources?"""

from contextlib import AsyncExitStack, aclosing
from pathlib import Path

from syllabot.agent.models import load_models
from syllabot.domain.record import Record
from syllabot.evals.experiment import TOPIC_ROWS, Arm, run_experiment
from syllabot.evals.kind import EvalKind, EvalReport, Trial
from syllabot.evals.rows import read_rows
from syllabot.evals.tables import report
from syllabot.settings.models import ModelName


class Pairing(Record):
    writer: ModelName
    verifier: ModelName


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    *topics, pairings = files
    async with AsyncExitStack() as stack:
        arms = []
        for pairing in dict.fromkeys(read_rows(pairings, Pairing)):
            models = await stack.enter_async_context(
                aclosing(load_models(trial.settings.model_copy(update=dict(pairing))))
            )
            await models.writer.warm()  # loading is no part of a lesson's time
            await models.verifier.warm()
            arms.append(Arm(f"{pairing.writer} + {pairing.verifier}", models))
        return report(await run_experiment(trial, topics, arms, share_replies=False))


KIND = EvalKind(f"{TOPIC_ROWS}; then rows of writer and verifier", evaluate, least_files=2)
