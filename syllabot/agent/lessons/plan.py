"""Planning a lesson whole: which of the collected text it teaches, to what end, and in what steps."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from pydantic import BaseModel, Field

from syllabot.agent import wording
from syllabot.agent.cards.listings import OUTPUT_LANGUAGES
from syllabot.agent.cards.steps import CardStep, LessonPlan, joined
from syllabot.agent.exercises.own_exercises import is_exercises
from syllabot.agent.models import Models
from syllabot.agent.verify.evidence import narrowed
from syllabot.agent.verify.unsourced import adds_facts
from syllabot.agent.verify.wording import visible_fault
from syllabot.domain.errors import ModelError, OverBudget
from syllabot.domain.lessons import LessonSpec
from syllabot.models.profile import Profile
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.blocks import blocks
from syllabot.text.chunks import SHORTEST, Chunk
from syllabot.text.evidence import Evidence, Passage

# Characters of source. The planner is shown more than a lesson needs, so that it can choose.
_SHOWN_PER_CARD = 2400
_SHOWN_IN_A_SMALL_JOB = 1200
_LEAST_PER_CARD = 400
_KNOWN_CHARACTERS = 500  # of the source, for the check of the objective
_SCRAP = 3  # sentences
_LEAST_LEFT = 600  # less would make a poor lesson of its own
_ANNOUNCES = re.compile(
    r"\bthis (?:chapter|section|book|unit|tutorial)\b"
    r"|\b(?:you|we)(?:[’']ll| will) (?:\w+ )?(?:learn|cover|discuss|explore|look at|need|talk about)\b",
    re.IGNORECASE,
)
_ABOUT_STUDENTS = re.compile(r"^(?:The )?(?i:students?|learners?) (?:will|should)(?: be able to)? (\w)")


class StepDraft(BaseModel):
    title: str
    first: int
    last: int
    example: bool


class LessonOutline(BaseModel):
    objective: str
    steps: list[StepDraft] = Field(min_length=1)
    skip_to: int
    opening: str


class ShortOutline(BaseModel):
    """One step, which takes all of the text."""

    title: str
    objective: str


class _Sentence(NamedTuple):
    passage: Passage
    chunk: Chunk


async def plan_lesson(run: Run, models: Models, chunks: Sequence[Chunk], spec: LessonSpec) -> LessonPlan:
    """Plan a lesson on the first of `chunks`. Raises `ModelError` and `OverBudget`."""
    if spec.recent:
        return LessonPlan(tuple(CardStep.on([chunk]) for chunk in chunks[: spec.articles]))
    profile, next_up = models.writer.profile, _up_to_a_break(chunks) if spec.chapter.material else chunks
    if profile.small_jobs:
        step, shown = _one_step(next_up, spec)
        prompt = render("lesson/outline", short=True, evidence=step.evidence)
        short = await models.writer.ask(run, prompt, ShortOutline, max_tokens=80)
        title = short.title.removeprefix(f"{step.article.title}: ")
        objective = _ABOUT_STUDENTS.sub(lambda found: found[1].upper(), short.objective)
        plan, skipped = LessonPlan((replace(step, title=title),), objective), 0
    else:
        shown = _shown(next_up, spec, profile)
        plan, skipped = await _outlined(run, models, shown, spec)
    used = {chunk for step in plan.steps for chunk in step.chunks}
    reached = shown[: max(skipped, *map(shown.index, used))] if spec.chapter.material else []
    if spec.chapter.material:  # a book's exercises are asked with the cards that they test
        reached += takewhile(is_exercises, chunks[max(skipped, *(shown.index(c) + 1 for c in used)) :])
    return replace(
        plan,
        objective=wording.tidy(plan.objective).rstrip(".") or _chapters_aim(spec),
        opening=wording.tidy(plan.opening),
        passed_over=tuple(chunk for chunk in reached if chunk not in used),
    )


async def _outlined(
    run: Run, models: Models, shown: Sequence[Chunk], spec: LessonSpec
) -> tuple[LessonPlan, int]:
    """The writer's plan, and how many of the first chunks it wants to be past afterwards."""
    count = min(spec.articles, max(_length(shown) // _LEAST_PER_CARD, 1))
    if not spec.chapter.material and len({chunk.article.id for chunk in shown}) == len(shown):
        count = min(count, len(shown))  # a page is taught once, so each is worth a card and no more
    ends = list(accumulate(len(chunk.evidence.sentences) for chunk in shown))
    evidence = Evidence(chunk.passage for chunk in shown)
    prompt = render("lesson/outline", spec=spec, short=False, evidence=evidence, ends=ends, count=count)
    outline = await models.writer.ask(run, prompt, LessonOutline, max_tokens=500)
    steps = _steps(outline.steps[:count], shown, in_order=bool(spec.chapter.material))
    steps = steps or [CardStep.on([chunk]) for chunk in shown[:count]]
    if not any(step.example for step in steps):
        steps[-1] = replace(steps[-1], example=True)
    plan = LessonPlan(tuple(steps), outline.objective, outline.opening if spec.earlier else "")
    return plan, sum(end < outline.skip_to for end in ends)


def _one_step(chunks: Sequence[Chunk], spec: LessonSpec) -> tuple[CardStep, list[Chunk]]:
    """One idea for a small writer, and the chunks up to its end. It cannot tell what to pass over, so rules do."""
    bodies = (
        (at, _past_announcements(chunk)) for at, chunk in enumerate(chunks) if not _is_only_output(chunk)
    )
    at, passage = next(((at, body) for at, body in bodies if body), (0, chunks[0].passage))
    taken, following = [chunks[at]], chunks[at + 1 : at + 2]
    is_thin = spec.chapter.material and len(passage.text) < _LEAST_PER_CARD
    if is_thin and len(passage.text) + _length(following) <= _SHOWN_IN_A_SMALL_JOB:
        taken += following
    passages = joined([passage, *(chunk.passage for chunk in taken[1:])])
    return CardStep(passages, tuple(taken), example=True), list(chunks[: at + len(taken)])


def _is_only_output(chunk: Chunk) -> bool:
    """Whether it is little more than what a program in an earlier chunk printed."""
    found = list(blocks(chunk.passage.text))
    rest = [block.source for block in found if block.language not in OUTPUT_LANGUAGES]
    return len(rest) < len(found) and sum(map(len, rest)) < SHORTEST


def _past_announcements(chunk: Chunk) -> Passage | None:
    """The chunk after any first paragraphs that only tell what is to come. None if that leaves too little."""
    said, text = chunk.evidence.sentences, chunk.article.text
    for _, group in groupby(said, lambda sentence: text.rfind("\n\n", chunk.passage.start, sentence.start)):
        paragraph = list(group)
        if 2 * sum(bool(_ANNOUNCES.search(sentence.text)) for sentence in paragraph) < len(paragraph):
            if paragraph[0] is said[0]:
                return chunk.passage
            rest = paragraph[0].through(said[-1])
            return rest if len(rest.text) >= SHORTEST else None
    return None


async def checked_aims(run: Run, models: Models, plan: LessonPlan, spec: LessonSpec) -> tuple[str, str]:
    """The objective and the opening as they may be shown. They cite nothing, so they may add no fact."""
    if not plan.objective:
        return "", ""
    earlier = (lesson.objective for lesson in spec.earlier)
    taught = "\n\n".join(passage.text for step in plan.steps for passage in step.passages)
    course = "\n".join((spec.interest, spec.chapter.title, spec.chapter.goal, *earlier))
    objective, opening = (
        "" if wording.fault(text, spec.language) or visible_fault(text, f"{course}\n{taught}") else text
        for text in (plan.objective, plan.opening)
    )
    if (objective or opening) and not models.planner.profile.small_jobs:
        is_sound = False
        with suppress(ModelError, OverBudget):
            said = f"{opening}\nToday's aim: {objective}"
            known = f"{course}\n{await asyncio.to_thread(narrowed, taught, said, _KNOWN_CHARACTERS)}"
            is_sound = not await adds_facts(run, models.planner, said, known)
        if not is_sound:
            objective = opening = ""
    return objective or _chapters_aim(spec), opening


def _chapters_aim(spec: LessonSpec) -> str:
    return spec.chapter.goal.rstrip(".") or spec.chapter.title


def _up_to_a_break(chunks: Sequence[Chunk]) -> Sequence[Chunk]:
    """The text before a book's exercises or a deck's notes, neither of which is explained."""
    return [chunks[0], *takewhile(lambda chunk: not (chunk.is_notes or is_exercises(chunk)), chunks[1:])]


def _length(chunks: Sequence[Chunk]) -> int:
    return sum(len(chunk.passage.text) for chunk in chunks)


def _shown(chunks: Sequence[Chunk], spec: LessonSpec, profile: Profile) -> list[Chunk]:
    """As many of the first chunks as the writer can take, those of one article together and in its order."""
    room = min(_SHOWN_PER_CARD * spec.articles, profile.context_tokens * 3 // 2)
    totals = list(accumulate(len(chunk.passage.text) for chunk in chunks))
    if totals[-1] <= room + _LEAST_LEFT:
        room = totals[-1]
    shown = list(chunks[: max(sum(total <= room for total in totals), 1)])
    if spec.chapter.material:
        return shown
    articles = [chunk.article.id for chunk in shown]
    return sorted(shown, key=lambda chunk: (articles.index(chunk.article.id), chunk.position))


def _steps(drafts: Sequence[StepDraft], shown: Sequence[Chunk], *, in_order: bool) -> list[CardStep]:
    sentences = [_Sentence(passage, chunk) for chunk in shown for passage in chunk.evidence.sentences]
    drafts = [draft for draft in drafts if 1 <= draft.first <= min(draft.last, len(sentences))]
    end = _end(drafts, sentences) if in_order and drafts else len(sentences)
    furthest = max((draft.last for draft in drafts), default=0)
    steps = []
    for draft in drafts:
        last = min(draft.last, end)
        # Nothing comes back for the rest of the last chunk, so unless it is a scrap it is taught now.
        if in_order and draft.last == furthest and end - last > _SCRAP:
            last = end
        groups = groupby(sentences[draft.first - 1 : last], lambda sentence: sentence.chunk)
        parts = {chunk: [sentence.passage for sentence in group] for chunk, group in groups}
        passages = joined(part[0].through(part[-1]) for part in parts.values())
        steps.append(CardStep(passages, tuple(parts), wording.tidy(draft.title), draft.example))
    return steps


def _end(drafts: Sequence[StepDraft], sentences: Sequence[_Sentence]) -> int:
    """Where a lesson on given material stops. It is remembered by chunks, so it must stop between two."""
    furthest = min(max(draft.last for draft in drafts), len(sentences))
    numbers = [
        n for n, sentence in enumerate(sentences, 1) if sentence.chunk is sentences[furthest - 1].chunk
    ]
    barely_begun = 2 * (furthest - numbers[0] + 1) < len(numbers)
    if barely_begun and all(draft.first < numbers[0] for draft in drafts):
        return numbers[0] - 1
    return numbers[-1]
