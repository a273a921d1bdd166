"""Telling a whole backup from a damaged one.

SQLite reads a file that is cut short as if it ended in zeros, and keeps no checksum of its own. So a backup
carries one, in the two fields that SQLite's header leaves to applications.
"""

import sqlite3
import zlib
from contextlib import closing
from functools import partial
from pathlib import Path

from syllabot.domain.errors import SyllabotError
from syllabot.storage.table import PlainText, Stored, Table

_HEADER_BYTES = 100
_CHECKSUM, _APPLICATION = slice(60, 64), slice(68, 72)  # `user_version` and `application_id`
_OURS, _UNSET = b"Sylb", bytes(4)


def add_checksum(file: Path) -> None:
    with file.open("rb+") as backup:
        backup.seek(_APPLICATION.start)
        backup.write(_OURS)
        backup.flush()
        backup.seek(_CHECKSUM.start)
        backup.write(_checksum(file))


def require_whole(file: Path) -> None:
    try:
        damage = _damage(file)
    except OSError as error:
        raise SyllabotError(f"{file} cannot be read ({error.strerror}).") from None
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        damage = "SQLite cannot read it"
    if damage:
        raise SyllabotError(
            f"{file} is damaged, or is not Syllabot's ({damage}). Nothing was changed. Use a sound backup."
        )


def _damage(file: Path) -> str | None:
    with file.open("rb") as backup:
        header = backup.read(_HEADER_BYTES)
    if header[_CHECKSUM] != _UNSET or header[_APPLICATION] != _UNSET:
        return None if header[_CHECKSUM] == _checksum(file) else "its checksum does not match"
    # A backup by 0.1.0, a copy from before an upgrade, or a database's own file.
    with closing(sqlite3.connect(file)) as connection:
        (page_size,) = connection.execute("PRAGMA page_size").fetchone()
        if file.stat().st_size % page_size:
            return "it is cut short"
        if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return "it fails SQLite's integrity check"
        return _garbled_text(connection)


def _garbled_text(connection: sqlite3.Connection) -> str | None:
    """Neither kind of column is ever given a NUL, and records are always JSON."""
    for name, table in Table.metadata.tables.items():
        present = {row[0] for row in connection.execute("SELECT name FROM pragma_table_info(?)", (name,))}
        for column in (column for column in table.columns if column.name in present):
            if not isinstance(column.type, PlainText | Stored):
                continue
            value = f'"{column.name}"'
            garbled = f"instr(CAST({value} AS BLOB), x'00')"
            if isinstance(column.type, Stored):
                garbled += f" OR {value} IS NOT NULL AND NOT json_valid({value})"
            if connection.execute(f'SELECT 1 FROM "{name}" WHERE {garbled}').fetchone():
                return f"a row of {name} is garbled"
    return None


def _checksum(file: Path) -> bytes:
    """Of every byte but its own four."""
    with file.open("rb") as backup:
        header = bytearray(backup.read(_HEADER_BYTES))
        del header[_CHECKSUM]
        value = zlib.crc32(header)
        for block in iter(partial(backup.read, 2**20), b""):
            value = zlib.crc32(block, value)
    return value.to_bytes(4)
