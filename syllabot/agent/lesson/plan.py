"""Turns an interest into a course."""

from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress

from pydantic import BaseModel, Field, ValidationError

from syllabot.agent import wording
from syllabot.agent.lesson import material
from syllabot.agent.lesson.collect import ENOUGH_ARTICLES, within
from syllabot.agent.lesson.outline import ChapterDraft, Outline
from syllabot.agent.lesson.survey import Survey, own_material, survey
from syllabot.agent.staff import Staff
from syllabot.domain.course import FEWEST_CHAPTERS, MOST_CHAPTERS, Course
from syllabot.domain.errors import ModelError
from syllabot.models.chat import ChatModel
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.sources.source import Source

ROOM_FOR_A_WISH = 4

OnFirstChapter = Callable[[Course], None]


class PlanDraft(BaseModel):
    scholarly: bool
    chapters: list[ChapterDraft] = Field(min_length=1)


class Titles(BaseModel):
    chapters: list[str] = Field(min_length=MOST_CHAPTERS, max_length=MOST_CHAPTERS + 4)


async def plan_course(
    run: Run,
    staff: Staff,
    sources: Sequence[Source],
    interest: str,
    language: str,
    *,
    on_first_chapter: OnFirstChapter | None = None,
    learnings: Sequence[str] = (),
) -> Course:
    """Raises `Insufficient`, `UnsupportedLanguage` or `ModelError`. There is no generic plan."""
    wording.require_lesson_language(staff.writer, language)
    outline = Outline(interest, language, on_first=on_first_chapter)
    if stretches := await own_material(run, sources, interest):
        outline.private = any(stretch.article.private for stretch in stretches)
        per_lesson = 1 if staff.writer.profile.small_jobs else ENOUGH_ARTICLES
        await material.follow(run, staff.planner, material.divide(stretches, per_lesson), outline)
        if any(s.article.private and interest in s.article.title for s in stretches):
            return outline.course  # the course is this document, whose very title must stay here
        outline.private = False  # any further chapters are planned from the interest alone
        found = Survey()
    else:
        found = await survey(run, sources, interest, language)
    await _complete(run, staff.planner, outline, FEWEST_CHAPTERS, found, wish="", learnings=learnings)
    return outline.course


async def revise_course(
    run: Run, staff: Staff, interest: str, language: str, course: Course, keep: int, wish: str
) -> Course:
    """Plan again, as the learner wishes, after the first `keep` chapters."""
    wording.require_lesson_language(staff.writer, language)
    kept, rest = course.chapters[:keep], course.chapters[keep:]
    outline = Outline(
        interest,
        language,
        private=any(chapter.private for chapter in rest or kept),
        chapters=list(kept),
        scholarly=course.scholarly,
        most=max(MOST_CHAPTERS, len(kept) + ROOM_FOR_A_WISH),
    )
    fewest, titles = max(FEWEST_CHAPTERS, len(kept) + 1), [chapter.title for chapter in rest]
    await _complete(run, staff.planner, outline, fewest, Survey(titles), wish=wish, learnings=())
    # A chapter that the wish left alone keeps its place in the learner's material.
    untouched = {chapter.title: chapter for chapter in rest if chapter.material}
    chapters = tuple(untouched.get(chapter.title, chapter) for chapter in outline.chapters)
    return Course(chapters=chapters, scholarly=outline.scholarly)


async def _complete(
    run: Run, planner: ChatModel, outline: Outline, fewest: int, found: Survey, **values: object
) -> None:
    """Ask for chapters, and once more if too few of them pass the checks."""
    for _ in range(2):
        if len(outline.chapters) >= fewest:
            break
        if planner.profile.small_jobs:
            await _add_titles(
                run, planner, render("lesson/small/plan", outline=outline, **values), outline, found
            )
        else:
            await _add_chapters(
                run, planner, render("lesson/plan", outline=outline, titles=found.titles, **values), outline
            )
    count = len(outline.chapters)
    await run.note("lesson/plan-checked", ok=count >= fewest, chapters=count, rejected=dict(outline.rejected))
    if count < fewest:
        raise ModelError(f"The model planned only {count} usable chapters. Try again, or try other words.")


async def _add_chapters(run: Run, planner: ChatModel, prompt: Prompt, outline: Outline) -> None:
    """The first chapter is added as soon as the second begins."""
    async with aclosing(planner.ask_partially(run, prompt, PlanDraft, max_tokens=3000)) as replies:
        async for reply in replies:
            if isinstance(reply, PlanDraft):
                outline.scholarly = reply.scholarly
                for draft in reply.chapters:
                    outline.add(draft)
            elif not outline.chapters and isinstance(so_far := reply.get("chapters"), list) and so_far[1:]:
                with suppress(ValidationError):
                    outline.scholarly = reply.get("scholarly") is True
                    outline.add(ChapterDraft.model_validate(so_far[0]))


async def _add_titles(run: Run, planner: ChatModel, prompt: Prompt, outline: Outline, found: Survey) -> None:
    """A small model gives titles alone. Shown the sources it would copy them, so code holds it to them."""
    # A source's own table of contents is better than any that a small model writes.
    grounded, spares = list(found.contents), list[str]()
    if not grounded:
        wished = (await planner.ask(run, prompt, Titles, max_tokens=300)).chapters
        grounded, spares = await found.ground(run, outline.interest, wished)
    for position, title in enumerate(grounded + spares):
        if position < len(grounded) or len(outline.chapters) < FEWEST_CHAPTERS:
            hints, level = [within(outline.interest, title), title], outline.natural_level
            outline.add(ChapterDraft(title=title, goal="", concepts=[title], level=level, search_hints=hints))
