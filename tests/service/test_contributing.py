"""The examples in CONTRIBUTING.md, saved into a copy of the source with nothing else changed."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.applications import run
from tests.support.manual import ROOT, blocks
from tests.support.own_laws import FOLDER

PROBE = """
import sys
from steering.engines.connect import connect
from steering.engines.engine import Message, Sampling
from steering.engines.options import EngineOptions

for kind in ("gateway", "vllm"):
    engine = connect(EngineOptions(url=sys.argv[1], kind=kind, temperature=0))
    prompt = engine.render([Message("user", "Срок?")])
    (counted,) = engine.complete(["1, 2, 3,"], Sampling(3)).replies
    print(type(engine).__name__, repr((prompt, engine.count(prompt), counted.text)))
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for package in ("api", "data", "evaluation", "ingest", "kg", "retrieval", "steering"):
        shutil.copytree(ROOT / package, copy / package)
    for example in blocks("python", [ROOT / "CONTRIBUTING.md"]):
        name, _, code = example.partition("\n")
        with (copy / name.removeprefix("# ")).open("x", encoding="utf-8") as file:
            file.write(code)
    return str(copy)


def test_the_reader_gives_the_same_act_as_its_text(own_laws, source, tmp_path):
    text = FOLDER / "lighthouses.txt"
    body = "".join(f"<p>{line}</p>" for line in text.read_text("utf-8").split("\n\n"))
    book = f"<FictionBook><body><section>{body}</section></body></FictionBook>"
    (tmp_path / "act.fb2").write_text(book, "utf-8")
    read, plain = (
        run(own_laws, "convert", file, PYTHONPATH=source) for file in (tmp_path / "act.fb2", text)
    )
    assert "Огонь маяка" in read.stdout and read.stdout == plain.stdout, read.stderr


def test_the_retriever_is_a_mode(own_laws, source):
    asked = ("search", "нашествие вредителей", "--mode", "titles", "--json")
    done = run(own_laws, *asked, PYTHONPATH=source)
    assert done.returncode == 0, done.stderr
    hits = json.loads(done.stdout)["hits"]
    assert [(hit["citation"], hit["score"]) for hit in hits] == [("ст. 10 8001-ФЗ", 2)]


def test_the_engine_is_a_kind_and_agrees_with_the_servers_tokenizer(vllm_url, source):
    printed = subprocess.check_output(
        [sys.executable, "-c", PROBE, vllm_url],
        cwd=source,
        env=os.environ | {"PYTHONPATH": source},
        encoding="utf-8",
    )
    (added, got), (_, wanted) = (line.split(" ", 1) for line in printed.splitlines())
    assert (added, got) == ("GatewayEngine", wanted) and got.endswith("' 4,')")
