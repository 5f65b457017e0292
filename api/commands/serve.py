"""Starting everything: the graph, the given files, the models and the server."""

import logging
import signal
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from api.commands.ingest import report
from kg.errors import BadInputError

if TYPE_CHECKING:
    from api.wiring import Application

commands = typer.Typer()


@commands.command()
def serve(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[FILE|DIR...]")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs keys.")] = "127.0.0.1",
    sample: Annotated[
        bool, typer.Option("--sample", help="Try it on a fictional act, in a store of its own.")
    ] = False,
    model: Annotated[
        bool, typer.Option("--model", help="Answer with the built-in model; install it if need be.")
    ] = False,
    log_requests: Annotated[
        bool, typer.Option("--log-requests", help="Write a JSON line for each request to stderr.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Start everything, load the files, and print the address."""
    import uvicorn

    from api import sample as fiction
    from api.access.origins import is_loopback
    from api.app import create_app
    from api.observing import log

    if sample and paths:
        raise BadInputError("--sample не смешивает вымышленный акт с вашими: уберите файлы.")
    app = application()
    # A service manager's stop ends the command as Ctrl+C does, cleaning up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        # A busy port is reported now, not after minutes of loading.
        _listening(host, port).close()
        if sample:
            app, paths = app.apart(app.settings.home / "sample"), [fiction.FILE]
            stack.callback(app.server.stop)
        exposed = not is_loopback(host)
        if exposed and all(key.revoked for key in app.keys.all()):
            raise BadInputError(
                f"Адрес {host} доступен другим, а ключей нет: выдайте ключ, "
                "`pravograph keys issue ИМЯ --role admin`."
            )
        # One that was running before is left running.
        if model and app.builtin_model.start():
            stack.callback(app.builtin_model.stop)
        http = create_app(app, exposed)
        _load(app, paths or [], quietly=as_json)
        app.warm_up()
        if sample:
            note(fiction.demonstration(app))
        if app.engine is None and not as_json:
            note("Модели нет, ответы состоят из цитат. Чтобы отвечала модель, добавьте --model.")
        listener = stack.enter_context(_listening(host, port))
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        emit({"url": url}, as_json, f"Правограф работает: {url} (остановить: Ctrl+C)")
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO if log_requests else logging.WARNING)
        log.propagate = False
        # uvicorn's access log would hold citations and act names from query strings.
        config = uvicorn.Config(http, log_level="warning", access_log=False, proxy_headers=False)
        config.timeout_graceful_shutdown = 5
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise BadInputError(
            f"Порт {port} на {host} занят или недоступен ({error.strerror}): выберите другой "
            "в --port."
        ) from error


def _load(app: "Application", paths: list[Path], quietly: bool) -> None:
    """A bad file in a folder is reported and passed over; one that was named stops the start."""
    from api.loading import files_in, load_file

    for path in files_in(paths):
        result = load_file(app, path)
        report(result, quietly)
        if result.error and path in paths:
            raise typer.Exit(2)
