"""Whether the stores work, for `/health` and `db status`."""

from dataclasses import dataclass, field

from api.wiring import Application
from kg.errors import ConflictError, UnavailableError
from kg.store import disk
from kg.store.database import ConnectionLostError, StoppedError, probe


def require_health(app: Application) -> None:
    """A built-in server that has died or stopped is brought back, as by any request."""
    app.library.editions()
    try:
        _ = app.store_embedder
    except ConflictError as error:
        raise UnavailableError(str(error)) from error
    _require_room(app)


@dataclass
class GraphStatus:
    builtin: bool
    running: bool
    uri: str | None = None
    pid: int | None = None
    # What keeps questions from being answered, and what only keeps acts from being loaded.
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def graph_status(app: Application) -> GraphStatus:
    """Nothing is started or mended."""
    if uri := app.settings.neo4j.uri:
        probe(app.endpoint())
        status = GraphStatus(builtin=False, running=True, uri=uri)
    else:
        status = _builtin_status(app)
    try:
        _require_room(app)
    except disk.DiskFullError as error:
        status.problems.append(str(error))
    if status.builtin and not status.problems and app.server.is_short_of_room:
        free = disk.free_bytes(app.server.folder) // disk.MB
        status.notices.append(f"На диске свободно {free} МБ: загружать акты уже нельзя.")
    return status


def _builtin_status(app: Application) -> GraphStatus:
    server = app.server.running()
    if server is None:
        return GraphStatus(builtin=True, running=False)
    status = GraphStatus(builtin=True, running=True, uri=server.uri, pid=server.process.pid)
    try:
        probe(app.server.endpoint_of(server))
    except StoppedError:
        revives = "База остановлена после сбоя; её перезапустит команда, которой она нужна."
        status.problems.append(str(app.server.damage) if server.damaged else revives)
    except ConnectionLostError:
        status.problems.append("Он не принимает запросов: ещё запускается или останавливается.")
    except UnavailableError as error:
        status.problems.append(str(error))
    return status


def _require_room(app: Application) -> None:
    if app.settings.neo4j.uri is None or app.settings.runs.url is None:
        disk.require_room(app.settings.home)
