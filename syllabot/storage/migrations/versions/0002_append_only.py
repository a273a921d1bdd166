"""Have the database itself refuse to rewrite what has been learned."""

from alembic import op

revision = "0002"
down_revision = "0001"

_FIXED_COLUMNS = ("id", "skill", "origin", "text", "basis", "learned_on")
# What is refused, and when. A correction may follow its learner into a linked account, and out of existence.
_REFUSALS = (
    (
        "UPDATE",
        "learnings",
        " OR ".join(f"NEW.{column} <> OLD.{column}" for column in _FIXED_COLUMNS)
        + " OR NEW.learner_id IS NULL OR OLD.learner_id IS NULL",
    ),
    (
        "DELETE",
        "learnings",
        "OLD.learner_id IS NULL OR EXISTS (SELECT 1 FROM learners WHERE id = OLD.learner_id)",
    ),
    ("INSERT", "learnings", "EXISTS (SELECT 1 FROM learnings WHERE id = NEW.id)"),  # INSERT OR REPLACE
    ("UPDATE", "rulings", "TRUE"),
    ("DELETE", "rulings", "EXISTS (SELECT 1 FROM learnings WHERE id = OLD.learning_id)"),
    ("DELETE", "works", "EXISTS (SELECT 1 FROM topics WHERE id = OLD.topic_id)"),
)


def upgrade() -> None:
    for change, table, condition in _REFUSALS:
        name, message = f"{table}_refuse_{change.lower()}", f"'{table} are append-only'"
        trigger = f"CREATE TRIGGER {name} BEFORE {change} ON {table} FOR EACH ROW"
        if op.get_bind().dialect.name == "sqlite":
            op.execute(f"{trigger} WHEN {condition} BEGIN SELECT RAISE(ABORT, {message}); END")
        else:
            op.execute(
                f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"IF {condition} THEN RAISE integrity_constraint_violation USING MESSAGE = {message}; END IF; "
                f"RETURN {'OLD' if change == 'DELETE' else 'NEW'}; END $$"
            )
            op.execute(f"{trigger} EXECUTE FUNCTION {name}()")
