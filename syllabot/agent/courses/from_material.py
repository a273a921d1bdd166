"""Chapters that follow a learner's own material, in its own order."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from pydantic import BaseModel, Field

from syllabot.agent.courses.outline import LONGEST_TITLE, ChapterDraft, Outline
from syllabot.agent.relevance import covers, is_about, subject_terms
from syllabot.agent.wording import fault
from syllabot.cancelling import cancel_all
from syllabot.domain.articles import Article
from syllabot.domain.courses import FEWEST_CHAPTERS
from syllabot.domain.errors import ModelError
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.chunks import Chunk, cut
from syllabot.text.languages import is_in_language
from syllabot.text.sentences import terms

_SKIMMED_CHARACTERS = 100_000
_GLIMPSES = 3  # chunks of a part that the planner sees the start of


class PartName(BaseModel):
    title: str
    goal: str
    concepts: list[str] = Field(min_length=1, max_length=4)


class ShortPartName(BaseModel):
    goal: str
    title: str


def chunks_about(interest: str, articles: Sequence[Article], *, only_source: bool = False) -> list[Chunk]:
    """The chunks of the document named for the interest or, failing that, of all that are about it."""
    documents: defaultdict[str, list[Article]] = defaultdict(list)  # the parts of a book share its address
    for article in articles:
        documents[article.url or article.publisher or article.id].append(article)
    wanted = subject_terms(interest)
    named = [parts for parts in documents.values() if subject_terms(parts[0].title) == wanted]
    chosen = named or [
        parts
        for parts in documents.values()
        if 3 * sum(is_about(part, [interest]) for part in parts) >= len(parts)
    ]
    if only_source and len(documents) == 1 and _may_concern(interest, articles):
        chosen = list(documents.values())
    chunks = (chunk for parts in chosen for part in parts for chunk in cut(part))
    return list({chunk.id: chunk for chunk in chunks}.values())


def _may_concern(interest: str, parts: Sequence[Article]) -> bool:
    """Whether a document that was handed in for the interest mentions it, or is in another script."""
    text = " ".join(f"{part.title} {part.text}" for part in parts)[:_SKIMMED_CHARACTERS]
    other_script = is_in_language(interest, "en") != is_in_language(text, "en")
    return other_script or covers(set(terms(text)), subject_terms(interest))


def divide(chunks: Sequence[Chunk], per_lesson: int) -> list[Sequence[Chunk]]:
    """Split into enough parts for a whole course if the material allows, or else a lesson's worth in each."""
    count = FEWEST_CHAPTERS if len(chunks) >= FEWEST_CHAPTERS else -(-len(chunks) // per_lesson)
    even = [-(-len(chunks) * part // count) for part in range(count + 1)]
    slack = len(chunks) // count // 3
    cuts = [0, *(_nearest_break(chunks, position, slack) for position in even[1:-1]), len(chunks)]
    return [chunks[start:end] for start, end in pairwise(cuts)]


def _nearest_break(chunks: Sequence[Chunk], position: int, slack: int) -> int:
    def weakness(cut_at: int) -> tuple[bool, bool, int]:
        before, after = chunks[cut_at - 1], chunks[cut_at]
        return after.position > 0, before.heading == after.heading, abs(cut_at - position)

    return min(range(position - slack, position + slack + 1), key=weakness)


async def follow(run: Run, planner: ChatModel, parts: Sequence[Sequence[Chunk]], outline: Outline) -> None:
    """Add a chapter for each part. No part is lost for want of a good name."""
    naming = [
        asyncio.create_task(_name(run, planner, part, heading, outline.language))
        for part, heading in zip(parts, _telling_headings(parts, outline.interest), strict=True)
    ]
    try:
        for part, task in zip(parts, naming, strict=True):
            name = await task
            draft = ChapterDraft(
                **name.model_dump(),
                level=outline.natural_level,
                search_hints=[part[0].article.title],
            )
            material = tuple(chunk.id for chunk in part)
            if not outline.add(draft, material):
                outline.append(
                    draft.model_copy(update={"title": _spare_title(draft, part, outline)}), material
                )
    finally:
        await cancel_all(naming)


def _telling_headings(parts: Sequence[Sequence[Chunk]], interest: str) -> Iterator[str]:
    """Each part's heading, or "" where it repeats an earlier one or the interest."""
    used = {subject_terms(interest)}
    for part in parts:
        yield "" if (words := subject_terms(part[0].heading)) in used else part[0].heading
        used.add(words)


def _spare_title(refused: ChapterDraft, part: Sequence[Chunk], outline: Outline) -> str:
    """What its goal is about, or else its title with the number of times that it has been used."""
    from_goal = refused.goal.removeprefix("Explain ").rstrip(".")
    taken = [chapter.title.casefold() for chapter in outline.chapters]
    if (
        from_goal != refused.goal.rstrip(".")
        and from_goal.casefold() not in taken
        and not fault(from_goal, "en")
    ):
        return f"{from_goal[0].upper()}{from_goal[1:]}"[:LONGEST_TITLE]
    label = _label(part)
    return f"{label} ({uses + 1})" if (uses := sum(t.startswith(label.casefold()) for t in taken)) else label


def _label(part: Sequence[Chunk]) -> str:
    return (part[0].heading or part[0].article.title)[:80]


async def _name(run: Run, planner: ChatModel, part: Sequence[Chunk], heading: str, language: str) -> PartName:
    with suppress(ModelError):
        if not planner.profile.small_jobs:
            glimpses = part[:: -(-len(part) // _GLIMPSES)]
            prompt = render("lesson/part", chunks=glimpses, language=language)
            return await planner.ask(run, prompt, PartName, max_tokens=250)
        prompt = render("lesson/small/part", chunk=part[0])
        name = await planner.ask(run, prompt, ShortPartName, max_tokens=70)
        return PartName(title=heading or name.title, goal=name.goal, concepts=[heading or name.title])
    return PartName(title=_label(part), goal="", concepts=[_label(part)])
