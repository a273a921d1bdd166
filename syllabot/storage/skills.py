"""A learner's skills in a course, and the exercises that each can be asked with."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import exists, select, true, type_coerce
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.exercises import Exercise
from syllabot.domain.mastery import Skill
from syllabot.domain.record import Record
from syllabot.domain.reviews import Memory
from syllabot.domain.rotation import Askable
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.quizzes import Attempt, QuizItem
from syllabot.storage.reviews import MEMORY, Review, can_be_asked, is_sound_for, reviews_of
from syllabot.storage.table import Stored, many


class _Concept(Record):
    """The one field of a stored exercise that progress needs, and far quicker to parse than the whole."""

    concept: str


async def skills_of(
    session: AsyncSession,
    enrolment: EnrolmentRow,
    chapter_ids: Collection[int] | None = None,
    *,
    met: bool | None = None,
) -> list[Skill]:
    """Those that the learner has been taught or has answered, in the whole course or in some chapters.

    With `met`, only those that are met, or only those that are not.
    """
    learner_id, concept = enrolment.learner_id, type_coerce(ExerciseRow.body, Stored(_Concept))
    columns = (ExerciseRow.id, LessonRow.id, LessonRow.chapter_id, concept, ExerciseRow.for_placement)
    wanted = true() if chapter_ids is None else LessonRow.chapter_id.in_(chapter_ids)
    answered = reviews_of(learner_id).with_only_columns(*columns, *MEMORY)
    answered = answered.where(LessonRow.topic_id == enrolment.topic_id, wanted)
    if met is not None:
        answered = answered.where(Review.met_on.is_not(None) if met else Review.met_on.is_(None))
    if chapter_ids is not None:
        # Or SQLite would go through all of the learner's reviews, at the end of each quiz.
        on_chapters = (
            select(ExerciseRow.id).join(LessonRow).where(LessonRow.topic_id == enrolment.topic_id, wanted)
        )
        answered = answered.where(Review.exercise_id.in_(on_chapters.correlate(None)))
    reviewed = exists().where(Review.learner_id == learner_id, Review.exercise_id == ExerciseRow.id)
    delivered = select(LessonOrder.lesson_id).where(
        LessonOrder.enrolment_id == enrolment.id, LessonOrder.delivered_at.is_not(None)
    )
    unanswered = (
        select(*columns)
        .join_from(ExerciseRow, LessonRow)
        .where(LessonRow.id.in_(delivered), wanted, ExerciseRow.skill_id.is_(None))
        .where(~reviewed, can_be_asked(learner_id))
    )
    rows: list[Sequence[Any]] = [*await many(session, answered)]
    if not met:
        rows += await many(session, unanswered)
    return sorted(
        Skill(
            skill_id,
            lesson_id,
            chapter_id,
            body.concept,
            not for_placement,
            Memory(*memory) if memory else None,
        )
        for skill_id, lesson_id, chapter_id, body, for_placement, *memory in rows
    )


async def exercises_of_skills(
    session: AsyncSession, learner_id: int, skill_ids: Collection[int]
) -> dict[int, list[Askable]]:
    """By skill. What was made from a withdrawn or reported exercise is left out with it."""
    theirs = (Attempt.learner_id == learner_id, Attempt.exercise_id == ExerciseRow.id)
    last = (  # for the greatest date, SQLite would go back through the learner's whole history
        select(column).where(*theirs).order_by(Attempt.id.desc()).limit(1).scalar_subquery()
        for column in (Attempt.id, Attempt.local_date)
    )
    found = select(ExerciseRow, *last).where(
        ExerciseRow.id.in_(skill_ids) | ExerciseRow.skill_id.in_(skill_ids), is_sound_for(learner_id)
    )
    families: dict[int, int] = {}
    by_skill = defaultdict(list)
    for row, attempt_id, day in await session.execute(found.order_by(ExerciseRow.id)):
        if family := families.get(row.origin_id) if row.origin_id else row.id:
            families[row.id] = family
            by_skill[row.root_id].append(Askable(row.id, family, row.body, attempt_id or 0, day))
    return dict(by_skill)


async def chapters_asked(session: AsyncSession, quiz_id: int) -> dict[int, tuple[int, int]]:
    """The topic's and the chapter's id, by the id of each question of a quiz."""
    asked = (
        select(QuizItem.id, LessonRow.topic_id, LessonRow.chapter_id)
        .join_from(QuizItem, ExerciseRow)
        .join(LessonRow)
        .where(QuizItem.quiz_id == quiz_id, ~LessonRow.recent)
    )
    return {item_id: (topic_id, chapter_id) for item_id, topic_id, chapter_id in await session.execute(asked)}


async def add_to_skill(session: AsyncSession, origin_id: int, exercises: Collection[Exercise]) -> None:
    """Store further exercises, for all who have the lesson. Nothing is stored if that has been erased meanwhile."""
    if origin := await session.get(ExerciseRow, origin_id):
        session.add_all(
            ExerciseRow(
                lesson_id=origin.lesson_id,
                owner_id=origin.owner_id,
                origin_id=origin.id,
                skill_id=origin.root_id,
                body=exercise,
            )
            for exercise in exercises
        )


async def placement_exercises(
    session: AsyncSession, enrolment: EnrolmentRow, chapter_id: int, language: str, owner_id: int | None
) -> list[ExerciseRow]:
    """Those that were written on a chapter for this owner, or for all, and that the learner has not answered."""
    learner_id = enrolment.learner_id
    answered = exists().where(Attempt.learner_id == learner_id, Attempt.exercise_id == ExerciseRow.id)
    written = (
        select(ExerciseRow)
        .join(LessonRow)
        .where(LessonRow.topic_id == enrolment.topic_id, LessonRow.chapter_id == chapter_id)
        .where(LessonRow.language == language, LessonRow.owner_id == owner_id)
        .where(ExerciseRow.for_placement, is_sound_for(learner_id), ~answered)
    )
    return list(await session.scalars(written.order_by(ExerciseRow.id)))
