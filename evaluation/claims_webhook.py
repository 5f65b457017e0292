"""Side-effect hygiene: a real release of each checked claim, to a webhook that only counts."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from pydantic import HttpUrl

from kg.store.library import Library
from steering.runs.roles import Role, User
from steering.runs.store import RunStore
from steering.tools.bus import ToolBus
from steering.tools.options import ToolsOptions
from steering.tools.release import ReleaseOpinion

BENCH = User("bench", Role.READER)


@contextmanager
def releasing(runs: RunStore, library: Library) -> Iterator[Callable[[str], int]]:
    """Gives a function that asks twice to release a run, and says how often it was delivered.

    Policy may grant a release and there is no reviewer. The user's own webhook is never used.
    """
    delivered: Counter[str] = Counter()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            delivered[json.loads(body)["run_id"]] += 1
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            """The benchmark's progress is the only output."""

    def release(run_id: str) -> int:
        for _ in range(2):
            bus.call(ReleaseOpinion.name, {"run_id": run_id}, BENCH)
        return delivered[run_id]

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        url = HttpUrl(f"http://127.0.0.1:{server.server_port}/")
        tool = ReleaseOpinion(runs, library, ToolsOptions(webhook_url=url, release_verified=True))
        bus = ToolBus([tool], runs.database)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield release
        finally:
            server.shutdown()
