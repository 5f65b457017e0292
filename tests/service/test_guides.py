"""The lawyer's tutorial and the LlamaIndex example, followed as they are written."""

import re

from llama_index.core.llms import MockLLM

from api import sample
from api.loading import load_file
from steering.runs.records.claims import Verdict
from tests.support.applications import client_of, variant_of
from tests.support.manual import ROOT, blocks
from tests.support.own_laws import LOSS, NOTICE

TUTORIAL = (ROOT / "docs/tutorial.ru.md").read_text("utf-8")


def test_the_tutorial_gets_the_results_that_it_promises(scratch, tmp_path):
    assert load_file(scratch, sample.FILE).error is None
    client = client_of(variant_of(scratch, home=tmp_path))
    first, outside, *memo = re.findall(r"^> (.*)", TUTORIAL, re.M)
    deadline, code, *verdicts = re.findall(r"`([А-яЁё ]+)`", TUTORIAL)
    answer = client.post("/v1/ask", json={"question": first}).json()
    assert answer["direct"] and deadline in answer["claims"][0]["text"]
    declined = client.post("/v1/ask", json={"question": outside}).json()
    assert declined["abstention"]["missing_acts"] == [code]
    checked = client.post("/v1/verify/text", json={"text": "\n\n".join(memo)}).json()
    assert [Verdict(claim["verdict"]).title_ru for claim in checked["claims"]] == verdicts


def test_every_label_in_the_tutorial_is_on_the_pages():
    scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("api/web/static/js/**/*.js"))
    labels = re.findall(r"\*\*(.+?)\*\*", TUTORIAL)
    assert labels and [label for label in labels if f'"{label}"' not in scripts] == []


def test_a_users_query_engine_takes_our_retriever(own_laws, monkeypatch):
    monkeypatch.setattr("api.wiring.Application", lambda _: own_laws)
    monkeypatch.setenv("PRAVOGRAPH_HOME", str(own_laws.settings.home))
    (example,), names = blocks("python", [ROOT / "docs/llamaindex.md"]), {}
    exec(example, names)
    # LlamaIndex's stand-in answers with its prompt, which shows what a model would be given.
    engine = names["query_engine"](MockLLM())
    answer = engine.query(LOSS)
    assert answer.source_nodes[0].metadata["citation"].endswith(NOTICE)
    assert "двадцати четырех часов" in str(answer)
    assert "текст устарел" in str(engine.query("Что требует ч. 3 ст. 8 8001-ФЗ?"))
