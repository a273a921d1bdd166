"""A day's lesson: collect, then write and check cards and quizzes side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from syllabot.agent.lesson.cards import write_card
from syllabot.agent.lesson.collect import Ranking, collect
from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.rank import rank
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.lesson.wording import require_language
from syllabot.agent.staff import Staff
from syllabot.domain.errors import Insufficient, ModelError, OverBudget, SyllabotError
from syllabot.domain.lesson import Assignment, Card, Lesson, Quiz, Stage
from syllabot.run import Run
from syllabot.sources.source import Source

SPARE_STRETCHES = 2  # the bound on replacing rejected cards
SMALL_LESSON_ARTICLES = 1
SMALL_LESSON_QUIZZES = 3

OnStage = Callable[[Stage], Awaitable[None]]


async def make_lesson(
    run: Run,
    staff: Staff,
    sources: Sequence[Source],
    assignment: Assignment,
    *,
    on_stage: OnStage | None = None,
    ranking: Ranking = rank,
) -> Lesson:
    """Whatever passed the verifier, if a card did. Raises `Exhausted`, or `Insufficient`."""
    require_language(staff.writer, assignment.language)
    assignment = sized_for(staff, assignment)
    if on_stage:
        await on_stage(Stage.COLLECTING)
    stretches, failed_sources = await collect(run, staff, sources, assignment, ranking=ranking)
    if on_stage:
        await on_stage(Stage.WRITING)
    chosen = stretches[: assignment.articles]
    if assignment.chapter.material:
        assignment = assignment.model_copy(update={"articles": len(chosen)})
    spares = stretches[assignment.articles :][:SPARE_STRETCHES]
    desk = QuizDesk(run, staff, chosen, assignment)
    async with asyncio.TaskGroup() as side_by_side:
        if not staff.writer.small:
            side_by_side.create_task(desk.fill())
        taught, errors = await _write_cards(run, staff, chosen, spares, assignment, desk)
        if on_stage and taught:
            await on_stage(Stage.CHECKING)
    if not taught:
        nothing = Insufficient(f"Nothing written about “{assignment.chapter.title}” passed the fact check.")
        raise errors[-1] if errors else nothing
    # A card that failed late has taken its quizzes with it.
    quizzes = await desk.fill()
    return assemble(taught, quizzes, assignment, failed_sources)


def sized_for(staff: Staff, assignment: Assignment) -> Assignment:
    if not staff.writer.small:
        return assignment
    articles = min(assignment.articles, SMALL_LESSON_ARTICLES)
    quizzes = min(assignment.quizzes, SMALL_LESSON_QUIZZES)
    return assignment.model_copy(update={"articles": articles, "quizzes": quizzes})


def assemble(
    taught: Sequence[tuple[Stretch, Card]],
    quizzes: Sequence[Quiz],
    assignment: Assignment,
    failed_sources: tuple[str, ...],
) -> Lesson:
    return Lesson(
        cards=tuple(card for _, card in taught),
        quizzes=tuple(quizzes),
        articles=tuple({stretch.article.id: stretch.article for stretch, _ in taught}.values()),
        marks=frozenset().union(*(stretch.marks for stretch, _ in taught)),
        failed_sources=failed_sources,
        complete=len(taught) >= assignment.articles and len(quizzes) >= assignment.quizzes,
    )


async def _write_cards(
    run: Run,
    staff: Staff,
    chosen: Sequence[Stretch],
    spares: list[Stretch],
    assignment: Assignment,
    desk: QuizDesk,
) -> tuple[list[tuple[Stretch, Card]], list[SyllabotError]]:
    """A stretch whose card is rejected gives its place to a spare. No failure stops the other places."""
    errors: list[SyllabotError] = []

    async def fill_place(stretch: Stretch) -> tuple[Stretch, Card] | None:
        while True:
            try:
                if card := await write_card(run, staff, stretch, assignment):
                    return stretch, card
            except (ModelError, OverBudget) as error:
                errors.append(error)
            desk.withdraw(stretch)
            if not spares or len(errors) >= len(chosen):
                return None
            desk.add(stretch := spares.pop(0))

    return [place for place in await asyncio.gather(*map(fill_place, chosen)) if place], errors
