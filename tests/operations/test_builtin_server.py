import hashlib
import json
import os
import stat
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from kg.errors import UnavailableError
from kg.options import Neo4jOptions
from kg.progress import silent
from kg.server import jars
from kg.server.process import BuiltinServer
from tests.support.applications import command, environment_of, run
from tests.support.statutes import contents, lease


def test_its_only_socket_is_on_loopback_and_its_password_is_private(scratch):
    server = scratch.server.running()
    sockets = [c for c in server.process.net_connections() if not c.raddr]
    assert [(c.laddr.ip.removeprefix("::ffff:"), c.laddr.port) for c in sockets] == [
        ("127.0.0.1", server.port)
    ]
    password = scratch.server.folder / "password"
    assert stat.S_IMODE(password.stat().st_mode) == 0o600
    assert password.read_text() not in " ".join(server.process.cmdline())
    reporting = "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value"
    assert scratch.database.read(reporting)[0][0] == "false"


def test_after_a_kill_two_commands_bring_back_one_server_with_its_data(scratch):
    scratch.loader.load(lease())
    before = contents(scratch.database)
    killed = scratch.server.running().process
    killed.kill()
    psutil.wait_procs([killed], timeout=10)
    assert json.loads(run(scratch, "db", "status", "--json").stdout)["running"] is False
    both = [
        subprocess.Popen(command("acts"), env=environment_of(scratch), stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    assert ["901-ФЗ" in each.communicate()[0].decode() for each in both] == [True, True]
    home = f"--home-dir={scratch.server.folder}"
    servers = [p for p in psutil.process_iter(["cmdline"]) if home in (p.info["cmdline"] or ())]
    assert len(servers) == 1
    assert contents(scratch.database) == before


def test_a_stale_record_never_stops_another_process(tmp_path):
    (tmp_path / "process.json").write_text(json.dumps({"pid": os.getpid(), "port": 1}))
    assert BuiltinServer(tmp_path, Neo4jOptions()).stop() is False


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A Maven repository on loopback that serves one pinned jar."""
    jar = jars.Jar(hashlib.sha256(b"whole").hexdigest(), "org.example:thing:1")
    monkeypatch.setattr(jars, "pinned_jars", lambda: [jar])
    served = tmp_path / "mirror/org/example/thing/1/thing-1.jar"
    served.parent.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", served, tmp_path / "jars" / jar.filename
        server.shutdown()


def test_a_damaged_jar_is_fetched_again_and_a_wrong_one_is_never_kept(mirror):
    url, served, kept = mirror
    with pytest.raises(UnavailableError, match="Не удалось скачать"):
        jars.ensure_jars(kept.parent, url, silent)
    served.write_bytes(b"other")
    with pytest.raises(UnavailableError, match="Контрольная сумма"):
        jars.ensure_jars(kept.parent, url, silent)
    assert not kept.exists()
    served.write_bytes(b"whole")
    kept.write_bytes(b"who")
    jars.ensure_jars(kept.parent, url, silent)
    assert kept.read_bytes() == b"whole"
    served.unlink()
    jars.ensure_jars(kept.parent, url, silent)
