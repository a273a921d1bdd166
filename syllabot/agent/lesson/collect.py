"""Finds today's stretches."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from syllabot.agent.lesson.rank import Harvest, rank, subject_terms
from syllabot.agent.lesson.search import Findings, search
from syllabot.agent.lesson.small import facts
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.staff import Staff
from syllabot.agent.wording import LARGER_MODEL, is_in_language
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.errors import ModelError, UnsupportedLanguage
from syllabot.domain.lesson import AllMuted, AllSeen, Assignment, ExhaustedInOutage, NothingFound
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.sources.source import Query, Source

ENOUGH_ARTICLES = 3
RECENT = timedelta(days=14)
EVERYTHING = Query(text="", limit=2000)  # of a source on this machine, in its own order

Ranking = Callable[[Sequence[Article], Assignment], Harvest]


class Collection(NamedTuple):
    stretches: list[Stretch]  # best first
    failed_sources: tuple[str, ...]


class NextQuery(BaseModel):
    action: Literal["widen", "narrow", "rephrase"]
    query: str = Field(min_length=2, max_length=120)


async def collect(
    run: Run, staff: Staff, sources: Sequence[Source], assignment: Assignment, *, ranking: Ranking = rank
) -> Collection:
    """Raises `Exhausted` if the sources hold nothing new for the chapter, `Insufficient` if they are down."""
    sources = [source for source in sources if _suits(source, assignment)]
    findings, queries = Findings(), [await _first_query(run, staff, assignment)]

    async def harvest() -> Harvest:
        found = await asyncio.to_thread(ranking, findings.articles, assignment)
        return await asyncio.to_thread(_plain_enough, found) if staff.writer.profile.small_jobs else found

    async def enough() -> bool:
        return (await harvest()).articles >= ENOUGH_ARTICLES

    await search(run, _requests(sources, queries[0], assignment), findings, enough)
    found = await harvest()
    # A wider query would only draw other chapters from the reference.
    roomy = [
        source
        for source in sources
        if source in findings.by_source and source.kind is not SourceKind.REFERENCE
    ]
    is_search = roomy and not _is_given(assignment)
    if is_search and found.articles < ENOUGH_ARTICLES:
        queries.append(await _wider_query(run, staff, assignment, queries[0], found))
        await search(run, _requests(roomy, queries[1], assignment), findings, enough)
        found = await harvest()
    await run.note(
        "lesson/collect",
        ok=bool(found.stretches),
        queries=list(queries),
        found=len(findings.articles),
        usable=found.articles if is_search else None,
        skipped=dict(+found.skipped),
        failed=list(findings.failed),
    )
    if found.stretches:
        return Collection(found.stretches, tuple(findings.failed))
    if found.skipped["not English"] and not found.skipped["already seen"]:
        raise UnsupportedLanguage(
            f"The model {staff.writer.name} teaches from English text only. {LARGER_MODEL}"
        )
    # One source that is always down must not hold a course still, nor an outage skip a chapter.
    nothing_new = f"The sources hold nothing new on “{assignment.chapter.title}”."
    if findings.failed and found.skipped["already seen"]:
        raise ExhaustedInOutage(nothing_new)
    if findings.by_source and not findings.failed:
        kind = (
            AllMuted if found.skipped["muted"] else AllSeen if found.skipped["already seen"] else NothingFound
        )
        raise kind(nothing_new)
    raise findings.nothing_on(assignment.chapter.title)


def _plain_enough(found: Harvest) -> Harvest:
    stretches = [stretch for stretch in found.stretches if facts.can_teach(stretch)]
    left_out = Counter(
        "too dense" if is_in_language(stretch.passage.text, "en") else "not English"
        for stretch in set(found.stretches) - set(stretches)
    )
    return Harvest(stretches, found.skipped + left_out)


def _is_given(assignment: Assignment) -> bool:
    """The material is settled, so no other query would help."""
    return bool(assignment.chapter.material) or assignment.follows_own_feeds


def _suits(source: Source, assignment: Assignment) -> bool:
    if source.remote and (assignment.chapter.private or assignment.chapter.material):
        return False
    return assignment.scholarly or not (source.remote and source.kind is SourceKind.PAPER)


def _requests(sources: Sequence[Source], text: str, assignment: Assignment) -> Iterator[tuple[Source, Query]]:
    since = (datetime.now(UTC) - RECENT).date() if assignment.recent else None
    for source in sources:
        if assignment.chapter.material and source.kind is SourceKind.DOCUMENT:
            yield source, EVERYTHING
        else:
            named = within(assignment.interest, text) if source.kind is SourceKind.REFERENCE else text
            yield source, Query(text=named, language=assignment.language, since=since)


async def _first_query(run: Run, staff: Staff, assignment: Assignment) -> str:
    chapter = assignment.chapter
    query = next(iter(chapter.search_hints), "") or within(assignment.interest, chapter.title)
    latest = assignment.reflections[0].figures if assignment.reflections else {}
    if latest.get("usable_articles", ENOUGH_ARTICLES) >= ENOUGH_ARTICLES or _is_given(assignment):
        return query
    narrower = within(assignment.interest, next(iter(chapter.concepts), chapter.title))
    return await choose_query(run, staff, assignment, query, None) or narrower


async def _wider_query(run: Run, staff: Staff, assignment: Assignment, tried: str, found: Harvest) -> str:
    spare = [hint for hint in assignment.chapter.search_hints if hint != tried]
    return await choose_query(run, staff, assignment, tried, found) or (*spare, assignment.interest)[0]


async def choose_query(
    run: Run, staff: Staff, assignment: Assignment, query: str, found: Harvest | None
) -> str | None:
    """The model sees counts and reflections, and no article's words."""
    if staff.writer.profile.small_jobs:
        return None
    prompt = render("lesson/query", assignment=assignment, query=query, found=found)
    try:
        choice = await staff.writer.ask(run, prompt, NextQuery, max_tokens=100)
    except ModelError:
        return None
    await run.note("lesson/requery", decision=True, action=choice.action, query=choice.query)
    return choice.query


def within(interest: str, phrase: str) -> str:
    return phrase if subject_terms(interest) <= subject_terms(phrase) else f"{interest} {phrase}"
