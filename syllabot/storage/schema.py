"""Bringing a database up to this release's schema."""

from sqlalchemy import Connection

from syllabot.storage.database import Database


async def migrate(database: Database) -> None:
    async with database.writer.begin() as connection:
        await connection.run_sync(_upgrade)


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "syllabot.storage:migrations")
    command.upgrade(config, "head")
