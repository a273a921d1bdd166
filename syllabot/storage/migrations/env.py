"""Alembic's entry point. The caller lends its connection, so schema and version commit together."""

from alembic import context

from syllabot.storage.table import Table

context.configure(connection=context.config.attributes["connection"], target_metadata=Table.metadata)
context.run_migrations()
