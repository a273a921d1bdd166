"""Record when a lesson arrives, and untick the chapters that were provably neither taught nor skipped."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_LESSONS_THAT_END_A_CHAPTER = 3


def upgrade() -> None:
    op.add_column("learners", sa.Column("planned_at", sa.DateTime()))
    op.add_column("enrolments", sa.Column("stalled", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("lessons", sa.Column("made_from", sa.Text()))
    op.add_column("sittings", sa.Column("delivered_at", sa.DateTime()))
    op.add_column("outbox", sa.Column("delivers", sa.Integer()))
    op.create_index("ix_lessons_made_from", "lessons", ["made_from"])
    op.create_index("ix_outbox_delivers", "outbox", ["delivers"])
    _record_deliveries()
    op.drop_index("ix_sittings_learner_id_state", "sittings")
    op.create_index(
        "ix_sittings_learner_id_state_delivered_at", "sittings", ["learner_id", "state", "delivered_at"]
    )
    # A learner whose last lesson is dated in the future is then found by the tick, and gets tomorrow's.
    op.execute(
        "UPDATE learners SET planned_at = "
        "(SELECT max(act_at) FROM sittings WHERE learner_id = learners.id AND state = 'RELEASED')"
    )
    op.create_index("ix_learners_planned_at", "learners", ["planned_at"])
    _forget_unseen_material()
    _untick()


def _run(statement: str, **values: object) -> list[Any]:
    result = op.get_bind().execute(sa.text(statement), values)
    return list(result) if result.returns_rows else []


def _record_deliveries() -> None:
    """A lesson is taken to have arrived unless its notice says otherwise and nobody has answered or saved any of it."""
    op.execute("UPDATE sittings SET delivered_at = act_at WHERE state = 'RELEASED'")
    for notice_id, arguments in _run(
        "SELECT id, arguments FROM outbox WHERE notice IN ('cards', 'room_cards') "
        "AND state IN ('WAITING', 'SENDING', 'FAILED') AND message_id IS NULL "
        # What an agent saved over MCP was shown there, and waits for a terminal that may never be opened.
        "AND platform <> 'TERMINAL'"
    ):
        sitting_id = json.loads(arguments)["sitting_id"]
        _run("UPDATE outbox SET delivers = :sitting WHERE id = :id", sitting=sitting_id, id=notice_id)
        _run(
            "UPDATE sittings SET delivered_at = NULL WHERE id = :id "
            "AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE sitting_id = :id) "
            "AND NOT EXISTS (SELECT 1 FROM rounds JOIN questions ON round_id = rounds.id "
            "JOIN attempts ON question_id = questions.id WHERE sitting_id = :id)",
            id=sitting_id,
        )


_LESSONS = "FROM sittings JOIN lessons ON lessons.id = lesson_id WHERE state = 'RELEASED'"


def _forget_unseen_material() -> None:
    """Or it would be passed over as already read. The lessons stay, and shared ones are sent as they are."""
    unseen: defaultdict[int, set[str]] = defaultdict(set)
    for learner_id, marks in _run(f"SELECT learner_id, marks {_LESSONS} AND delivered_at IS NULL"):
        unseen[learner_id].update(json.loads(marks))
    for learner_id, marks in unseen.items():
        for (had,) in _run(
            f"SELECT marks {_LESSONS} AND delivered_at IS NOT NULL AND learner_id = :id", id=learner_id
        ):
            marks.difference_update(json.loads(had))
        for mark in marks:
            _run("DELETE FROM seen WHERE learner_id = :id AND mark = :mark", id=learner_id, mark=mark)


def _untick() -> None:
    """Skips were not recorded, so a chapter without a lesson stays done unless something shows how it was ticked."""
    ran_out = _chapters_that_ran_out()
    suspects = _run(
        "SELECT enrolments.id, learner_id, role, active, finished, chapter, done, lessons_on_chapter, "
        "coalesce(own_course, course) AS course, platform, chat_id, thread_id "
        "FROM enrolments JOIN topics ON topics.id = topic_id JOIN learners ON learners.id = learner_id "
        "WHERE coalesce(own_course, course) IS NOT NULL AND chat_id <> '' "
        "AND (done <> '[]' OR lessons_on_chapter > 0)"
    )
    delivered: defaultdict[tuple[int, str], int] = defaultdict(int)
    lost = delivered.copy()
    for enrolment_id, title, sent, arrived in _run(
        f"SELECT enrolment_id, chapter_title, count(*), count(delivered_at) {_LESSONS} AND NOT recent "
        "GROUP BY enrolment_id, chapter_title"
    ):
        delivered[enrolment_id, title], lost[enrolment_id, title] = arrived, sent - arrived
    for row in suspects:
        titles, done = (
            [chapter["title"] for chapter in json.loads(row.course)["chapters"]],
            set(json.loads(row.done)),
        )
        untaught = [
            position
            for position, title in enumerate(titles)
            if title in done
            and not delivered[row.id, title]
            # A group has no way to skip.
            and (
                row.role == "ROOM"
                or position in ran_out[row.id]
                or lost[row.id, title] >= _LESSONS_THAT_END_A_CHAPTER
            )
        ]
        begun = delivered[row.id, titles[row.chapter]]
        if not untaught and row.lessons_on_chapter <= begun:
            continue
        _run(
            "UPDATE enrolments SET done = :done, chapter = :chapter, lessons_on_chapter = :lessons WHERE id = :id",
            done=json.dumps(sorted(done - {titles[position] for position in untaught}), ensure_ascii=False),
            chapter=untaught[0] if untaught and not (begun or row.finished) else row.chapter,
            lessons=min(row.lessons_on_chapter, begun),
            id=row.id,
        )
        if untaught and row.active:
            _post_notice(row, len(untaught))


def _chapters_that_ran_out() -> defaultdict[int, set[int]]:
    """Each enrolment's positions, from the traces. Those from before a change of plan may have moved."""
    positions: defaultdict[int, set[int]] = defaultdict(set)
    for run_id, body in _run(
        "SELECT runs.id, body FROM steps JOIN runs ON runs.id = run_id WHERE name = 'chapter ran out of sources' "
        "AND NOT EXISTS (SELECT 1 FROM runs AS later WHERE later.learner_id = runs.learner_id "
        "AND later.kind = 'roadmap' AND later.started_at >= runs.started_at)"
    ):
        # The sitting may be gone, and a run's subject is its course's title.
        found = _run(
            "SELECT enrolment_id FROM sittings WHERE id = :id", id=int(run_id.split("-")[1])
        ) or _run(
            "SELECT enrolments.id FROM enrolments JOIN runs "
            "ON runs.learner_id = enrolments.learner_id AND subject = title WHERE runs.id = :id",
            id=run_id,
        )
        if len(found) == 1:
            positions[found[0][0]].add(json.loads(body)["detail"]["chapter"] - 1)
    return positions


def _post_notice(row: Any, count: int) -> None:
    posting = sa.text(
        "INSERT INTO outbox (key, learner_id, notice, arguments, urgent, state, due_at, try_at, tries, unconfirmed, "
        "platform, chat_id, thread_id) VALUES (:key, :learner_id, 'chapters_reopened', :arguments, :urgent, "
        "'WAITING', :now, :now, 0, 0, :platform, :chat_id, :thread_id)"
    ).bindparams(sa.bindparam("now", type_=sa.DateTime()))
    values = {
        "key": f"reopened:{row.id}",
        "arguments": json.dumps({"enrolment_id": row.id, "count": count}),
        "urgent": False,
        "now": datetime.now(UTC).replace(tzinfo=None),
    }
    address = {name: getattr(row, name) for name in ("learner_id", "platform", "chat_id", "thread_id")}
    op.get_bind().execute(posting, values | address)
