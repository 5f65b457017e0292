"""The routes of llama.cpp's server that the adapter calls, on loopback and behind a key."""

import ctypes
import hmac
import json
import os
import platform
import select
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import jinja2
import torch
import transformers

from steering.engines.builtin.runtime import int8
from steering.engines.builtin.runtime.writing import BadRequestError, Completion, Json, Writer

_HEARTBEAT_SECONDS = 5
_PROMPTS_AT_ONCE = 8


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, key: str, name: str, writer: Writer) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.authorization = f"Bearer {key}".encode()
        self.name = name
        self.writer = writer


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if not hmac.compare_digest(
            self.headers.get("Authorization", "").encode(), self.server.authorization
        ):
            self._send(401, {"error": {"message": "invalid key"}})
            return
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with suppress(ConnectionError):
                self._route(json.loads(body or "{}"))
        except (BadRequestError, ValueError, KeyError, TypeError, jinja2.TemplateError) as error:
            self._send(400, {"error": {"message": str(error)}})

    do_POST = do_GET  # noqa: N815

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing about requests is written down."""

    def _route(self, body: Json) -> None:
        writer = self.server.writer
        match self.path.partition("?")[0]:
            case "/health":
                self._send(200, {"status": "ok"})
            case "/props":
                window = {"n_ctx": writer.window}
                self._send(
                    200, {"model_path": self.server.name, "default_generation_settings": window}
                )
            case "/tokenize":
                self._send(200, {"tokens": writer.tokens(body["content"])})
            case "/apply-template":
                prompt = writer.tokenizer.apply_chat_template(
                    body["messages"], tokenize=False, add_generation_prompt=True
                )
                self._send(200, {"prompt": prompt})
            case "/completion":
                self._complete(Completion.model_validate(body))
            case _:
                self._send(404, {"error": {"message": "no such route"}})

    def _complete(self, request: Completion) -> None:
        prompts = self.server.writer.admit(request)
        self._begin(200, "text/event-stream")
        self._last_heartbeat = time.monotonic()
        self._sending = threading.Lock()

        def write(place: int, prompt: list[int]) -> None:
            with closing(self.server.writer.write(prompt, request, self._attend)) as chunks:
                for chunk in chunks:
                    self._emit(b"data: %s\n\n" % _encoded(chunk | {"index": place}))

        with ThreadPoolExecutor(_PROMPTS_AT_ONCE) as pool:
            list(pool.map(write, range(len(prompts)), prompts))

    def _emit(self, event: bytes) -> None:
        with self._sending:
            self.wfile.write(event)

    def _attend(self) -> None:
        """Raises if the client has hung up, and otherwise shows it that the server is alive."""
        # The request has been read whole, so all that can be left to read is the end.
        if select.select([self.connection], [], [], 0)[0]:
            raise ConnectionAbortedError
        if time.monotonic() - self._last_heartbeat > _HEARTBEAT_SECONDS:
            self._last_heartbeat = time.monotonic()
            self._emit(b":\n\n")

    def _send(self, status: int, body: Json) -> None:
        self._begin(status, "application/json")
        self.wfile.write(_encoded(body))

    def _begin(self, status: int, kind: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()


def _encoded(data: Json) -> bytes:
    return json.dumps(data).encode()


def main(folder: str, name: str, port: str, window: str, threads: str) -> None:
    torch.set_num_threads(int(threads))
    model = int8.load(Path(folder), int(threads))
    if platform.libc_ver()[0] == "glibc":
        # Loading leaves holes in the heap that add half to the model's memory.
        ctypes.CDLL(None).malloc_trim(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    longest = getattr(model.config, "max_position_embeddings", int(window))
    writer = Writer(model, tokenizer, min(int(window), longest))
    # A model that this runtime cannot run fails now, and not on a client's question.
    trial = Completion(prompt=["1 2 1"], n_predict=2, stream=True)
    list(writer.write(writer.admit(trial)[0], trial, lambda: None))
    Server(int(port), os.environ["LLAMA_API_KEY"], name, writer).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
