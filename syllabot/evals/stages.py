"""What does each stage of a lesson add? Each arm switches one of them off."""

from collections.abc import Sequence
from pathlib import Path

from syllabot.agent.relevance import RankedChunks
from syllabot.domain.articles import Article
from syllabot.domain.lessons import LessonSpec
from syllabot.evals.experiment import TOPIC_ROWS, Arm, run_experiment
from syllabot.evals.kind import EvalKind, EvalReport, Trial
from syllabot.evals.tables import report
from syllabot.evals.verification import unverified
from syllabot.text.chunks import cut


def as_found(articles: Sequence[Article], spec: LessonSpec) -> RankedChunks:
    """No ranking: whatever is new, in the order in which the sources gave it."""
    chunks = {chunk.id: chunk for article in articles for chunk in cut(article)}
    return RankedChunks([chunk for chunk in chunks.values() if not chunk.is_in(spec.seen)])


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    models = trial.models
    arms = [
        Arm("everything", models),
        Arm("no reflection", models, reflects=False),
        Arm("no learnings", models, learns=False),
        Arm("no ranking", models, ranking=as_found),
        Arm("no verification", unverified(models)),
    ]
    results = await run_experiment(trial, files, arms, share_replies=True)
    return report(results, *([] if results.learnings else ["There were no learnings to switch off."]))


KIND = EvalKind(TOPIC_ROWS, evaluate)
