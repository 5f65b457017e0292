"""One archive of all that a user has stored: the graph, the runs and their own procedures."""

import json
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from api.wiring import Application
from kg import schema
from kg.errors import BadInputError, ConflictError
from steering.runs import backup as runs_backup

FORMAT = 1
_MANIFEST, _GRAPH, _RUNS, _PROCEDURES = "manifest.json", "graph", "runs", "procedures"


def back_up(app: Application, archive: Path) -> bool:
    """Whether the graph is in it: a user's own Neo4j is backed up with its own tools."""
    if archive.exists():
        raise ConflictError(f"Файл {archive} уже есть: выберите другое имя.")
    if not archive.parent.is_dir():
        raise BadInputError(f"Нет папки {archive.parent}: создайте её.")
    has_graph = app.settings.neo4j.uri is None
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        content = Path(scratch, "content")
        content.mkdir()
        if has_graph:
            # A graph of a newer format is refused here, not labelled with ours.
            app.library.editions()
            app.server.dump(content / _GRAPH)
        runs_backup.backup(app.runs.database, content / _RUNS)
        if app.procedures_folder.is_dir():
            shutil.copytree(app.procedures_folder, content / _PROCEDURES)
        manifest = {"format": FORMAT, "graph_format": schema.FORMAT}
        (content / _MANIFEST).write_text(json.dumps(manifest), "ascii")
        packed = Path(shutil.make_archive(str(Path(scratch, "archive")), "zip", content))
        packed.chmod(0o600)
        packed.replace(archive)
    return has_graph


def restore(app: Application, archive: Path, replace: bool) -> bool:
    """Whether the graph was restored. The archive is checked whole before anything is changed."""
    app.settings.home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=app.settings.home) as scratch:
        content = Path(scratch)
        _unpack(archive, content)
        has_graph = (content / _GRAPH).is_dir()
        if has_graph and app.settings.neo4j.uri:
            raise BadInputError(
                "Граф из копии встаёт только во встроенный Neo4j: уберите neo4j.uri."
            )
        if not replace and _holds_data(app, has_graph):
            raise ConflictError(
                "Здесь уже есть данные: чтобы заменить их копией, добавьте --replace."
            )
        runs_backup.restore(app.runs.database, content / _RUNS)
        if has_graph:
            app.server.load(content / _GRAPH)
        if (content / _PROCEDURES).is_dir():
            shutil.copytree(content / _PROCEDURES, app.procedures_folder, dirs_exist_ok=True)
    return has_graph


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            manifest = json.loads(packed.read(_MANIFEST))
            if manifest["format"] > FORMAT or manifest["graph_format"] > schema.FORMAT:
                raise BadInputError(f"Копия {archive} сделана более новой версией: обновите эту.")
            packed.extractall(folder)
    except (OSError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInputError(
            f"{archive} не читается как копия от `pravograph db backup` ({error})."
        ) from error


def _holds_data(app: Application, graph_too: bool) -> bool:
    return (
        not runs_backup.is_empty(app.runs.database)
        or any(app.procedures_folder.rglob("*.yaml"))
        or (graph_too and app.server.has_data and bool(app.library.editions()))
    )
