"""The README's trial with no files, from a copy installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx

from api import sample
from kg.server.process import free_port
from tests.support.serving import serving

ROOT = Path(__file__).parents[2]


def test_the_sample_is_served_from_a_store_of_its_own(tmp_path):
    uv = os.environ.get("UV") or shutil.which("uv")
    site, home = tmp_path / "site", tmp_path / "мой дом"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = ["pip", "install", "--quiet", "--python", sys.executable, "--no-deps", "--target"]
    subprocess.run([uv, *install, site, wheel], check=True, cwd=tmp_path)
    nowhere = f"127.0.0.1:{free_port()}"
    environment = os.environ | {
        "PYTHONPATH": str(site),
        "PRAVOGRAPH_HOME": str(home),
        # The user's own servers, which the sample must not touch.
        "PRAVOGRAPH_NEO4J_URI": f"bolt://{nowhere}",
        "PRAVOGRAPH_RUNS_URL": f"postgresql://{nowhere}/runs",
    }
    program = [sys.executable, site / "bin" / "pravograph"]
    log = tmp_path / "server.log"
    with serving(environment, "--sample", log=log, program=program) as url:
        answer = httpx.post(f"{url}/v1/ask", json={"question": sample.QUESTION}, timeout=60).json()
        procedures = httpx.get(f"{url}/v1/procedures").json()
        script = re.search(r'src="(.*?)"', httpx.get(url).text)[1]
        assert httpx.get(httpx.URL(url).join(script)).status_code == 200
    assert (answer["status"], answer["claims"][0]["verdict"]) == ("answered", "supported")
    assert answer["direct"]
    assert "вымышлен" in answer["text"].lower()
    assert answer["claims"][0]["citations"][0] in log.read_text("utf-8")
    assert "data-breach" in [procedure["id"] for procedure in procedures]
    assert [path.name for path in home.iterdir()] == ["sample"]
    assert not (home / "sample/neo4j/process.json").exists()
