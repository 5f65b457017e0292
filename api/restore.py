"""Bringing back a backup: all of it, or nothing."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from api.archive import FORMAT, GRAPH, MANIFEST, RUNS, unreadable
from api.staging import Staging, settle
from api.wiring import Application
from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.store import disk, schema
from kg.store.database import DamagedError
from steering.runs import backup as runs_backup


@dataclass(frozen=True)
class Restored:
    graph: bool
    # The users whose keys worked when the backup was made, and do not now.
    withheld_keys: list[str]


def restore(app: Application, archive: Path, replace: bool, graph_only: bool = False) -> Restored:
    staging = Staging(app)
    with disk.explained(app.settings.home), _opened(archive) as packed:
        has_graph = any(name.startswith(f"{GRAPH}/") for name in packed.namelist())
        if has_graph and app.settings.neo4j.uri:
            raise BadInputError(
                "Граф из копии встаёт только во встроенный Neo4j: уберите neo4j.uri."
            )
        if graph_only and not has_graph:
            raise BadInputError(f"В копии {archive} нет графа: она сделана со своим Neo4j.")
        app.settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        settle(app)
        if not replace and _holds_data(app, has_graph, graph_only):
            raise ConflictError(
                "Здесь уже есть данные: чтобы заменить их копией, добавьте --replace."
            )
        with staging.lock:
            staging.settle()
            try:
                staging.prepare(packed, graph_only)
                return Restored(has_graph, staging.apply(may_give_up=True))
            finally:
                if not staging.ready.exists():
                    staging.discard()


def _opened(archive: Path) -> zipfile.ZipFile:
    try:
        with zipfile.ZipFile(archive) as packed:
            manifest = json.loads(packed.read(MANIFEST))
            if manifest["format"] > FORMAT or manifest["graph_format"] > schema.FORMAT:
                raise BadInputError(f"Копия {archive} сделана более новой версией: обновите эту.")
            packed.getinfo(RUNS)
        return zipfile.ZipFile(archive)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise unreadable(archive, error) from error


def _holds_data(app: Application, graph_too: bool, graph_only: bool) -> bool:
    try:
        if not graph_only and (
            not runs_backup.is_empty(app.runs.database)
            or any(app.procedures_folder.rglob("*.yaml"))
        ):
            return True
        return graph_too and bool(
            app.kept.editions() or (app.server.has_data and app.library.editions())
        )
    except UnavailableError as error:
        if isinstance(error, DamagedError) or runs_backup.is_damage(error):
            return True
        raise
