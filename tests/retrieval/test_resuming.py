"""Downloads from a local server that breaks off, ignores ranges, or sends other bytes."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg.errors import UnavailableError
from retrieval.models.download import Remote, download

WEIGHTS = random.Random(0).randbytes(100_000)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.has_ranges else 0
        server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(server.content) - start))
        self.end_headers()
        self.wfile.write(server.content[start : start + server.breaks_after])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.has_ranges, server.breaks_after = WEIGHTS, True, len(WEIGHTS)
        server.starts, server.heard, server.target = [], [], tmp_path / "weights"
        url = f"http://127.0.0.1:{server.server_port}/"
        remote = Remote("weights", url, len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
        server.download = lambda: download(remote, server.target, {}, server.heard.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_broken_download_goes_on_in_the_next_command(hub):
    hub.breaks_after = 20_000
    with pytest.raises(UnavailableError, match="с места обрыва"):
        hub.download()
    hub.download()
    assert hub.starts == [0, 20_000, 40_000, 60_000, 80_000]
    assert hub.target.read_bytes() == WEIGHTS
    assert hub.heard == sorted(hub.heard) and hub.heard[-1] == len(WEIGHTS)


def test_a_mirror_without_ranges_sends_it_all_again(hub):
    hub.has_ranges = False
    hub.target.write_bytes(WEIGHTS[:500])
    hub.download()
    assert hub.target.read_bytes() == WEIGHTS


def test_a_whole_file_is_not_asked_for(hub):
    hub.target.write_bytes(WEIGHTS)
    hub.download()
    assert hub.starts == []


def test_other_bytes_are_refused_and_not_resumed_from(hub):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(UnavailableError, match="Контрольная сумма"):
        hub.download()
    hub.content = WEIGHTS
    hub.download()
    assert hub.target.read_bytes() == WEIGHTS
