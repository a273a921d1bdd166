"""Turns a run's trace into advice for the topic's next runs."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel

from syllabot.agent.lessons.collect import ENOUGH_ARTICLES
from syllabot.agent.models import Models
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lessons import LessonSpec, Reflection
from syllabot.domain.runs import Step
from syllabot.prompts import render
from syllabot.run import Run

LONGEST_ADVICE = 300

# Which number of which step adds to each figure.
_FIGURES = {
    "found_articles": ("lesson/collect", "found"),
    "usable_articles": ("lesson/collect", "usable"),
    "claims_drafted": ("lesson/card-checked", "drafted"),
    "claims_supported": ("lesson/card-checked", "supported"),
    "cards_passed": ("lesson/card-checked", "passed"),
    "quizzes_checked": ("lesson/quizzes-checked", "checked"),
    "quizzes_passed": ("lesson/quizzes-checked", "passed"),
}


class Advice(BaseModel):
    went_badly: str
    try_next: str


async def reflect(run: Run, models: Models, spec: LessonSpec) -> Reflection:
    """Advice from a run's trace. It never fails, and the model sees only counts and code's own findings."""
    figures = figures_of(run.steps)
    findings = _findings(run.steps, figures)
    advice = Advice(
        went_badly=" ".join(finding.went_badly for finding in findings) or "Nothing.",
        try_next=" ".join(finding.try_next for finding in findings),
    )
    if findings and not models.writer.profile.small_jobs:
        prompt = render("lesson/reflect", spec=spec, figures=figures, findings=findings)
        with suppress(ModelError, OverBudget):
            advice = await models.writer.ask(run, prompt, Advice, max_tokens=300)
    reflection = Reflection(
        went_badly=advice.went_badly[:LONGEST_ADVICE],
        try_next=advice.try_next[:LONGEST_ADVICE],
        figures=figures,
    )
    await run.note("lesson/reflection", **reflection.model_dump())
    return reflection


def figures_of(steps: Sequence[Step]) -> dict[str, int]:
    figures: Counter[str] = Counter()
    for step in steps:
        for figure, (name, field) in _FIGURES.items():
            if step.step == name and isinstance(number := step.detail.get(field), int):
                figures[figure] += number
    return dict(figures)


def _findings(steps: Sequence[Step], figures: dict[str, int]) -> list[Advice]:
    count = Counter(figures)
    unsupported = count["claims_drafted"] - count["claims_supported"]
    unanswerable = count["quizzes_checked"] - count["quizzes_passed"]
    faults = Counter(str(step.detail["fault"]) for step in steps if step.step == "lesson/quiz-rejected")
    failed_calls = sum(
        not step.ok and step.tool != "code" and step.step.startswith("lesson/") for step in steps
    )
    found = []
    if figures.get("usable_articles", ENOUGH_ARTICLES) < ENOUGH_ARTICLES:
        thin = f"Only {count['usable_articles']} of {count['found_articles']} articles were usable."
        found.append((thin, "Search for one named concept at a time."))
    if any(step.step == "lesson/collect" and step.detail["failed"] for step in steps):
        found.append(("A source failed.", "Rely on the others."))
    if unsupported:
        found.append(
            (f"{unsupported} claims went beyond their source.", "Stay closer to the cited sentences.")
        )
    if unanswerable:
        found.append((f"{unanswerable} quizzes failed their check.", "Make the source settle each key."))
    found += [(f"{n} quizzes were rejected: {fault}.", "Avoid that.") for fault, n in faults.most_common(1)]
    if failed_calls or not figures:
        found.append(("A model call failed or the run ended early.", "Keep replies short and well formed."))
    return [Advice(went_badly=went_badly, try_next=try_next) for went_badly, try_next in found]
