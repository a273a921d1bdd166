"""A day's lesson: collect, then write and check cards and quizzes side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from syllabot.agent.lesson.cards import write_card
from syllabot.agent.lesson.collect import Ranking, collect
from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.rank import rank
from syllabot.agent.lesson.stretches import Stretch
from syllabot.agent.staff import Staff
from syllabot.agent.wording import require_lesson_language
from syllabot.domain.errors import Insufficient, ModelError, OverBudget, SyllabotError
from syllabot.domain.lesson import Assignment, Card, Exhausted, Lesson, Quiz, Stage
from syllabot.run import Run
from syllabot.sources.source import Source

SPARE_STRETCHES = 2  # the bound on replacing rejected cards
SMALL_LESSON_ARTICLES = 1
SMALL_LESSON_QUIZZES = 3

OnStage = Callable[[Stage], Awaitable[None]]


async def _unwatched(stage: Stage) -> None:
    pass


async def make_lesson(
    run: Run,
    staff: Staff,
    sources: Sequence[Source],
    assignment: Assignment,
    *,
    on_stage: OnStage = _unwatched,
    ranking: Ranking = rank,
) -> Lesson:
    """Whatever passed the verifier, if a card did. Raises `Exhausted`, or `Insufficient`."""
    require_lesson_language(staff.writer, assignment.language)
    assignment = sized_for(staff, assignment)
    await on_stage(Stage.COLLECTING)
    stretches, failed_sources = await collect(run, staff, sources, assignment, ranking=ranking)
    if assignment.chapter.material:
        assignment = assignment.model_copy(update={"articles": min(assignment.articles, len(stretches))})
    await on_stage(Stage.WRITING)
    taught, desk = await _write(run, staff, stretches, assignment, on_stage)
    # A small writer or a scheduled run begins on its quizzes only now, and a failed card takes its own with it.
    quizzes = await desk.fill([card for _, card in taught])
    return assemble(taught, quizzes, assignment, failed_sources)


def sized_for(staff: Staff, assignment: Assignment) -> Assignment:
    if not staff.writer.profile.small_jobs:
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


async def _write(
    run: Run, staff: Staff, stretches: Sequence[Stretch], assignment: Assignment, on_stage: OnStage
) -> tuple[list[tuple[Stretch, Card]], QuizDesk]:
    """A stretch whose card is rejected gives its place to a spare. No failure stops the other places."""
    chosen = stretches[: assignment.articles]
    spares = list(stretches[len(chosen) :][:SPARE_STRETCHES])
    desk = QuizDesk(run, staff, chosen, assignment)
    errors: list[SyllabotError] = []
    side_by_side = asyncio.TaskGroup()

    def write_quizzes() -> None:
        if not staff.writer.profile.small_jobs and not run.scheduled:
            side_by_side.create_task(desk.fill())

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
            write_quizzes()

    try:
        async with side_by_side:
            places = [side_by_side.create_task(fill_place(stretch)) for stretch in chosen]
            write_quizzes()
            await asyncio.wait(places)
            # With small jobs, its quizzes are still to come.
            await on_stage(Stage.WRITING if staff.writer.profile.small_jobs else Stage.CHECKING)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None  # such as a database outage, which callers know by its type
    if taught := [place for task in places if (place := task.result())]:
        return taught, desk
    # A small writer would write the same tomorrow, so its course must move on.
    kind = Exhausted if staff.writer.profile.small_jobs else Insufficient
    nothing = kind(f"Nothing written about “{assignment.chapter.title}” passed the fact check.")
    raise errors[-1] if errors else nothing
