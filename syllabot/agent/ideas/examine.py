"""Turns a concept into an idea: what exists already, and what it would take."""

import asyncio
import re
from typing import Literal

from pydantic import BaseModel, Field

from syllabot.agent import wording
from syllabot.agent.ideas.concepts import checked_why_now, pitch_adds_facts
from syllabot.agent.models import Models
from syllabot.domain.errors import ModelError
from syllabot.domain.ideas import Concept, Estimate, Existence, Idea, Novelty, Project, ProjectEffort
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.sources.trends.search import TrendSearch
from syllabot.text.links import is_url
from syllabot.text.sentences import terms

_NEAREST = 3
_SAME_PURPOSE = 0.5  # the share of a project's keywords that a concept has, where no model can judge
_LONGEST_LINE = 300
_LONGEST_NAME = 5  # words
_STEP_NUMBER = re.compile(r"^(?:step )?\d[.):] ", re.IGNORECASE)  # the card numbers them itself
_EFFORTS = {"day": ProjectEffort.DAY, "weekend": ProjectEffort.WEEKEND, "week": ProjectEffort.WEEK}


class Comparison(BaseModel):
    nearest: list[int]
    difference: str
    same: bool


class Feasibility(BaseModel):
    language: str
    libraries: list[str] = Field(max_length=4)
    steps: list[str] = Field(min_length=3, max_length=3)
    risk: str
    effort: Literal["day", "weekend", "week"]


async def examine(
    run: Run, models: Models, trend_search: TrendSearch, concept: Concept, language: str
) -> Idea | None:
    """Check a concept and estimate it, or return None if its pitch is unfounded.

    Raises `ModelError` if there is no estimate, and `OverBudget`.
    """
    novelty = asyncio.create_task(_novelty(run, models, trend_search, concept, language))
    estimate = asyncio.create_task(_estimate(run, models, concept, language))
    why_now = asyncio.create_task(checked_why_now(run, models, concept, language))
    unfounded = asyncio.create_task(pitch_adds_facts(run, models, concept))
    # All of them finish before any error is raised, so that the trace holds each of them.
    await asyncio.gather(novelty, estimate, why_now, unfounded, return_exceptions=True)
    if unfounded.result():
        return None
    checked = dict(concept) | {"why_now": why_now.result()}
    return Idea(**checked, novelty=novelty.result(), estimate=estimate.result())


async def _novelty(
    run: Run, models: Models, trend_search: TrendSearch, concept: Concept, language: str
) -> Novelty:
    found = await trend_search.look_for(run, concept.keywords)
    if not found.projects:
        novelty = Novelty(status=Existence.NONE_FOUND if found.searched else Existence.NOT_CHECKED)
    elif models.planner.profile.small_jobs:
        novelty = _by_keywords(concept, found.projects)
    else:
        novelty = await _by_model(run, models, concept, found.projects, language)
    nearest = novelty.nearest[:_NEAREST]
    await run.note(
        "ideas/novelty", title=concept.title, status=novelty.status, nearest=[p.url for p in nearest]
    )
    return novelty.model_copy(
        update={"nearest": nearest, "searched": found.searched, "not_searched": found.not_searched}
    )


async def _by_model(
    run: Run, models: Models, concept: Concept, projects: tuple[Project, ...], language: str
) -> Novelty:
    prompt = render("ideas/compare", concept=concept, projects=projects, language=language)
    try:
        comparison = await models.planner.ask(run, prompt, Comparison, max_tokens=250)
    except ModelError:
        return Novelty(status=Existence.NOT_CHECKED, nearest=projects)
    numbered, difference = dict(enumerate(projects, 1)), wording.tidy(comparison.difference)
    return Novelty(
        status=Existence.SIMILAR if comparison.same else Existence.NONE_FOUND,
        nearest=tuple(numbered[n] for n in dict.fromkeys(comparison.nearest) if n in numbered) or projects,
        difference=""
        if len(difference) > _LONGEST_LINE or wording.fault(difference, language)
        else difference,
    )


def _by_keywords(concept: Concept, projects: tuple[Project, ...]) -> Novelty:
    """Judge novelty without a model.

    Code can see a copy, or that nothing is related. It cannot judge what lies between.
    """
    ours = set(terms(f"{concept.title} {concept.pitch}"))
    theirs = {project: set(terms(project.description or project.name)) for project in projects}
    shares = {project: len(words & ours) / max(len(words), 3) for project, words in theirs.items()}
    if max(shares.values()) >= _SAME_PURPOSE:
        status = Existence.SIMILAR
    elif any(words.intersection(terms(concept.title)) for words in theirs.values()):
        status = Existence.NOT_CHECKED
    else:
        status = Existence.NONE_FOUND
    return Novelty(status=status, nearest=tuple(sorted(projects, key=shares.__getitem__, reverse=True)))


async def _estimate(run: Run, models: Models, concept: Concept, language: str) -> Estimate:
    # The judge is not told the learner's limit, which it would simply agree with.
    prompt = render("ideas/feasibility", concept=concept, language=language)
    judged = await models.planner.ask(run, prompt, Feasibility, max_tokens=500)
    names = dict.fromkeys(map(wording.tidy, (judged.language, *judged.libraries)))
    stack = tuple(name for name in names if 0 < len(name.split()) <= _LONGEST_NAME)
    steps = tuple(_STEP_NUMBER.sub("", wording.tidy(step)) for step in judged.steps)
    risk = wording.tidy(judged.risk)
    # Tools have names such as Socket.io, so only a whole address counts as a link here.
    if not stack or any(is_url(line) or len(line) > _LONGEST_LINE for line in (*stack, *steps, risk)):
        raise ModelError(f"{models.planner.name} gave an estimate that cannot be shown. Try again.")
    return Estimate(effort=_EFFORTS[judged.effort], stack=stack, first_steps=steps, risk=risk)
