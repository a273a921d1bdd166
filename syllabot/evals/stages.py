"""What does each stage of a lesson add? Each arm switches one of them off."""

from collections.abc import Sequence
from pathlib import Path

from syllabot.agent.lesson.rank import Harvest
from syllabot.agent.lesson.stretches import cut
from syllabot.domain.articles import Article
from syllabot.domain.lesson import Assignment
from syllabot.evals.experiment import TOPIC_ROWS, Arm, run_experiment
from syllabot.evals.kind import Kind, Report, Trial
from syllabot.evals.tables import report
from syllabot.evals.verification import unverified


def as_found(articles: Sequence[Article], assignment: Assignment) -> Harvest:
    """No ranking: whatever is new, in the order in which the sources gave it."""
    stretches = {stretch.id: stretch for article in articles for stretch in cut(article)}
    return Harvest([stretch for stretch in stretches.values() if not stretch.is_in(assignment.seen)])


async def evaluate(trial: Trial, files: list[Path]) -> Report:
    staff = trial.staff
    arms = [
        Arm("everything", staff),
        Arm("no reflection", staff, reflects=False),
        Arm("no learnings", staff, learns=False),
        Arm("no ranking", staff, ranking=as_found),
        Arm("no verification", unverified(staff)),
    ]
    results = await run_experiment(trial, files, arms, share_replies=True)
    return report(results, *([] if results.learnings else ["There were no learnings to switch off."]))


KIND = Kind(TOPIC_ROWS, evaluate)
