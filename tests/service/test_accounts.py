"""Who gets in with no key, over real connections to a server that the test starts."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from fastapi.testclient import TestClient

from api.access.sockets import KernelSockets, ProcessSockets, sockets_of
from api.app import create_app
from api.settings import Settings
from api.wiring import Application
from steering.runs.roles import Role

NOBODY = 65534
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another account"
)

# Passes bytes both ways and adds nothing, as socat does.
RELAY = """
import select, socket, sys
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
while True:
    with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", sys.argv[1])) as far:
        while data := (source := select.select([near, far], [], [])[0][0]).recv(65536):
            (far if source is near else near).sendall(data)
"""


@contextmanager
def served(home):
    app = Application(Settings(home=home))
    server = uvicorn.Server(uvicorn.Config(create_app(app), log_level="error", proxy_headers=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield app, listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module", params=[KernelSockets, ProcessSockets])
def port(request, tmp_path_factory):
    """The second way is that of macOS and Windows."""
    with ExitStack() as server:
        with pytest.MonkeyPatch.context() as patch:
            if sys.platform == "linux":
                sockets = request.param(os.geteuid())
                patch.setattr("api.access.identity.sockets_of", lambda _: sockets)
            _, port = server.enter_context(served(tmp_path_factory.mktemp("home")))
        yield port


def status(port, *options, path="/v1/conversations", user=None):
    curl = ["curl", "-qso", os.devnull, "-w", "%{http_code}", "--noproxy", "*", *options]
    url = f"http://127.0.0.1:{port}{path}"
    return int(subprocess.check_output([*curl, url], user=user, cwd="/"))


def test_the_owners_programs_need_no_key(port):
    assert status(port) == status(port, "--http1.0") == 200
    with httpx.Client(trust_env=False, headers={"Authorization": "Bearer anything"}) as client:
        for host in ("127.0.0.1", "localhost", "127.0.0.1"):
            assert client.get(f"http://{host}:{port}/v1/session").json()["role"] == "admin"


@pytest.mark.parametrize(
    "options",
    [
        ["-H", "X-Forwarded-For: 127.0.0.1"],
        ["-H", "X-Forwarded-Proto: https"],
        ["-H", "Forwarded: for=192.0.2.1"],
        ["-H", "X-Real-IP: 192.0.2.1"],
        ["-H", "Via: 1.1 proxy"],
        ["--http1.0", "-H", "Connection: close"],
    ],
)
def test_a_forwarded_request_needs_a_key(port, options):
    assert status(port, *options) == 401


@needs_root
def test_another_account_gets_only_the_pages(port):
    for path in ("/v1/conversations", "/v1/acts", "/metrics", "/mcp"):
        assert status(port, path=path, user=NOBODY) == 401
    assert status(port, path="/", user=NOBODY) == 200


@needs_root
def test_the_owners_relay_lets_only_the_owner_through(port):
    launch = [sys.executable, "-c", RELAY, str(port)]
    with subprocess.Popen(launch, stdout=subprocess.PIPE) as relay:
        try:
            front, host = int(relay.stdout.readline()), f"Host: 127.0.0.1:{port}"
            assert status(front, "-H", host, user=NOBODY) == 401
            assert status(front, "-H", host) == 200
        finally:
            relay.kill()


@needs_root
def test_the_home_decides_whose_server_it_is_and_a_key_admits_anyone(tmp_path):
    os.chown(tmp_path, NOBODY, NOBODY)
    with served(tmp_path) as (app, port):
        assert (status(port, user=NOBODY), status(port)) == (200, 401)
        key = f"Authorization: Bearer {app.keys.issue('анна', Role.READER)[1]}"
        assert status(port, "-H", key, "-H", "X-Forwarded-For: 192.0.2.1") == 200


@pytest.mark.parametrize("client", [("testclient", 1), ("127.0.0.1", 1), None])
def test_a_caller_that_cannot_be_identified_is_refused(tmp_path, client):
    http = create_app(Application(Settings(home=tmp_path)))
    reply = TestClient(http, base_url="http://127.0.0.1", client=client).get("/v1/session")
    assert reply.status_code == 401
    assert "Нужен ключ доступа" in reply.json()["detail"]


def test_a_kernel_that_does_not_answer_leaves_the_processes(tmp_path, monkeypatch):
    monkeypatch.setattr("api.access.sockets._kernel_rows", lambda: iter(()))
    assert isinstance(sockets_of(tmp_path), ProcessSockets)


@pytest.mark.parametrize("kind", [KernelSockets, ProcessSockets])
@pytest.mark.parametrize("host", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_socket_is_its_holders_until_it_is_closed(kind, host):
    def holders():
        found = kind(os.geteuid()).all()
        return [s.is_own for s in found if (str(s.local[0]), s.local[1]) == ("127.0.0.1", own_port)]

    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection((host, listener.getsockname()[1])) as client:
            own_port = client.getsockname()[1]
            assert holders() == [True]
        assert holders() == []
