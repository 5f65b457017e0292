import json

import jsonschema
import pytest
import yaml

from kg.citations.parsed_shelf import ParsedShelf
from kg.errors import BadInputError
from steering.procedures.catalog import SHIPPED, Catalog
from steering.procedures.checking import check
from steering.procedures.coverage import coverage
from steering.procedures.importing import import_graph
from steering.procedures.loading import dump, parse, read
from steering.procedures.mermaid import flowchart
from steering.procedures.model import Procedure
from steering.runs.answers import stored_answers
from steering.runs.records.answer import Question
from tests.support.applications import client_of, run, variant_of
from tests.support.own_laws import with_procedure
from tests.support.statutes import lease

BOAT = """\
format: 1
id: boat
title: Возврат лодки
acts: [901-ФЗ, ТК РФ]
stages:
  - id: end
    question: Лодка "возвращена"? <b>
    choices:
      - id: returned
        condition: Да | вовремя
        conclusion: Нарушения нет.
      - id: late
        condition: Нет
        knowledge:
          cite:
            - ч. 1 ст. 1 901-ФЗ
        conclusion: Срок нарушен.
"""
GUIDE = {
    "child_type": "sequential",
    "child": [
        {
            "child_type": "parallel",
            "child": [
                {
                    "cot_guide": {"knowledge": "Rule.", "words": "The oar is", "max_words": 75},
                    "child_type": "choices",
                    "child": [
                        {"choice_words": word, "cot_guide": {"words": f"{word}.", "max_words": 0}}
                        for word in ("whole", "broken")
                    ],
                }
            ],
        },
        {
            "cot_guide": {"words": "To sum up", "max_words": 2048},
            "child_type": "sequential",
            "child": [{"cot_guide": {"words": "Let me check", "max_words": 1024}}],
        },
    ],
}


def findings(tmp_path, text, statute=None):
    path = tmp_path / "boat.yaml"
    path.write_text(text, "utf-8")
    result = check(path, Catalog(tmp_path), ParsedShelf([statute or lease()]))
    return [(found.line, found.severity, found.message) for found in result.findings]


def test_an_act_that_is_not_loaded_is_only_a_warning(tmp_path):
    assert findings(tmp_path, BOAT) == [(4, "warning", "нужный акт не загружен: ТК РФ.")]


@pytest.mark.parametrize(
    ("old", "new", "line", "word"),
    [
        ("ч. 1 ст. 1", "ч. 9 ст. 1", 16, "нет такого положения"),
        ("condition: Нет", "condition: да | Вовремя.", 13, "повторяет"),
        ("        conclusion: Нарушения нет.\n", "", 9, "тупик"),
        ("conclusion: Нарушения нет.", "use: boat", 11, "цикл"),
    ],
)
def test_a_fault_is_reported_with_its_line(tmp_path, old, new, line, word):
    (error,) = [f for f in findings(tmp_path, BOAT.replace(old, new)) if f[1] == "error"]
    assert error[0] == line
    assert word in error[2]


def test_a_step_is_flagged_when_its_provision_changes_after_approval(tmp_path):
    Catalog(tmp_path).publish(parse(BOAT), "юрист", ParsedShelf([lease()]))
    approved = (tmp_path / "boat.yaml").read_text("utf-8")
    assert len(findings(tmp_path, approved)) == 1
    line, _, message = findings(tmp_path, approved, lease("четырнадцати"))[-1]
    assert line == 16
    assert "«late»" in message
    assert "по другому тексту нормы" in message


def test_the_authors_words_stay_text_in_mermaid():
    assert flowchart(parse(BOAT).written).splitlines()[1:] == [
        '    s0{"Лодка #34;возвращена#34;? #60;b#62;"}',
        '    s1["Нарушения нет."]',
        '    s2["Срок нарушен."]',
        '    s0 -->|"Да #124; вовремя"| s1',
        '    s0 -->|"Нет"| s2',
    ]


def test_the_json_schema_accepts_the_library_and_refuses_a_misspelt_field():
    schema = Procedure.model_json_schema()
    for path in SHIPPED.glob("*.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(BOAT.replace("knowledge", "knowlege")), schema)


def test_a_cot_guide_keeps_its_shape_budgets_and_knowledge(tmp_path):
    path = tmp_path / "graph.json"
    path.write_text(json.dumps(GUIDE), "utf-8-sig")
    checks, conclusion = parse(dump(import_graph(path, "oar", "Oar"))).written.stages
    (fork,) = checks.parallel
    assert (fork.directive, fork.words, fork.knowledge.text) == ("The oar is", 75, "Rule.")
    assert [(c.condition, c.conclusion, c.calls_model) for c in fork.choices] == [
        ("whole", "whole.", False),
        ("broken", "broken.", False),
    ]
    assert (conclusion.words, conclusion.sequential[0].words) == (2048, 1024)
    path.write_text(json.dumps({"child": [{"cot_guide": {"word": "x"}}]}))
    with pytest.raises(BadInputError, match=r"child\.0\.cot_guide\.word"):
        import_graph(path, "oar", "Oar")


def test_a_draft_runs_only_after_a_named_approval(own_laws, tmp_path):
    app = variant_of(own_laws, home=tmp_path)
    client, asked = client_of(app), {"question": "Весло", "procedure": "oar"}
    (tmp_path / "oar.json").write_text(json.dumps(GUIDE))
    assert run(app, "procedure", "import", "oar.json").returncode == 0
    assert client.post("/v1/ask", json=asked).status_code == 404
    assert client.get("/v1/drafts/oar").json()["status"] == "draft"
    assert "утверждена: юрист" in run(app, "procedure", "approve", "oar", "--by", "юрист").stdout
    assert read(tmp_path / "procedures/oar.yaml").written.approval.by == "юрист"
    assert client.get("/v1/drafts").json() == []
    assert {"id": "oar", "title": "oar"}.items() <= client.get("/v1/procedures/oar").json().items()
    assert client.post("/v1/ask", json=asked).status_code == 200


def test_coverage_counts_the_open_branch(own_laws, tmp_path):
    app = variant_of(own_laws, home=with_procedure(tmp_path))
    runs = [
        app.consultant.ask(Question(text="Сообщать ли?", procedure="plant-loss"), "local").run_id
        for _ in range(3)
    ]
    app.consultant.resume(runs[0], "local", option="incident:other")
    app.consultant.resume(runs[1], "local", option="ill")
    (fork,) = coverage(stored_answers(app.runs.database))
    assert (fork.fork, fork.reached, fork.open_branch, fork.paused) == ("incident", 3, 1, 1)
    assert (fork.branches["ill"], fork.branches["dead"]) == (1, 0)
    assert list(fork.open_runs) == runs[:1]
