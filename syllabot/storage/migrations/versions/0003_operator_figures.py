"""Index what the console reads, and add up the steps that were waiting for their day to end."""

import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_COUNTS = {"lesson/card-checked": ("drafted", "supported"), "lesson/quizzes-checked": ("checked", "passed")}
_UNCOUNTED = "date(at) > coalesce((SELECT max(day) FROM stage_days), '1970-01-01')"


def upgrade() -> None:
    _add_up_steps()
    op.drop_index("ix_outbox_finished_at", "outbox")
    op.drop_index("ix_steps_at", "steps")
    op.create_index("ix_outbox_state_finished_at_platform", "outbox", ["state", "finished_at", "platform"])
    op.create_index("ix_runs_status_started_at_kind", "runs", ["status", "started_at", "kind"])
    op.create_index("ix_steps_name_at", "steps", ["name", "at"])
    only = {"sqlite_where": sa.text("needs_operator = 1"), "postgresql_where": sa.text("needs_operator")}
    op.create_index("ix_steps_at", "steps", ["at"], **only)  # type: ignore[arg-type]


def _add_up_steps() -> None:
    database = op.get_bind()
    checked: Counter[tuple[object, str]] = Counter()
    passed = checked.copy()
    notes = sa.text(f"SELECT date(at), body FROM steps WHERE name = :name AND {_UNCOUNTED}")
    for name, keys in _COUNTS.items():
        for day, body in database.execute(notes, {"name": name}):
            match [json.loads(body)["detail"].get(key) for key in keys]:
                case [int(seen), int(let_through)]:
                    checked[day, name] += seen
                    passed[day, name] += let_through
    op.execute(
        "INSERT INTO stage_days (day, stage, steps, failed, usd, checked, passed) "
        "SELECT date(at), name, count(*), count(*) FILTER (WHERE NOT ok), sum(usd), 0, 0 "
        f"FROM steps WHERE {_UNCOUNTED} GROUP BY date(at), name"
    )
    filling = "UPDATE stage_days SET checked = :checked, passed = :passed WHERE day = :day AND stage = :stage"
    for (day, stage), seen in checked.items():
        figures = {"day": day, "stage": stage, "checked": seen, "passed": passed[day, stage]}
        database.execute(sa.text(filling), figures)
