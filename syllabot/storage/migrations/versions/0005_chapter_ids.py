"""Know a chapter by its id, where rows held its position or its title."""

import json
import zlib
from functools import lru_cache

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_index("ix_lessons_topic_id_chapter_level_owner_id", "lessons")
    op.alter_column("lessons", "chapter", new_column_name="chapter_id")
    op.alter_column("enrolments", "chapter", new_column_name="chapter_id")
    _number_lessons()
    _number_enrolments()
    op.create_index(
        "ix_lessons_topic_id_chapter_id_level_owner_id",
        "lessons",
        ["topic_id", "chapter_id", "level", "owner_id"],
    )


def _first_id(title: str) -> int:
    return zlib.crc32(title.encode()) % 1_000_000


@lru_cache(maxsize=256)
def _chapters(course: str | None) -> dict[int, str]:
    """Titles by the ids that a stored course's chapters get when it is read."""
    titles: dict[int, str] = {}
    for chapter in json.loads(course)["chapters"] if course else ():
        chapter_id = _first_id(chapter["title"])
        while chapter_id in titles:
            chapter_id += 1
        titles[chapter_id] = chapter["title"]
    return titles


def _update(statement: str, rows: list[dict[str, object]]) -> None:
    if rows:
        op.get_bind().execute(sa.text(statement), rows)


def _number_lessons() -> None:
    lessons = op.get_bind().exec_driver_sql(
        "SELECT lessons.id, chapter_title, coalesce(own_course, course) FROM lessons "
        "JOIN topics ON topics.id = lessons.topic_id "
        "LEFT JOIN enrolments ON enrolments.topic_id = topics.id AND learner_id = lessons.owner_id"
    )
    rows: list[dict[str, object]] = []
    for lesson_id, title, course in lessons:
        ids = (chapter_id for chapter_id, named in _chapters(course).items() if named == title)
        rows.append({"id": lesson_id, "chapter": next(ids, _first_id(title))})
    _update("UPDATE lessons SET chapter_id = :chapter WHERE id = :id", rows)


def _number_enrolments() -> None:
    enrolments = op.get_bind().exec_driver_sql(
        "SELECT enrolments.id, chapter_id, done, coalesce(own_course, course) FROM enrolments "
        "JOIN topics ON topics.id = topic_id"
    )
    rows: list[dict[str, object]] = []
    for enrolment_id, position, done, course in enrolments:
        chapters, titles = _chapters(course), json.loads(done)
        ids = [chapter_id for chapter_id, title in chapters.items() if title in titles]
        rows.append({"id": enrolment_id, "chapter": [*chapters, 0][position], "done": json.dumps(ids)})
    _update("UPDATE enrolments SET chapter_id = :chapter, done = :done WHERE id = :id", rows)
