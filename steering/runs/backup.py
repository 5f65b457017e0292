"""A copy of the whole store in one SQLite file, whichever database it came from."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sql

from kg.errors import BadInputError
from steering.runs.database import RunDatabase
from steering.runs.tables import metadata

_SQLITE = b"SQLite format 3\0"


def backup(database: RunDatabase, file: Path) -> None:
    """A consistent snapshot: runs may go on meanwhile."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / "runs.sqlite"
        with closing(RunDatabase.in_file(draft)) as copy, copy.writing() as target:
            _copy(database, target)
        draft.replace(file)


def restore(database: RunDatabase, file: Path) -> None:
    """Replaces everything in the store, in one transaction."""
    with file.open("rb") as stream:
        if stream.read(len(_SQLITE)) != _SQLITE:
            raise BadInputError(f"{file} не является резервной копией запусков.")
    # An older format is migrated on opening, which must not change the backup itself.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(shutil.copyfile(file, Path(folder) / "runs.sqlite"))
        with closing(RunDatabase.in_file(scratch)) as copy, database.writing() as target:
            _empty(target)
            _copy(copy, target)


def is_empty(database: RunDatabase) -> bool:
    with database.reading() as connection:
        first_rows = (
            connection.execute(table.select().limit(1)) for table in metadata.sorted_tables
        )
        return not any(rows.first() for rows in first_rows)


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
