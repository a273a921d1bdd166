"""Real work for the cycle to judge. Only what is shared is ever read, so nothing personal can reach it."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, exists, select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.courses import Course, Level
from syllabot.domain.lessons import Card, Exercise, Lesson, LessonSpec
from syllabot.domain.runs import Step
from syllabot.storage.articles import ArticleRow
from syllabot.storage.courses import Topic
from syllabot.storage.lesson_orders import LessonOrder, OrderState
from syllabot.storage.lessons import Cited, LessonRow, exercises_of
from syllabot.storage.runs import RunRow, StepRow, steps_of

_CANDIDATES = 10

_UNSENT = ~exists().where(LessonOrder.lesson_id == LessonRow.id, LessonOrder.state == OrderState.RELEASED)


class Sample(NamedTuple):
    lesson_id: int
    topic_id: int
    spec: LessonSpec
    lesson: Lesson
    unsent: bool


class Planned(NamedTuple):
    sample: Sample
    course: Course
    steps: list[Step]


def _shared_lessons(language: str, since: datetime) -> Select[LessonRow, Topic, bool]:
    return (
        select(LessonRow, Topic, _UNSENT.label("unsent"))
        .join(Topic, Topic.id == LessonRow.topic_id)
        .where(LessonRow.owner_id.is_(None), Topic.owner_id.is_(None), Topic.course.is_not(None))
        .where(LessonRow.language == language, LessonRow.created_at > since, ~LessonRow.recent)
        .order_by(LessonRow.id.desc())
        .limit(_CANDIDATES)
    )


async def fresh_lesson(session: AsyncSession, language: str, since: datetime) -> Sample | None:
    """The newest, and for choice one that has not gone out yet and could still be bettered."""
    found = (await session.execute(_shared_lessons(language, since))).all()
    for row, topic, unsent in sorted(found, key=lambda candidate: not candidate.unsent):
        if sample := await _sample(session, row, topic, unsent):
            return sample
    return None


async def fresh_course(session: AsyncSession, language: str, since: datetime) -> Planned | None:
    planned = exists().where(StepRow.run_id == LessonRow.run_id, StepRow.name == "lesson/plan-checked")
    first_lessons = _shared_lessons(language, since).where(planned)
    for row, topic, unsent in await session.execute(first_lessons):
        on_first_chapter = topic.course and topic.course.position_of(row.chapter_id) == 0
        if topic.course and on_first_chapter and (sample := await _sample(session, row, topic, unsent)):
            return Planned(sample, topic.course, await steps_of(session, row.run_id))
    return None


async def _sample(session: AsyncSession, row: LessonRow, topic: Topic, unsent: bool) -> Sample | None:
    assert topic.course
    articles = tuple(
        await session.scalars(select(ArticleRow.body).join(Cited).where(Cited.lesson_id == row.id))
    )
    if any(a.private for a in articles) or any(chapter.private for chapter in topic.course.chapters):
        return None
    chapter = topic.course.chapters[topic.course.position_of(row.chapter_id) or 0]
    spec = LessonSpec(interest=topic.interest, chapter=chapter, language=row.language, level=Level(row.level))
    exercises = tuple(exercise.body for exercise in await exercises_of(session, row.id))
    return Sample(
        row.id, topic.id, spec, Lesson(cards=row.cards, exercises=exercises, articles=articles), unsent
    )


async def was_asked_for(session: AsyncSession, run_kind: str, since: datetime) -> bool:
    return bool(
        await session.scalar(select(exists().where(RunRow.started_at >= since, RunRow.kind == run_kind)))
    )


async def put_in_lesson(
    session: AsyncSession, lesson_id: int, old: Card | Exercise, new: Card | Exercise
) -> bool:
    """Swap a verified part for a better one, unless anybody has been sent the lesson meanwhile."""
    states = await session.scalars(
        select(LessonOrder.state).where(LessonOrder.lesson_id == lesson_id).with_for_update()
    )
    row = await session.get(LessonRow, lesson_id)
    if row is None or OrderState.RELEASED in states.all():
        return False
    if isinstance(new, Card):
        row.cards = tuple(new if card == old else card for card in row.cards)
        return True
    for exercise in await exercises_of(session, lesson_id):
        if exercise.body == old:
            exercise.body = new
    return True
