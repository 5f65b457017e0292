"""One archive of all that a user has stored: the graph, the runs and their own procedures."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from api.archive import EDITIONS, FORMAT, GRAPH, MANIFEST, PROCEDURES, RUNS
from api.wiring import Application
from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.store import disk, schema
from steering.runs import backup as runs_backup

# Files that are being written.
_DRAFTS = ".*.new"
_SCRATCH = ".pravograph-backup-"


def back_up(app: Application, archive: Path) -> bool:
    """Whether the graph is in it: a user's own Neo4j is backed up with its own tools."""
    if archive.exists():
        raise ConflictError(f"Файл {archive} уже есть: выберите другое имя.")
    if not archive.parent.is_dir():
        raise BadInputError(f"Нет папки {archive.parent}: создайте её.")
    has_graph = app.settings.neo4j.uri is None
    with disk.explained(archive.parent), _scratch(archive.parent) as scratch:
        content = scratch / "content"
        content.mkdir()
        if has_graph:
            # A graph of a newer format is refused here, not labelled with ours. A full home must
            # not prevent a backup to another disk.
            with suppress(disk.DiskFullError):
                app.rebuilder.keep_copies()
            app.server.dump(content / GRAPH)
        else:
            with suppress(UnavailableError):
                app.rebuilder.keep_copies()
        runs_backup.backup(app.runs.database, content / RUNS)
        for name, folder in ((PROCEDURES, app.procedures_folder), (EDITIONS, app.kept.folder)):
            if folder.is_dir():
                shutil.copytree(folder, content / name, ignore=shutil.ignore_patterns(_DRAFTS))
        manifest = {"format": FORMAT, "graph_format": schema.FORMAT}
        (content / MANIFEST).write_text(json.dumps(manifest), "ascii")
        packed = Path(shutil.make_archive(str(scratch / "archive"), "zip", content))
        packed.chmod(0o600)
        packed.replace(archive)
    return has_graph


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A private folder. One that a killed backup left here, with clients' words in it, goes."""
    for lock in parent.glob(f"{_SCRATCH}*/in-use"):
        with suppress(Timeout, OSError):
            FileLock(lock, timeout=0).acquire().lock.release()
            shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=parent) as folder,
        FileLock(Path(folder, "in-use")),
    ):
        yield Path(folder)
