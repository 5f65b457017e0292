"""A copy of the whole store in one SQLite file, whichever database it came from."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import IntegrityError

from kg.errors import BadInputError, UnavailableError
from kg.store import disk
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.tables import access_keys, audit_chain, metadata

_SQLITE = b"SQLite format 3\0"


def backup(database: RunDatabase, file: Path) -> None:
    """A consistent snapshot: runs may go on meanwhile."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / "runs.sqlite"
        with closing(RunDatabase.in_file(draft)) as copy, copy.writing() as target:
            _copy(database, target)
        draft.replace(file)


def check(file: Path, checked: Path) -> None:
    """Read every row of a copy into a new file, in the current format."""
    with _opened(file) as copy:
        try:
            backup(copy, checked)
        except (UnavailableError, IntegrityError, ValueError) as error:
            raise _unreadable(error) from error


def restore(database: RunDatabase, file: Path) -> list[str]:
    """Replaces all but the keys, in one transaction. Who may come in is not turned back.

    Returns the names on the keys that worked in the copy and do not work now.
    """
    with _opened(file) as copy, database.writing() as target:
        with copy.reading() as source:
            copied, is_trusted = _keys(source), _is_another_home(target, source)
        keys = {i: key | {"revoked": key["revoked"] or not is_trusted} for i, key in copied.items()}
        for key_id, key in _keys(target).items():
            was_revoked = key_id in copied and copied[key_id]["revoked"]
            keys[key_id] = key | {"revoked": key["revoked"] or was_revoked}
        _empty(target)
        _copy(copy, target)
        target.execute(access_keys.delete())
        if keys:
            target.execute(access_keys.insert(), list(keys.values()))
    return sorted({k["name"] for i, k in copied.items() if keys[i]["revoked"] and not k["revoked"]})


def revoke_keys(file: Path) -> list[str]:
    """In a copy that replaces a store which can no longer say whose keys were revoked."""
    revoking = access_keys.update().where(~access_keys.c.revoked).values(revoked=True)
    with closing(RunDatabase.in_file(file)) as copy, copy.writing() as connection:
        return sorted(set(connection.scalars(revoking.returning(access_keys.c.name))))


def is_damage(error: BaseException | None) -> bool:
    """Whether SQLite has found its file broken, and not merely out of reach."""
    while error and not isinstance(error, sqlite3.Error):
        error = error.__cause__
    return str(getattr(error, "sqlite_errorname", "")).startswith(
        ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    )


def is_empty(database: RunDatabase) -> bool:
    with database.reading() as connection:
        first_rows = (
            connection.execute(table.select().limit(1)) for table in metadata.sorted_tables
        )
        return not any(rows.first() for rows in first_rows)


@contextmanager
def _opened(file: Path) -> Iterator[RunDatabase]:
    with file.open("rb") as stream:
        if stream.read(len(_SQLITE)) != _SQLITE:
            raise BadInputError(f"{file} не является резервной копией запусков.")
    # An older format is migrated on opening, which must not change the backup itself.
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        try:
            copy = RunDatabase.in_file(Path(shutil.copyfile(file, Path(folder) / "runs.sqlite")))
        except UnavailableError as error:
            raise _unreadable(error) from error
        with closing(copy):
            yield copy


def _unreadable(error: Exception) -> Exception:
    if isinstance(error, disk.DiskFullError):
        return error
    return BadInputError("Запуски в этой копии повреждены: возьмите другую.")


def _keys(connection: sql.Connection) -> dict[str, dict[str, Any]]:
    return {row["id"]: dict(row) for row in connection.execute(access_keys.select()).mappings()}


def _is_another_home(target: sql.Connection, source: sql.Connection) -> bool:
    """Then the copy's keys come as they are. At home, a key that is missing has been deleted."""
    cleared = audit_chain.select().where(audit_chain.c.kind == RecordKind.KEYS_CLEARED)
    if _keys(target) or target.execute(cleared.limit(1)).first():
        return False
    # Deleting keys once left no record, so the logs must be seen to begin differently.
    first = sql.select(audit_chain.c.hash).where(audit_chain.c.number == 1)
    ours, theirs = target.scalar(first), source.scalar(first)
    return ours is None or theirs not in (None, ours)


def _empty(connection: sql.Connection) -> None:
    """Past the trigger that keeps the chain append-only, which is back when this commits."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"TRUNCATE {', '.join(metadata.tables)}")
        return
    guard = "audit_chain_no_delete"
    definition = connection.scalar(
        sql.text(f"SELECT sql FROM sqlite_master WHERE name = '{guard}'")
    )
    connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {guard}")
    for table in reversed(metadata.sorted_tables):
        connection.execute(table.delete())
    if definition:
        connection.exec_driver_sql(definition)


def _copy(database: RunDatabase, target: sql.Connection) -> None:
    with database.reading() as source:
        for table in metadata.sorted_tables:
            rows = source.execute(table.select(), execution_options={"yield_per": 500})
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])
