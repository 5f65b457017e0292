"""A backup unpacked beside what is stored, until it takes its place.

Every part is first tried. Then the runs are replaced in one transaction, the last step that can be
refused, and the rest is renamed into place. If the process is killed, the next command throws away
a restore that was not ready and finishes one that was.
"""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from api.archive import EDITIONS, GRAPH, PROCEDURES, RUNS, unreadable
from api.installation import Installation
from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.server.process import BuiltinServer
from kg.store import disk
from kg.store.database import probe
from steering.runs import backup as runs_backup
from steering.runs.database import RunDatabase

# The runs are copied three times over, and a dump unpacks to a few times its size.
_GROWTH = 4
_EMPTY_SERVER = 16 * disk.MB
_STAGED = ".restored"


def settle(app: Installation) -> None:
    """Deal with a restore that was interrupted. One that is still being tried is left to go on."""
    staging = Staging(app)
    with suppress(Timeout), staging.lock.acquire(timeout=-1 if staging.ready.exists() else 0):
        staging.settle()


class Staging:
    def __init__(self, app: Installation) -> None:
        self._app = app
        self._folder = folder = app.restore_folder
        self._content, self._runs = folder / "content", folder / "runs.sqlite"
        self._server = BuiltinServer(folder / "neo4j", app.settings.neo4j, app.progress)
        self.lock = FileLock(folder.with_suffix(".lock"))
        self.ready = folder / "ready"

    def prepare(self, packed: zipfile.ZipFile, graph_only: bool) -> None:
        size = sum(member.file_size for member in packed.infolist())
        disk.require_room(self._folder, _GROWTH * size + _EMPTY_SERVER)
        self._folder.mkdir(mode=0o700)
        try:
            packed.extractall(self._content)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise unreadable(packed.filename, error) from error
        (self._content / EDITIONS).mkdir(exist_ok=True)
        (self._content / EDITIONS).chmod(0o700)
        if graph_only:
            shutil.rmtree(self._content / PROCEDURES, ignore_errors=True)
        else:
            runs_backup.check(self._content / RUNS, self._runs)
        if self._has_graph:
            self._try_graph()
        for copied, place in self._procedures():
            if place.is_dir():
                raise ConflictError(f"На месте процедуры {place} стоит папка: уберите её.")
            place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            shutil.copyfile(copied, _beside(place))

    def apply(self, may_give_up: bool) -> list[str]:
        """Each step can be repeated. Returns the names of the withheld keys."""
        with self._server_stopped():
            with self.ready.open("w") as mark:
                os.fsync(mark.fileno())
            try:
                withheld = self._replace_runs() if self._runs.exists() else []
            except Exception:
                if may_give_up:
                    self.ready.unlink()
                raise
            self._runs.unlink(missing_ok=True)
            if self._has_graph:
                self._app.server.take_graph_of(self._server)
            self._place_editions()
            for _, place in self._procedures():
                with suppress(FileNotFoundError):
                    _beside(place).replace(place)
            self.ready.unlink()
        return withheld

    def settle(self) -> None:
        if self.ready.exists():
            self._app.progress("Завершение прерванного восстановления")
            self.apply(may_give_up=False)
        self.discard()

    def discard(self) -> None:
        if self._server.running():
            self._server.stop()
        for _, place in self._procedures():
            with suppress(OSError):
                _beside(place).unlink()
        shutil.rmtree(self._folder, ignore_errors=True)

    @property
    def _has_graph(self) -> bool:
        return (self._content / GRAPH).is_dir()

    def _server_stopped(self) -> AbstractContextManager[None]:
        return self._app.server.stopped() if self._has_graph else nullcontext()

    def _try_graph(self) -> None:
        try:
            self._server.load(self._content / GRAPH)
            probe(self._server.endpoint())
        except disk.DiskFullError:
            raise
        except UnavailableError as error:
            if not self._server.has_password:
                raise
            raise BadInputError(
                "Граф из этой копии не открывается: она повреждена или сделана более новой "
                "версией. Ничего не изменено."
            ) from error
        finally:
            self._server.stop()

    def _replace_runs(self) -> list[str]:
        settings = self._app.settings
        try:
            with closing(RunDatabase.open(settings.runs, settings.home)) as database:
                return runs_backup.restore(database, self._runs)
        except UnavailableError as error:
            if not runs_backup.is_damage(error):
                raise
        withheld = runs_backup.revoke_keys(self._runs)
        for end in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                (settings.home / f"runs.sqlite{end}").replace(
                    settings.home / f"runs.sqlite.damaged{end}"
                )
        self._runs.replace(settings.home / "runs.sqlite")
        return withheld

    def _place_editions(self) -> None:
        """The kept Markdown follows the graph. Where that stays, the backup's is only added."""
        copied, kept = self._content / EDITIONS, self._app.kept.folder
        if not copied.exists():
            return
        if self._has_graph or not kept.exists():
            with suppress(FileNotFoundError):
                kept.rename(self._folder / "replaced")
            copied.rename(kept)
        else:
            for file in copied.iterdir():
                if not (kept / file.name).exists():
                    shutil.move(file, kept)

    def _procedures(self) -> Iterator[tuple[Path, Path]]:
        folder = self._content / PROCEDURES
        for path in filter(Path.is_file, folder.rglob("*")):
            yield path, self._app.procedures_folder / path.relative_to(folder)


def _beside(place: Path) -> Path:
    return place.with_name(f".{place.name}{_STAGED}")
