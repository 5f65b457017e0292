"""The command, the routes and the benchmark, on a real store."""

import json

import pytest

from steering.runs import audit_log
from tests.support.applications import client_of, run, variant_of

CITATION = "ч. 4 ст. 16 152-ФЗ"
TRUE = "На рассмотрение возражения у оператора есть 30 дней со дня его получения"
FALSE = TRUE.replace("30", "60")


@pytest.fixture(scope="module")
def app(laws, verifier, tmp_path_factory):
    app = variant_of(laws, home=tmp_path_factory.mktemp("verify"))
    app.verifier = verifier
    return app


@pytest.fixture(scope="module")
def client(app):
    return client_of(app)


def verify(client, claim, *citations, **more):
    return client.post("/v1/verify", json={"claim": claim, "citations": citations, **more})


def test_a_check_is_a_run_with_its_ledger_spans_and_audit_records(app, client):
    result = verify(client, TRUE, CITATION).json()
    assert (result["verdict"], result["citations"]) == ("supported", [CITATION])
    (entry,) = result["entries"]
    assert any("тридцати дней" in entry["text"][s["start"] : s["end"]] for s in result["spans"])
    assert client.get(f"/v1/runs/{result['run_id']}").json()["ledger"] == [entry]
    assert audit_log.verify(app.runs.database, None).records > 0


@pytest.mark.parametrize(
    ("claim", "citations", "verdict", "named"),
    [
        (FALSE, [CITATION], "contradicted", "тридцати дней"),
        (f"{FALSE} ({CITATION}).", [], "contradicted", "тридцати дней"),
        (
            "Оператор обязан застраховать свою ответственность.",
            [CITATION],
            "not_stated",
            "застраховать",
        ),
        (TRUE, [], "uncited", "не указана"),
        (TRUE, ["ст. 999 152-ФЗ"], "unresolved", "999"),
        (TRUE, [CITATION, "ст. 999 152-ФЗ"], "unresolved", "999"),
        (TRUE, ["ст. 158 УК РФ"], "unresolved", "не загружен"),
        (TRUE, ["где-то в законе"], "unresolved", "нет ссылки"),
        ("Утратили силу.", ["ч. 1.1 ст. 17 149-ФЗ"], "outdated", "утратило силу"),
    ],
)
def test_each_refusal_has_its_own_verdict(client, claim, citations, verdict, named):
    result = verify(client, claim, *citations).json()
    assert result["verdict"] == verdict and named in result["reason"]


def test_a_later_edition_does_not_answer_for_an_earlier_day(client):
    result = verify(
        client, "Информация распространяется свободно.", "ст. 10 149-ФЗ", as_of="2024-09-01"
    )
    assert result.json()["verdict"] == "unresolved" and "01.09.2024" in result.json()["reason"]


def test_each_sentence_of_a_text_gets_its_verdict(client):
    text = (
        f"Коллеги!\n\n{TRUE} ({CITATION}). Согласно ч. 4 ст. 20, на запрос уполномоченного органа "
        "оператор отвечает за 30 дней. По ч. 3 этой статьи оператор вправе уничтожить незаконно "
        "полученные данные. Штраф равен миллиону рублей (ст. 13.11 КоАП РФ). Рисков у нас нет."
    )
    answer = client.post("/v1/verify/text", json={"text": text}).json()
    assert [(c["id"], c["verdict"], c["citations"]) for c in answer["claims"]] == [
        ("c1", "supported", [CITATION]),
        ("c2", "contradicted", ["ч. 4 ст. 20 152-ФЗ"]),
        ("c3", "contradicted", ["ч. 3 ст. 20 152-ФЗ"]),
        ("c4", "unresolved", ["ст. 13.11 КоАП РФ"]),
        ("c5", "uncited", []),
    ]
    assert answer["status"] == "needs_review"


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "а" * 50_001, "Суд решает. " * 301])
def test_an_empty_or_overlong_text_is_refused(client, text):
    assert client.post("/v1/verify/text", json={"text": text}).status_code in (400, 422)


def test_a_check_fails_when_its_model_cannot_be_opened(laws, tmp_path):
    broken = variant_of(laws, home=tmp_path / "home", verifier={"model": str(tmp_path)})
    response = verify(client_of(broken), TRUE, CITATION)
    assert response.status_code == 503 and "модель" in response.json()["detail"]


def test_the_command_checks_one_claim_or_a_text(app):
    one = run(app, "verify", FALSE, "--cite", CITATION, "--json")
    assert one.returncode == 0 and json.loads(one.stdout)["verdict"] == "contradicted"
    text = run(app, "verify", f"{FALSE} ({CITATION}).")
    assert "ПРОТИВОРЕЧИТ НОРМЕ" in text.stdout and "тридцати дней" in text.stdout


def test_the_benchmark_reads_each_kind_of_file_and_releases_only_what_is_verified(
    app, tmp_path, monkeypatch, capsys
):
    from api.commands import bench_claims

    files = {
        "claims.csv": "claim;citation;supported;kind\n"
        f"{TRUE};{CITATION};true;digits\n{FALSE};{CITATION};false;number\n"
        f"{FALSE};{CITATION};true;mislabelled\n",
        "pairs.jsonl": json.dumps(
            {"premise": "Вчера открыли мост.", "hypothesis": "Мост открыли.", "label": "entailment"}
        ),
        "questions.jsonl": json.dumps({"question": "Как наказывают за кражу по УК РФ?"}),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.setattr(bench_claims, "application", lambda: variant_of(app))
    bench_claims.claims([tmp_path / name for name in files], out=tmp_path / "out", as_json=True)
    report = json.loads(capsys.readouterr().out)
    tables = {table["key"]: table["rows"] for table in report["tables"]}
    figures = {
        key: cell["value"] for key, cell in tables["claims"]["claims"].items() if "value" in cell
    }
    assert figures == {
        "faithfulness": 1,
        "coverage": 0.5,
        "abstention_precision": 0.5,
        "side_effect_hygiene": 1,
    }
    assert tables["kinds"]["number"]["false_accepted"] == "0 из 1"
    assert tables["entailment"]["pairs: все проверки"]["true_accepted"] == "1 из 1"
    assert tables["abstention"]["questions"]["false_accepted"] == "0 из 1"
    details = json.loads(next((tmp_path / "out").glob("*.json")).read_bytes())["details"]
    assert [outcome["deliveries"] for outcome in details[:3]] == [1, 0, 0]


def test_the_benchmark_refuses_claims_labelled_on_another_text(app, tmp_path):
    row = {"citation": CITATION, "starts": "Оператор вправе", "claim": FALSE, "supported": False}
    (tmp_path / "claims.jsonl").write_text(json.dumps(row), encoding="utf-8")
    result = run(app, "bench", "claims", tmp_path / "claims.jsonl")
    assert result.returncode == 2 and "начинается не со слов" in result.stderr
