"""HTTP to a model server's replicas: bounded retries, time-outs and interruption."""

import itertools
import json
import queue
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import httpx

from steering.engines.engine import EngineError, Interrupt, RefusedError

Json = dict[str, Any]

_CONNECT_SECONDS = 5
_FIRST_BACKOFF_SECONDS = 0.25
_POLL_SECONDS = 0.1
_PASSING_STATUSES = (429, 502, 503, 504)


class _PassingError(EngineError):
    """Worth another attempt."""


class _Connection:
    """A request's socket, which another thread can hang up while this one waits on it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._is_over = False

    def trace(self, event: str, details: Json) -> None:
        if event == "connection.connect_tcp.complete":
            with self._lock:
                # TLS takes the original's descriptor away.
                self._socket = details["return_value"].get_extra_info("socket").dup()
            if self._is_over:
                self.hang_up()

    def hang_up(self) -> None:
        """This is what makes a server stop reading and writing."""
        with self._lock:
            self._is_over = True
            if self._socket:
                with self._socket, suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
                self._socket = None


@dataclass(frozen=True)
class Transport:
    client: httpx.Client
    replicas: Sequence[str]
    retries: int
    interrupt: Interrupt | None = None
    # Which replica each call starts at: they take turns, except within a run.
    turns: Iterator[int] = field(default_factory=itertools.count)
    # The replica that last answered this run.
    home: list[int] = field(default_factory=list)

    @classmethod
    def to(cls, replicas: Sequence[str], key: str, timeout: float, retries: int) -> "Transport":
        client = httpx.Client(
            headers={b"Authorization": f"Bearer {key}".encode()} if key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            # Naming the transport turns off the environment's proxies: questions go straight there.
            # Each request has a connection of its own to hang up.
            transport=httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0)),
        )
        return cls(client, replicas, retries)

    def for_run(self, interrupt: Interrupt) -> "Transport":
        return replace(self, interrupt=interrupt, home=[next(self.turns)])

    def call(self, path: str, body: Json | None = None) -> Json:
        """A POST if there is a body, else a GET."""
        return _decoded("".join(self._lines(path, body)))

    def stream(self, path: str, body: Json) -> Iterator[Json]:
        """The server-sent events of a POST, or its lines of JSON."""
        for line in self._lines(path, body):
            data = line.removeprefix("data:").strip()
            if line.startswith(("data:", "{")) and data != "[DONE]":
                yield _decoded(data)

    def _lines(self, path: str, body: Json | None) -> Iterator[str]:
        start = self.home[0] if self.home else next(self.turns)
        attempts = self.retries + len(self.replicas)
        for attempt in range(attempts):
            replica = self.replicas[(start + attempt) % len(self.replicas)]
            if self.home:
                self.home[0] = start + attempt
            received = False
            connection = _Connection()
            try:
                for line in self._watched(self._exchange(replica, path, body, connection)):
                    received = True
                    yield line
                return
            except _PassingError:
                # Text that has been passed on cannot be taken back.
                if received or attempt == attempts - 1:
                    raise
            finally:
                connection.hang_up()
            if attempt >= len(self.replicas) - 1:
                time.sleep(_FIRST_BACKOFF_SECONDS * min(2**attempt, 8))

    def _exchange(
        self, replica: str, path: str, body: Json | None, connection: _Connection
    ) -> Iterator[str]:
        server = f"Сервер модели {httpx.URL(replica).copy_with(userinfo=b'')}"
        content = None if body is None else json.dumps(body, ensure_ascii=False)
        try:
            with self.client.stream(
                "GET" if content is None else "POST",
                replica + path,
                content=content and content.encode(errors="replace"),
                headers={"Content-Type": "application/json"},
                extensions={"trace": connection.trace},
            ) as response:
                if not response.is_success:
                    raise _refusal(server, path, response)
                yield from _split_lines(response)
        except httpx.ReadTimeout as error:
            raise EngineError(
                f"{server} молчит дольше {self.client.timeout.read:g} с: проверьте его загрузку "
                "или увеличьте llm.timeout."
            ) from error
        except httpx.RequestError as error:
            raise _PassingError(
                f"{server} недоступен ({type(error).__name__}): запустите его или исправьте адрес "
                "в разделе llm настроек."
            ) from error

    def _watched(self, lines: Iterator[str]) -> Iterator[str]:
        """Another thread waits on the socket, so that this one can be interrupted."""
        if self.interrupt is None:
            yield from lines
            return
        inbox: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()

        def pump() -> None:
            try:
                for line in lines:
                    inbox.put(line)
                inbox.put(None)
            except Exception as error:
                inbox.put(error)

        self.interrupt()
        threading.Thread(target=pump, daemon=True).start()
        while True:
            self.interrupt()
            try:
                item = inbox.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item


def _split_lines(response: httpx.Response) -> Iterator[str]:
    """At line feeds only. `iter_lines` also breaks at U+2028, which JSON leaves in strings."""
    rest = ""
    for text in response.iter_text():
        *lines, rest = (rest + text).split("\n")
        yield from lines
    yield rest


def _decoded(text: str) -> Json:
    try:
        data = json.loads(text)
    except ValueError:
        data = None
    if not isinstance(data, dict):
        raise EngineError("Сервер модели ответил не в формате JSON: проверьте llm.url и llm.kind.")
    if "error" in data:
        raise RefusedError(f"Сервер модели прервал запрос: {_message(text)}")
    return data


def _refusal(server: str, path: str, response: httpx.Response) -> EngineError:
    status = response.status_code
    said = _message(response.read().decode(errors="replace"))
    if status in _PASSING_STATUSES:
        return _PassingError(f"{server} перегружен или запускается ({status}): повторите позже.")
    if status in (401, 403):
        return EngineError(f"{server} не принял ключ ({status}): проверьте llm.api_key.")
    if status == 404:
        return EngineError(f"{server} не знает {path} ({said}): проверьте llm.kind и llm.model.")
    return RefusedError(f"{server} отклонил запрос ({status}): {said}")


def _message(body: str) -> str:
    with suppress(ValueError, KeyError, TypeError):
        error = json.loads(body)["error"]
        body = error if isinstance(error, str) else str(error["message"])
    return " ".join(body.split())[:300]
