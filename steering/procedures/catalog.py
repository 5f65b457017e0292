"""The procedures that can run: the shipped ones and the user's, which replace them by id."""

import os
import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import data
from kg.errors import BadInputError, ConflictError, NotFoundError
from kg.law.shelf import Shelf
from steering.procedures.approval import approve
from steering.procedures.linking import link
from steering.procedures.loading import ProcedureFile, parse, read
from steering.procedures.model import Procedure
from steering.procedures.problems import InvalidProcedureError, Problem
from steering.procedures.suggesting import best_fit

SHIPPED = Path(data.__file__).parent / "procedures"

_Files = dict[str, ProcedureFile | BadInputError]


class Catalog:
    """Looks at the folders on every call, so several processes can share them.

    A candidate in the `drafts` folder cannot run until it is published.
    """

    def __init__(self, user_dir: Path, must_exist: bool = False) -> None:
        """`must_exist` is for a folder that the user named: they expect procedures from it."""
        self._user_dir = user_dir
        self._must_exist = must_exist
        self._drafts_dir = user_dir / "drafts"

    def paths(self) -> list[Path]:
        """Every procedure file, broken ones too: shipped, the user's, then drafts."""
        self._require_folder()
        return [*files_in(SHIPPED), *files_in(self._user_dir), *files_in(self._drafts_dir)]

    def all(self) -> list[Procedure]:
        """Those that load and link. `errors` tells about the others."""
        return [found for found in self._linked() if isinstance(found, Procedure)]

    def errors(self) -> list[BadInputError]:
        return [found for found in self._linked() if isinstance(found, BadInputError)]

    def get(self, procedure_id: str) -> Procedure:
        return self.link(self.file(procedure_id))

    def file(self, procedure_id: str) -> ProcedureFile:
        files = self._files()
        if procedure_id not in files and procedure_id in _by_id(self._drafts_dir):
            raise NotFoundError(f"Процедура «{procedure_id}» — черновик: сначала утвердите её.")
        return _picked(files, procedure_id, "Процедуры")

    def link(self, file: ProcedureFile) -> Procedure:
        """The file's procedure with every `use` expanded. The file need not be in the catalog."""
        return link(file, _finder(self._files()))

    def suggest(self, question: str) -> Procedure | None:
        return best_fit(question, self.all())

    def drafts(self) -> list[ProcedureFile]:
        return [f for f in _by_id(self._drafts_dir).values() if isinstance(f, ProcedureFile)]

    def draft_paths(self) -> list[Path]:
        """Broken ones too."""
        return files_in(self._drafts_dir)

    def draft(self, procedure_id: str) -> ProcedureFile:
        return _picked(_by_id(self._drafts_dir), procedure_id, "Черновика")

    def save_draft(self, file: ProcedureFile) -> Path:
        path = self._drafts_dir / f"{self.link(file).id}.yaml"
        if path.exists():
            raise ConflictError(f"Черновик {path} уже есть: удалите его или задайте другой id.")
        _write(path, file.text)
        return path

    def publish(self, file: ProcedureFile, approved_by: str, shelf: Shelf) -> Procedure:
        """Approve the procedure against the shelf's text and put it in the user's folder."""
        procedure_id = file.written.id
        text = file.text_with(approve(self.link(file), approved_by, shelf))
        published = self.link(parse(text, file.origin))
        current = _by_id(self._user_dir).get(procedure_id)
        if isinstance(current, BadInputError):
            raise current
        path = Path(current.origin) if current else self._user_dir / f"{procedure_id}.yaml"
        if current is None and path.exists():
            raise ConflictError(f"Файл {path} занят другой процедурой: переименуйте его.")
        _write(path, text)
        for draft in self.drafts():
            if draft.written == file.written:
                Path(draft.origin).unlink(missing_ok=True)
        return published

    def _files(self) -> _Files:
        self._require_folder()
        return _by_id(SHIPPED) | _by_id(self._user_dir)

    def _require_folder(self) -> None:
        if self._must_exist and not os.path.lexists(self._user_dir):
            raise BadInputError(
                f"Папки процедур {self._user_dir} нет: создайте её или исправьте настройку "
                "procedures.directory."
            )

    def _linked(self) -> list[Procedure | BadInputError]:
        files = self._files()
        linked: list[Procedure | BadInputError] = []
        for _, file in sorted(files.items()):
            try:
                linked.append(
                    link(file, _finder(files)) if isinstance(file, ProcedureFile) else file
                )
            except InvalidProcedureError as error:
                linked.append(error)
        return linked


def _picked(files: _Files, procedure_id: str, kind: str) -> ProcedureFile:
    found = files.get(procedure_id)
    if isinstance(found, BadInputError):
        raise found
    if found is None:
        known = ", ".join(name for name, f in files.items() if isinstance(f, ProcedureFile))
        # A file too broken to tell its id may be the one that is meant.
        broken = next((f" {f}" for f in files.values() if isinstance(f, BadInputError)), "")
        others = f" Есть: {known}." if known else ""
        raise NotFoundError(f"{kind} «{procedure_id}» нет.{others}{broken}")
    return found


def _finder(files: _Files) -> Callable[[str], Procedure | None]:
    return {name: f.written for name, f in files.items() if isinstance(f, ProcedureFile)}.get


def files_in(folder: Path) -> list[Path]:
    try:
        listed = sorted(folder.iterdir()) if os.path.lexists(folder) else []
    except OSError as error:
        raise BadInputError(f"Папка процедур {folder} не читается: {error.strerror}.") from error
    return [p for p in listed if p.suffix.lower() in (".yaml", ".yml") and p.name[0] != "."]


def _by_id(folder: Path) -> _Files:
    """By id. A broken file keeps its id, so the shipped one never silently runs in its place."""
    files: _Files = {}
    for path in files_in(folder):
        try:
            file = _read_cached(path, _stamp(path))
        except InvalidProcedureError as error:
            files[error.procedure_id or str(path)] = error
        except BadInputError as error:
            files[str(path)] = error
        else:
            name = file.written.id
            if name in files:
                twin = Problem(file.line(None, "id"), f"id «{name}» есть и в другом файле папки.")
                files[name] = InvalidProcedureError(file.origin, [twin], name)
            else:
                files[name] = file
    return files


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


@lru_cache(maxsize=256)
def _read_cached(path: Path, stamp: tuple[int, int] | None) -> ProcedureFile:
    return read(path)


def _write(path: Path, text: str) -> None:
    """Whole or not at all: another process may be reading the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        temporary = Path(scratch) / path.name
        temporary.write_text(text, encoding="utf-8")
        temporary.replace(path)
