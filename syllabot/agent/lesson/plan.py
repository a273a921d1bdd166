"""Turns an interest into a course."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress

from pydantic import BaseModel, Field, ValidationError

from syllabot.agent.lesson import material, wording
from syllabot.agent.lesson.collect import ENOUGH_ARTICLES, EVERYTHING, within
from syllabot.agent.lesson.outline import ChapterDraft, Outline
from syllabot.agent.lesson.rank import is_about
from syllabot.agent.lesson.readings import Reading
from syllabot.agent.lesson.search import Findings, search
from syllabot.agent.staff import Staff
from syllabot.domain.articles import SourceKind
from syllabot.domain.course import FEWEST_CHAPTERS, MOST_CHAPTERS, Course
from syllabot.domain.errors import Insufficient, ModelError
from syllabot.models.chat import ChatModel
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.sources.source import Query, Source

SURVEY_ARTICLES = 20
ROOM_FOR_A_WISH = 4

OnFirstChapter = Callable[[Course], None]


class PlanDraft(BaseModel):
    scholarly: bool
    chapters: list[ChapterDraft] = Field(min_length=1)


class Titles(BaseModel):
    chapters: list[str] = Field(min_length=FEWEST_CHAPTERS, max_length=MOST_CHAPTERS + 2)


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
    wording.require_language(staff.writer, language)
    outline = Outline(interest, language, on_first=on_first_chapter)
    if readings := await _own_material(run, sources, interest):
        outline.private = any(reading.article.private for reading in readings)
        per_lesson = 1 if staff.writer.small else ENOUGH_ARTICLES
        await material.follow(run, staff.planner, material.divide(readings, per_lesson), outline)
        # Short material is followed by chapters from the interest alone, unless that too is its words.
        outline.private = any(r.article.private and interest in r.article.title for r in readings)
        titles = []
    else:
        titles = await _survey(run, sources, interest, language)
    await _complete(run, staff.planner, outline, FEWEST_CHAPTERS, titles=titles, wish="", learnings=learnings)
    return outline.course


async def revise_course(
    run: Run, staff: Staff, interest: str, language: str, course: Course, keep: int, wish: str
) -> Course:
    """Plan again, as the learner wishes, after the first `keep` chapters."""
    wording.require_language(staff.writer, language)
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
    await _complete(run, staff.planner, outline, fewest, titles=titles, wish=wish, learnings=())
    # A chapter that the wish left alone keeps its place in the learner's material.
    untouched = {chapter.title: chapter for chapter in rest if chapter.material}
    chapters = tuple(untouched.get(chapter.title, chapter) for chapter in outline.chapters)
    return Course(chapters=chapters, scholarly=outline.scholarly)


async def _own_material(run: Run, sources: Sequence[Source], interest: str) -> list[Reading]:
    findings = Findings()
    at_hand = [source for source in sources if not source.remote and source.kind is not SourceKind.REFERENCE]
    query = Query(text=interest)
    await search(
        run, ((s, EVERYTHING if s.kind is SourceKind.DOCUMENT else query) for s in at_hand), findings
    )
    documents = [
        a for source in at_hand for a in findings.by_source.get(source, ()) if a.kind is SourceKind.DOCUMENT
    ]
    return await asyncio.to_thread(material.readings_about, interest, documents)


async def _survey(run: Run, sources: Sequence[Source], interest: str, language: str) -> list[str]:
    """The titles of some public articles on the interest."""
    findings = Findings()

    async def enough() -> bool:
        return any(found for source, found in findings.by_source.items() if source.remote)

    asked = [source for source in sources if not (source.remote and source.kind is SourceKind.PAPER)]
    await search(
        run, ((source, Query(text=interest, language=language)) for source in asked), findings, enough
    )
    about = await asyncio.to_thread(list, (a for a in findings.articles if is_about(a, [interest])))
    # A remote source may know the subject under the planner's words, though not under the learner's.
    if not about and not any(source.remote for source in findings.by_source):
        raise Insufficient(
            f"No source has anything on “{interest}”.{findings.excuse()} "
            "Try other words, or add a source of your own."
        )
    return list(dict.fromkeys(article.title for article in about if not article.private))[:SURVEY_ARTICLES]


async def _complete(run: Run, planner: ChatModel, outline: Outline, fewest: int, **values: object) -> None:
    """Ask for chapters, and once more if too few of them pass the checks."""
    template, extend = ("lesson/small/plan", _add_titles) if planner.small else ("lesson/plan", _add_chapters)
    for _ in range(2):
        if len(outline.chapters) < fewest:
            await extend(run, planner, render(template, outline=outline, **values), outline)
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


async def _add_titles(run: Run, planner: ChatModel, prompt: Prompt, outline: Outline) -> None:
    """A small model gives titles alone, and code derives the rest of each chapter."""
    for title in (await planner.ask(run, prompt, Titles, max_tokens=300)).chapters:
        hints = [within(outline.interest, title), title]
        level = outline.natural_level
        outline.add(ChapterDraft(title=title, goal="", concepts=[title], level=level, search_hints=hints))
