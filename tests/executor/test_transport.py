"""How the adapters meet a server that is down, slow or wrong. The servers are local mocks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from steering.engines.connect import connect
from steering.engines.engine import EngineError, RefusedError, Sampling
from steering.engines.options import EngineOptions
from steering.engines.probe import probe

USAGE = {"prompt_tokens": 1, "completion_tokens": 1}
DROP, STALL = object(), object()


def streamed(text, ending="stop"):
    choice = {"index": 0, "text": text, "finish_reason": ending}
    chunk = json.dumps({"choices": [choice], "usage": USAGE}, ensure_ascii=False)
    return 200, f"data: {chunk}\n\ndata: [DONE]\n\n"


def unconstrained():
    choice = {"index": 0, "text": "The", "logprobs": {"top_logprobs": [{"The": -0.1, "A": -9}]}}
    return 200, json.dumps({"choices": [choice], "usage": USAGE})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, json.dumps({"data": [{"id": "mock"}]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/completions":
            self.reply(200, json.dumps({"tokens": [1], "max_model_len": 4096, "prompt": ""}))
            return
        server = self.server
        server.keys.append(self.headers["Authorization"])
        played = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        played = played(body) if callable(played) else played
        if played is STALL:
            server.reached.set()
            self.rfile.read(1)
            server.hung_up.set()
        elif played is not DROP:
            self.reply(*played)

    def reply(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    """A vLLM look-alike that answers completions from a script, repeating its last line."""
    servers = []

    def serve(*script):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.script, server.keys = list(script), []
        server.reached, server.hung_up = threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def engine_at(*servers, **options):
    return connect(EngineOptions(url=", ".join(server.url for server in servers), **options))


def say(engine):
    return engine.complete(["п"], Sampling(5)).replies[0].text


def test_no_address_is_no_model():
    assert connect(EngineOptions(url=" ")) is None


@pytest.mark.parametrize("url", ["localhost:8000", "http://", "http://host:port"])
def test_a_bad_address_is_refused_in_the_settings(url):
    with pytest.raises(ValidationError):
        EngineOptions(url=url)


def test_transport_errors_are_retried(serve):
    server = serve(DROP, (503, ""), streamed("а\u2028б"))
    assert say(engine_at(server, api_key="secret")) == "а\u2028б"
    assert server.keys == ["Bearer secret"] * 3


@pytest.mark.parametrize(
    ("played", "error", "said", "requests"),
    [
        (DROP, EngineError, "недоступен", 2),
        ((400, '{"error": {"message": "too\\nlong"}}'), RefusedError, "too long", 1),
        ((401, ""), EngineError, "llm.api_key", 1),
        ((404, "<html>"), EngineError, "llm.kind", 1),
        (streamed("нача", ending=None), EngineError, "оборвал", 1),
        (streamed("нача", ending="abort"), EngineError, "оборвал", 1),
        ((200, 'data: {"error": {"message": "died"}}\n'), RefusedError, "died", 1),
        ((200, 'data: {"other": 1}\n'), EngineError, "не по протоколу", 1),
    ],
)
def test_a_fault_is_named_after_bounded_attempts(serve, played, error, said, requests):
    server = serve(played)
    with pytest.raises(error, match=said):
        say(engine_at(server, retries=1))
    assert len(server.keys) == requests


def test_a_silent_server_times_out(serve):
    with pytest.raises(EngineError, match=r"llm\.timeout"):
        say(engine_at(serve(STALL), timeout=0.5))


def test_a_run_is_cancelled_while_the_server_is_silent(serve, session):
    server = serve(STALL)
    run = session("stages:\n  - {id: a, directive: Проверю}", engine_at(server))
    assert run.run(cancel=server.reached).cause == "cancelled"
    assert server.hung_up.wait(30)


def test_runs_take_replicas_in_turn_and_each_keeps_to_one(serve):
    engine = engine_at(serve(streamed("первый")), serve(streamed("второй")))
    runs = [engine.for_run(lambda: None) for _ in range(2)]
    assert [say(run) for run in runs * 2] == ["первый", "второй"] * 2


def test_a_run_moves_to_a_live_replica_and_stays(serve):
    dead = serve(DROP)
    run = engine_at(dead, serve(streamed("жив")), retries=0).for_run(lambda: None)
    assert [say(run), say(run)] == ["жив", "жив"]
    assert len(dead.keys) == 1


def test_a_proxy_in_the_environment_gets_no_question(serve, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    proxy = serve(streamed("прокси"))
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url)
    assert say(engine_at(serve(streamed("сервер")))) == "сервер"


def test_a_model_that_is_not_served_is_named(serve):
    [feature] = probe(engine_at(serve(DROP), model="other"))
    assert not feature.ok
    assert "«other»" in feature.detail


def test_the_probe_names_what_a_server_accepts_and_ignores(serve):
    server = serve(lambda body: streamed("a, b") if body.get("stream") else unconstrained())
    assert [feature.name for feature in probe(engine_at(server)) if not feature.ok] == [
        "Шаблон чата",
        "Стоп-строки и пакет запросов",
        "Выбор одним токеном",
        "Ответ по схеме JSON",
        "Кэш префикса",
    ]
