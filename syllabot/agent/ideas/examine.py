"""Turns a concept into an idea: what exists already, and what it would take."""

import asyncio
from typing import Literal

from pydantic import BaseModel, Field

from syllabot.agent.ideas.concepts import checked_why_now
from syllabot.agent.lesson import wording
from syllabot.agent.staff import Staff
from syllabot.domain.errors import ModelError
from syllabot.domain.ideas import Concept, Effort, Estimate, Existence, Idea, Novelty, Project
from syllabot.domain.text import terms
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.sources.trends.scout import Scout

_NEAREST = 3
_SAME_PURPOSE = 0.5  # the share of a project's keywords that a concept has, where no model can judge
_LONGEST_LINE = 300
_EFFORTS = {"day": Effort.DAY, "weekend": Effort.WEEKEND, "week": Effort.WEEK}


class Comparison(BaseModel):
    nearest: list[int]
    difference: str
    same: bool


class Feasibility(BaseModel):
    stack: list[str] = Field(min_length=1, max_length=5)
    steps: list[str] = Field(min_length=3, max_length=3)
    risk: str
    effort: Literal["day", "weekend", "week"]


async def examine(run: Run, staff: Staff, scout: Scout, concept: Concept, language: str) -> Idea:
    """Raises `ModelError` if there is no estimate, and `OverBudget`."""
    novelty = asyncio.create_task(_novelty(run, staff, scout, concept, language))
    estimate = asyncio.create_task(_estimate(run, staff, concept, language))
    why_now = asyncio.create_task(checked_why_now(run, staff, concept, language))
    # All three finish before any error is raised, so that the trace holds each of them.
    await asyncio.gather(novelty, estimate, why_now, return_exceptions=True)
    checked = dict(concept) | {"why_now": why_now.result()}
    return Idea(**checked, novelty=novelty.result(), estimate=estimate.result())


async def _novelty(run: Run, staff: Staff, scout: Scout, concept: Concept, language: str) -> Novelty:
    found = await scout.look_for(run, concept.keywords)
    status = Existence.NONE_FOUND if found.searched else Existence.NOT_CHECKED
    nearest, difference = found.projects[:_NEAREST], ""
    if found.projects:
        try:
            comparison = await _compare(run, staff, concept, found.projects, language)
        except ModelError:
            status = Existence.NOT_CHECKED
        else:
            numbered = dict(enumerate(found.projects, 1))
            named = tuple(numbered[n] for n in dict.fromkeys(comparison.nearest) if n in numbered)
            status = Existence.SIMILAR if comparison.same else status
            nearest = named[:_NEAREST] or nearest
            difference = wording.tidy(comparison.difference)
    await run.note("ideas/novelty", title=concept.title, status=status, nearest=[p.url for p in nearest])
    return Novelty(
        status=status,
        nearest=nearest,
        difference="" if _is_unfit(difference, language) else difference,
        searched=found.searched,
        not_searched=found.not_searched,
    )


async def _compare(
    run: Run, staff: Staff, concept: Concept, projects: tuple[Project, ...], language: str
) -> Comparison:
    if not staff.planner.small:
        prompt = render("ideas/compare", concept=concept, projects=projects, language=language)
        return await staff.planner.ask(run, prompt, Comparison, max_tokens=250)
    ours = set(terms(f"{concept.title} {concept.pitch}"))
    theirs = (set(terms(project.description or project.name)) for project in projects)
    shares = {n: len(words & ours) / max(len(words), 3) for n, words in enumerate(theirs, 1)}
    nearest = sorted(shares, key=shares.__getitem__, reverse=True)
    return Comparison(nearest=nearest, difference="", same=shares[nearest[0]] >= _SAME_PURPOSE)


async def _estimate(run: Run, staff: Staff, concept: Concept, language: str) -> Estimate:
    # The judge is not told the learner's limit, which it would simply agree with.
    prompt = render("ideas/feasibility", concept=concept, language=language)
    judged = await staff.planner.ask(run, prompt, Feasibility, max_tokens=500)
    stack = tuple(dict.fromkeys(map(wording.tidy, judged.stack)))
    steps, risk = tuple(map(wording.tidy, judged.steps)), wording.tidy(judged.risk)
    # Tools have names such as Socket.io, so only a whole address counts as a link here.
    if any("://" in line or len(line) > _LONGEST_LINE for line in (*stack, *steps, risk)):
        raise ModelError(f"{staff.planner.name} gave an estimate that cannot be shown. Try again.")
    return Estimate(effort=_EFFORTS[judged.effort], stack=stack, first_steps=steps, risk=risk)


def _is_unfit(line: str, language: str) -> bool:
    return len(line) > _LONGEST_LINE or bool(wording.fault(line, language))
