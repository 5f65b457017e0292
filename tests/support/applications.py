"""More ways into a test's graph: with other settings, over HTTP, and from the command line."""

import os
import socket
import subprocess
import sys
from functools import cache, cached_property

from fastapi.testclient import TestClient
from typer.testing import CliRunner

from api.cli import build
from api.settings import Settings
from api.wiring import Application


def variant_of(app, **sections):
    """An application on the same graph with some settings changed."""
    endpoint = app.database.endpoint
    neo4j = {"uri": endpoint.uri, "password": endpoint.password}
    return Application(Settings(**(dict(app.settings) | {"neo4j": neo4j} | sections)))


def share_models():
    """Applications with the same settings get the same models, which take two gigabytes."""
    _share("embedder", lambda settings: settings.embedding)
    _share("former_embedder", lambda settings: settings.embedding)
    _share("reranker", lambda settings: (settings.embedding, settings.retrieval.reranker))
    _share("verifier", lambda settings: settings.verifier)


def _share(name, key):
    build, built = getattr(Application, name).func, {}
    shared = cached_property(lambda app: built.setdefault(key(app.settings), build(app)))
    shared.__set_name__(Application, name)
    setattr(Application, name, shared)


def client_of(app):
    from api.app import create_app

    http = create_app(app)
    http.add_middleware(_from_this_process)
    return TestClient(http, base_url="http://127.0.0.1")


def _from_this_process(app):
    """A test client has no socket, so it borrows the addresses of a real connection."""
    client, server = _connection()

    def call(scope, receive, send):
        scope.update(client=client.getsockname(), server=server.getsockname())
        return app(scope, receive, send)

    return call


@cache
def _connection():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return socket.create_connection(listener.getsockname()), listener.accept()[0]


def environment_of(app):
    """Variables that point a `pravograph` process at the application's home and graph."""
    variables = {"PRAVOGRAPH_HOME": str(app.settings.home)}
    if uri := app.settings.neo4j.uri:
        password = app.settings.neo4j.password.get_secret_value()
        variables |= {"PRAVOGRAPH_NEO4J_URI": uri, "PRAVOGRAPH_NEO4J_PASSWORD": password}
    return os.environ | variables


def command(*arguments):
    return [sys.executable, "-c", "from api.cli import main; main()", *map(str, arguments)]


def run(app, *arguments, **variables):
    app.settings.home.mkdir(parents=True, exist_ok=True)
    return subprocess.run(
        command(*arguments),
        env=environment_of(app) | variables,
        cwd=app.settings.home,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def printed(app, *arguments, **variables):
    return invoke(*arguments, environment=environment_of(app) | variables)


def invoke(*arguments, typed=None, status=0, environment=None):
    """A command's output. It runs in this process: a new one would load the models again."""
    words = list(map(str, arguments))
    done = CliRunner().invoke(build(), words, typed, environment, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.stdout
