"""The Cypher console: read-only, and bounded in time, rows, bytes and memory.

Every Neo4j Community user is an administrator, so the guard is ours. A query runs in a process
of its own, because one row can be larger than this machine's memory, and the driver reads a row
whole.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import psutil

from kg.console.worker import QueryResult as QueryResult
from kg.console.worker import timed_out
from kg.errors import BadInputError, OverloadedError, UnavailableError
from kg.law.triplet import EXTRACTED
from kg.options import CypherOptions
from kg.store.database import Database

MAX_QUERY_CHARACTERS = 20_000
_WORKER_MEMORY = 400 * 2**20
# Starting the worker and connecting are not the query's time.
_GRACE_SECONDS = 2
_QUEUE_SECONDS = 60

SCHEMA_SUMMARY = """\
(:Codex {name, title, edition, latest})-[:CONTAINS]->(:Article)-[:CONTAINS]->(:Paragraph)
(:Paragraph)-[:CONTAINS]->(:Subparagraph)-[:CONTAINS]->(:Subparagraph)
Article, Paragraph, Subparagraph = (:Provision {key, id, citation, act, article, number, text, \
title, edition, latest, repealed})
(:Provision)-[:NEXT]->(:Provision)
(:Provision)-[:REFERS_TO]->(:Provision)
(:Provision)-[:CITES_ACT]->(:Codex)
(:Provision)-[:STATES]->(:Duty {party, modality, action, deadline, condition})
(:Provision)-[:DELEGATES]->(:Entity)
(:Provision)-[:FULFILLED_BY]->(:Codex)
(:Amendment {number, adopted})-[:CHANGED]->(:Provision)
(:Provision)-[:MENTIONS]->(:Entity {name})
(:Provision)-[:DEFINES]->(:Entity)
(:Entity)-[:RELATES {predicate, provision, provision_key, citation}]->(:Entity)"""


class Console:
    def __init__(self, database: Database, options: CypherOptions) -> None:
        self._database = database
        self._options = options
        self._slots = threading.Condition()
        # Neo4j checks its time-out between rows only. A query that is stuck inside an expression
        # keeps its slot until the server lets go, so such queries cannot pile up.
        self._deadlines: dict[Future[bytes], float] = {}

    def run(self, query: str, parameters: Mapping[str, Any] | None = None) -> QueryResult:
        if not query.strip():
            raise BadInputError("Запрос пуст: введите запрос на Cypher.")
        if len(query) > MAX_QUERY_CHARACTERS:
            raise BadInputError(f"Запрос длиннее {MAX_QUERY_CHARACTERS} знаков: сократите его.")
        # Brings back a built-in server that has died, which the worker cannot do.
        self._database.read("RETURN 1")
        job = {
            "endpoint": asdict(self._database.endpoint),
            "query": query,
            "parameters": dict(parameters or {}),
            "limits": self._options.model_dump(),
        }
        request = json.dumps(job).encode()
        reply = self._take_slot()
        threading.Thread(target=self._work, args=(request, reply), daemon=True).start()
        try:
            outcome = json.loads(reply.result(self._options.timeout + _GRACE_SECONDS))
        except TimeoutError:
            raise timed_out(self._options.timeout) from None
        if "error" in outcome:
            raise (UnavailableError if outcome["unavailable"] else BadInputError)(outcome["error"])
        # A predicate is a bare string in the rows, and a relationship may come through any pattern.
        has_triplets = "RELATES" in query or "predicate" in query or b'"RELATES"' in reply.result()
        return QueryResult(**outcome | {"notice": EXTRACTED if has_triplets else ""})

    def _take_slot(self) -> Future[bytes]:
        give_up = time.monotonic() + _QUEUE_SECONDS
        with self._slots:
            while len(self._deadlines) >= self._options.slots:
                if time.monotonic() > min(give_up, max(self._deadlines.values())):
                    raise OverloadedError("Консоль Cypher занята долгими запросами: подождите.")
                self._slots.wait(0.2)
            reply: Future[bytes] = Future()
            self._deadlines[reply] = time.monotonic() + self._options.timeout + _GRACE_SECONDS
            return reply

    def _work(self, request: bytes, reply: Future[bytes]) -> None:
        try:
            reply.set_result(_run_worker(request))
        except Exception as error:
            reply.set_exception(error)
        finally:
            with self._slots:
                del self._deadlines[reply]
                self._slots.notify()


def _run_worker(request: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", "kg.console.worker"]
    with psutil.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as worker:
        worker.stdin.write(request + b"\n")
        worker.stdin.flush()
        while True:
            with suppress(subprocess.TimeoutExpired):
                if output := worker.communicate(timeout=0.05)[0]:
                    return bytes(output)
                raise UnavailableError("Консоль Cypher не получила ответа: повторите запрос.")
            with suppress(psutil.NoSuchProcess):
                # On Windows a virtual environment's Python only launches the real one.
                family = [*worker.children(recursive=True), worker]
                if sum(each.memory_info().rss for each in family) > _WORKER_MEMORY:
                    for each in family:
                        each.kill()
                    raise BadInputError("Строка результата слишком велика: запросите меньше.")
