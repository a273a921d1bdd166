"""Everything stored about one learner, found by following references, so that no new table is overlooked."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Row, Text, or_, select, tuple_, type_coerce, union
from sqlalchemy import Table as SqlTable
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.history import ExerciseMet, PastLesson
from syllabot.domain.lessons import Card
from syllabot.storage.courses import Topic
from syllabot.storage.explanations import ExplanationRow
from syllabot.storage.learners import Account
from syllabot.storage.lessons import ExerciseRow, LessonRow
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.storage.reviews import is_sound_for
from syllabot.storage.table import Stored, Table, in_batches, many

# Shared with others, but needed to make sense of a learner's own rows. The table "quizzes" holds exercises.
_CONTEXT = ("quizzes", "lessons", "topics", "feeds")
# Indexes and fingerprints of what is included, hashes of one-time codes, the operator's diagnostics,
# the raw pages of a book or pieces of a recording that is not yet a source, and the sound of lessons.
_LEFT_OUT = (
    "passages",
    "indexed_articles",
    "seen",
    "codes",
    "steps",
    "book_downloads",
    "recording_pieces",
    "spoken_lessons",
)

Rows = list[bytes]  # each a JSON object


async def export_rows(session: AsyncSession, learner_id: int) -> dict[str, Rows]:
    """Rows by table name."""
    tables = Table.metadata.sorted_tables
    wanted = _owned(learner_id)
    wanted[Table.metadata.tables[QuestionRow.__tablename__]] |= asked_by(learner_id)
    for table in reversed([table for table in tables if table.name in _CONTEXT]):
        used = [
            key.column.in_(select(key.parent).where(condition))
            for other, condition in wanted.items()
            for key in other.foreign_keys
            if key.references(table) and other is not table and other.name not in _LEFT_OUT
        ]
        wanted[table] = or_(*used, *([wanted[table]] if table in wanted else []))
    lessons = select(LessonRow.id).where(wanted[Table.metadata.tables[LessonRow.__tablename__]])
    wanted[Table.metadata.tables[ExplanationRow.__tablename__]] = ExplanationRow.lesson_id.in_(lessons)
    found = {}
    for table, condition in wanted.items():
        if table.name not in _LEFT_OUT:
            found[table.name] = await _as_json(session, table, condition)
    return found


async def exercises_met(
    session: AsyncSession, learner_id: int, already_read: Sequence[PastLesson]
) -> list[ExerciseMet]:
    """The sound exercises that a learner was asked or has answered, each with any topic and card that it has.

    Cards are slow to parse, so only those of other lessons than `already_read`, such as a group's, are read.
    """
    met = union(
        select(QuizItem.exercise_id).join(Quiz).where(Quiz.learner_id == learner_id),
        select(Attempt.exercise_id).where(Attempt.learner_id == learner_id),
    )
    exercises = (
        select(Topic.interest, ExerciseRow.body, ExerciseRow.lesson_id)
        .outerjoin_from(ExerciseRow, LessonRow, LessonRow.id == ExerciseRow.lesson_id)
        .outerjoin(Topic, Topic.id == LessonRow.topic_id)
        .where(ExerciseRow.id.in_(met), is_sound_for(learner_id))
        .order_by(ExerciseRow.id)
    )
    known = {lesson.lesson_id: lesson.cards for lesson in already_read}
    others = select(LessonRow.id, LessonRow.cards).where(
        LessonRow.id.in_(select(ExerciseRow.lesson_id).where(ExerciseRow.id.in_(met))),
        LessonRow.id.not_in(known),
    )
    cards: dict[tuple[int | None, int | None], Card] = {
        (lesson_id, position): card
        for lesson_id, taught in (*known.items(), *await many(session, others))
        for position, card in enumerate(taught)
    }
    return [
        ExerciseMet(topic, exercise, cards.get((lesson_id, exercise.card)))
        for topic, exercise, lesson_id in await many(session, exercises)
    ]


async def _as_json(session: AsyncSession, table: SqlTable, condition: ColumnElement[bool]) -> Rows:
    """The matching rows as JSON objects. Stored records are JSON already, and pass through unread."""
    records = [column for column in table.columns if isinstance(column.type, Stored)]
    # SQLAlchemy's names are of a subclass of str, which `to_json` would inspect again in every row.
    plain = [str(column.name) for column in table.columns if not isinstance(column.type, Stored)]
    line = b"%b" + b"".join(b',"%b":%%b' % column.name.encode() for column in records) + b"}"

    def written(row: Row[*tuple[Any, ...]]) -> bytes:
        opening = to_json(dict(zip(plain, row, strict=False)), bytes_mode="base64").removesuffix(b"}")
        return line % (opening, *[(text or "null").encode() for text in row[len(plain) :]])

    query = select(*(table.c[name] for name in plain), *(type_coerce(column, Text) for column in records))
    batches = in_batches(session, query.where(condition).order_by(*table.primary_key))
    return [written(row) async for batch in batches for row in batch]


def asked_by(learner_id: int) -> ColumnElement[bool]:
    """The condition that a question is this learner's. One asked in a group is stored under the group."""
    accounts = select(Account.user_id, Account.platform).where(Account.learner_id == learner_id)
    return tuple_(QuestionRow.asker, QuestionRow.platform).in_(accounts)


def _owned(learner_id: int) -> dict[SqlTable, ColumnElement[bool]]:
    """For each table, the rows that name the learner or, where it has no such column, are part of rows that do."""
    learners = Table.metadata.tables["learners"]
    owned: dict[SqlTable, ColumnElement[bool]] = {learners: learners.c.id == learner_id}
    for table in Table.metadata.sorted_tables:
        keys = [key for key in table.foreign_keys if key.ondelete == "CASCADE" and key.column.table in owned]
        if direct := [key.parent == learner_id for key in keys if key.references(learners)]:
            owned[table] = or_(*direct)
        elif keys:
            owned[table] = or_(*(k.parent.in_(select(k.column).where(owned[k.column.table])) for k in keys))
    return owned
