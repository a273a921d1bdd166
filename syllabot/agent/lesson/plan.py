"""Turns an interest into a course."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress

from pydantic import BaseModel, Field, ValidationError

from syllabot.agent.lesson import wording
from syllabot.agent.lesson.outline import ChapterDraft, Outline
from syllabot.agent.lesson.rank import is_about
from syllabot.agent.lesson.search import Findings, search
from syllabot.agent.staff import Staff
from syllabot.domain.articles import SourceKind
from syllabot.domain.course import FEWEST_CHAPTERS, MOST_CHAPTERS, Course
from syllabot.domain.errors import Insufficient, ModelError
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.sources.source import Query, Source

SURVEY_ARTICLES = 20
FEWEST_AFTER_REVISION = 3

OnFirstChapter = Callable[[Course], None]


class PlanDraft(BaseModel):
    scholarly: bool
    chapters: list[ChapterDraft] = Field(min_length=1)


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
    findings = await _survey(run, sources, interest, language)
    articles = [a for a in findings.articles if not a.private or a.kind is SourceKind.DOCUMENT]
    outline = Outline(interest, language, private=any(a.private for a in articles), on_first=on_first_chapter)
    titles = list(dict.fromkeys(article.title for article in articles))[:SURVEY_ARTICLES]
    for _ in range(2):
        prompt = render("lesson/plan", outline=outline, titles=titles, wish="", learnings=learnings)
        await _extend(run, staff, prompt, outline)
        if len(outline.chapters) >= FEWEST_CHAPTERS:
            return outline.course
    raise ModelError(f"The model planned only {len(outline.chapters)} usable chapters. Try other words.")


async def revise_course(
    run: Run, staff: Staff, interest: str, language: str, course: Course, keep: int, wish: str
) -> Course:
    """Plan again, as the learner wishes, after the first `keep` chapters."""
    wording.require_language(staff.writer, language)
    kept = course.chapters[:keep]
    outline = Outline(
        interest,
        language,
        private=any(chapter.private for chapter in course.chapters),
        chapters=list(kept),
        scholarly=course.scholarly,
        most=max(MOST_CHAPTERS, len(kept) + FEWEST_AFTER_REVISION),
    )
    titles = [chapter.title for chapter in course.chapters[keep:]]
    for _ in range(2):
        prompt = render("lesson/plan", outline=outline, titles=titles, wish=wish, learnings=())
        await _extend(run, staff, prompt, outline)
        if len(outline.chapters) >= max(FEWEST_CHAPTERS, len(kept) + 1):
            return outline.course
    raise ModelError("The model could not revise the course, so it stays as it was. Try other words.")


async def _survey(run: Run, sources: Sequence[Source], interest: str, language: str) -> Findings:
    findings = Findings()
    query = Query(text=interest, language=language)

    async def enough() -> bool:
        return bool(findings.articles)

    asked = [source for source in sources if not (source.remote and source.kind is SourceKind.PAPER)]
    await search(run, ((source, query) for source in asked), findings, enough)
    for source, articles in findings.by_source.items():
        if not source.remote:
            about = await asyncio.to_thread(list, (a for a in articles if is_about(a, [interest])))
            articles[:] = about
    # A remote source may know the subject under the planner's words, though not under the learner's.
    if not findings.articles and not any(source.remote for source in findings.by_source):
        raise Insufficient(
            f"No source has anything on “{interest}”.{findings.excuse()} "
            "Try other words, or add a source of your own."
        )
    return findings


async def _extend(run: Run, staff: Staff, prompt: Prompt, outline: Outline) -> None:
    """Add the planner's chapters, the first of them as soon as the next one begins."""
    async with aclosing(staff.planner.ask_partially(run, prompt, PlanDraft, max_tokens=3000)) as replies:
        async for reply in replies:
            if isinstance(reply, PlanDraft):
                outline.scholarly = reply.scholarly
                for draft in reply.chapters:
                    outline.add(draft)
            elif not outline.chapters and isinstance(so_far := reply.get("chapters"), list) and so_far[1:]:
                with suppress(ValidationError):
                    outline.scholarly = reply.get("scholarly") is True
                    outline.add(ChapterDraft.model_validate(so_far[0]))
    await run.note("lesson/plan-checked", chapters=len(outline.chapters), rejected=dict(outline.rejected))
