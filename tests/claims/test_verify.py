"""The command, the routes and the benchmark, on a real store."""

import json

import pytest

from steering.runs import audit_log
from tests.support.applications import client_of, printed, run, variant_of

CITATION = "ч. 2 ст. 4 8001-ФЗ"
TRUE = "Смотритель должен вернуть стоимость билета за 10 рабочих дней со дня получения заявления"
FALSE = TRUE.replace("10", "60")


@pytest.fixture(scope="module")
def app(own_laws, verifier, tmp_path_factory):
    app = variant_of(own_laws, home=tmp_path_factory.mktemp("verify"))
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
    assert any(
        "десяти рабочих дней" in entry["text"][s["start"] : s["end"]] for s in result["spans"]
    )
    assert client.get(f"/v1/runs/{result['run_id']}").json()["ledger"] == [entry]
    assert audit_log.verify(app.runs.database, None).records > 0


@pytest.mark.parametrize(
    ("claim", "citations", "verdict", "named"),
    [
        (FALSE, [CITATION], "contradicted", "десяти рабочих дней"),
        (f"{FALSE} ({CITATION}).", [], "contradicted", "десяти рабочих дней"),
        (
            "Смотритель обязан застраховать свою ответственность.",
            [CITATION],
            "not_stated",
            "застраховать",
        ),
        (TRUE, [], "uncited", "не указана"),
        (TRUE, ["ст. 999 8001-ФЗ"], "unresolved", "999"),
        (TRUE, [CITATION, "ст. 999 8001-ФЗ"], "unresolved", "999"),
        (TRUE, ["ст. 158 УК РФ"], "unresolved", "не загружен"),
        (TRUE, ["где-то в законе"], "unresolved", "нет ссылки"),
        ("Утратил силу.", ["п. 3 ч. 2 ст. 1 8001-ФЗ"], "outdated", "утратило силу"),
    ],
)
def test_each_refusal_has_its_own_verdict(client, claim, citations, verdict, named):
    result = verify(client, claim, *citations).json()
    assert result["verdict"] == verdict and named in result["reason"]


def test_a_later_edition_does_not_answer_for_an_earlier_day(client):
    result = verify(client, "Маячник зажигает огонь.", "ст. 2 8002-ФЗ", as_of="2024-09-01")
    assert result.json()["verdict"] == "unresolved" and "01.09.2024" in result.json()["reason"]


def test_each_sentence_of_a_text_gets_its_verdict(client):
    text = (
        f"Коллеги!\n\n{TRUE} ({CITATION}). Согласно ч. 2 ст. 9, больное растение переносят в "
        "карантинный зал за 30 дней. По ч. 1 этой статьи смотритель не ведет журнал состояния "
        "редких растений. Штраф равен миллиону рублей (ст. 13.11 КоАП РФ). Рисков у нас нет."
    )
    answer = client.post("/v1/verify/text", json={"text": text}).json()
    assert [(c["id"], c["verdict"], c["citations"]) for c in answer["claims"]] == [
        ("c1", "supported", [CITATION]),
        ("c2", "contradicted", ["ч. 2 ст. 9 8001-ФЗ"]),
        ("c3", "contradicted", ["ч. 1 ст. 9 8001-ФЗ"]),
        ("c4", "unresolved", ["ст. 13.11 КоАП РФ"]),
        ("c5", "uncited", []),
    ]
    assert answer["status"] == "needs_review"


def test_a_stream_gives_each_verdict_before_the_whole(client):
    text = f"{TRUE} ({CITATION}). {FALSE} ({CITATION})."
    lines = client.post("/v1/verify/text", json={"text": text, "stream": True}).text.splitlines()
    names = [line.removeprefix("event: ") for line in lines if line.startswith("event: ")]
    *checked, answer = [json.loads(line[6:]) for line in lines if line.startswith("data: ")]
    assert names == ["claim", "claim", "answer"]
    assert [each["claim"] for each in checked] == answer["claims"]
    assert (checked[0]["total"], checked[0]["sources"]) == (2, answer["sources"])
    assert client.post("/v1/verify/text", json={"text": " ", "stream": True}).status_code == 400


@pytest.mark.parametrize(
    ("claim", "citations", "own", "theirs", "named"),
    [
        (TRUE, ["ст. 7 8001-ФЗ"], "not_stated", "supported", CITATION),
        (TRUE, [], "uncited", "supported", CITATION),
        (FALSE, ["ст. 7 8001-ФЗ"], "not_stated", "contradicted", "десяти рабочих дней"),
    ],
)
def test_a_refusal_shows_the_provision_that_governs(client, claim, citations, own, theirs, named):
    result = verify(client, claim, *citations).json()
    governing = result["governing"]
    assert (result["verdict"], governing["verdict"]) == (own, theirs)
    assert governing["citation"] == CITATION and named in governing["reason"]
    (entry,) = [entry for entry in result["entries"] if entry["label"] == governing["entry"]]
    assert any("десяти" in entry["text"][s["start"] : s["end"]] for s in governing["spans"])


@pytest.mark.parametrize("claim", [FALSE, "Смотритель обязан застраховать свою ответственность."])
def test_no_other_provision_is_shown_where_none_governs(client, claim):
    assert verify(client, claim, CITATION).json()["governing"] is None


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "а" * 50_001, "Суд решает. " * 301])
def test_an_empty_or_overlong_text_is_refused(client, text):
    assert client.post("/v1/verify/text", json={"text": text}).status_code in (400, 422)


def test_a_check_fails_when_its_model_cannot_be_opened(own_laws, tmp_path):
    broken = variant_of(own_laws, home=tmp_path / "home", verifier={"model": str(tmp_path)})
    response = verify(client_of(broken), TRUE, CITATION)
    assert response.status_code == 503 and "модель" in response.json()["detail"]


def test_the_command_checks_one_claim_or_a_text(app):
    one = printed(app, "verify", FALSE, "--cite", CITATION, "--json")
    assert json.loads(one)["verdict"] == "contradicted"
    text = printed(app, "verify", f"{FALSE} ({CITATION}). {TRUE}.")
    assert f"Это сказано в другой норме: {CITATION}" in text
    assert "ПРОТИВОРЕЧИТ НОРМЕ" in text and "десяти рабочих дней" in text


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
        key: cell["value"]
        for key, cell in tables["claims"]["claims"].items()
        if isinstance(cell, dict)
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
    row = {"citation": CITATION, "starts": "Смотритель вправе", "claim": FALSE, "supported": False}
    (tmp_path / "claims.jsonl").write_text(json.dumps(row), encoding="utf-8")
    result = run(app, "bench", "claims", tmp_path / "claims.jsonl")
    assert result.returncode == 2 and "начинается не со слов" in result.stderr
