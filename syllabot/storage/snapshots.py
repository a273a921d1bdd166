"""Whole copies of a SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from syllabot.domain.errors import SyllabotError


def snapshot(source: Path, target: Path) -> None:
    """Copy the database as it stands at one moment, while others go on writing to it."""
    with whole_or_absent(target) as draft, closing(sqlite3.connect(source, timeout=30)) as connection:
        connection.execute("VACUUM INTO ?", (str(draft),))


@contextmanager
def whole_or_absent(target: Path) -> Iterator[Path]:
    """A file that gets the name `target` only once it is complete."""
    try:
        with TemporaryDirectory(prefix=".syllabot-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            yield draft
            draft.chmod(0o600)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SyllabotError(f"{target} could not be written ({reason}). Nothing was changed.") from None
