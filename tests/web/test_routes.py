import csv
import io
from urllib.parse import unquote

import pytest

from api.spreadsheet import as_csv
from kg.console.examples import EXAMPLES
from tests.support.applications import client_of
from tests.support.statutes import law
from tests.web.fiction import ACT, NEW, OLD, WARNING


def units(unit):
    return [unit, *(each for child in unit["children"] for each in units(child))]


def cells(*values):
    data = as_csv([["a"], *([value] for value in values)])
    return [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=";")][1:]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'\t'@SUM(A1)"),
        (" +7 900", "' +7 900"),
        ("-2+3", "'-2+3"),
        ("текст,=1+1", "текст,'=1+1"),
        ("10.1", "'10.1"),
        ("2024-08-08", "2024-08-08"),
        ('срок - "три" дня;\nдалее', 'срок - "три" дня;\nдалее'),
        (-1.5, "-1,5"),
        (None, ""),
        ({"_labels": ["Entity"], "name": "=залог"}, "'=залог"),
    ],
)
def test_a_cell_is_never_a_formula_or_a_false_date(value, cell):
    assert cells(value) == [cell]


def test_a_cut_result_says_so_outside_its_rows(own_laws):
    query = {"query": "UNWIND range(1, 1001) AS n RETURN n"}
    file = client_of(own_laws).post("/v1/cypher/csv", json=query)

    assert file.text.splitlines()[-1] == '"1000"' and file.headers["X-Truncated"] == "true"
    assert "обрезан" in unquote(file.headers["Content-Disposition"])


def test_every_example_finds_something(own_laws):
    assert len(EXAMPLES) == 10
    assert [e.title for e in EXAMPLES if not own_laws.console.run(e.query).rows] == []


def test_an_article_has_its_links_terms_and_amendments(own_laws):
    client = client_of(own_laws)
    page = client.get("/v1/reader/article", params={"cite": "ч. 3.1 ст. 9 8001-ФЗ"}).json()
    linked = {
        (span["kind"], unit["text"][span["start"] : span["end"]]): span["provisions"][0]["citation"]
        for unit in units(page["article"])
        for span in unit["spans"]
        if span["provisions"]
    }
    assert linked["term", "редких растений"] == "п. 1 ст. 2 8001-ФЗ"
    assert "ч. 2 ст. 9 8001-ФЗ" in linked.values()
    amendments = client.get("/v1/reader/amendments", params={"key": page["edition"]["key"]}).json()
    [amendment] = [
        a for a in amendments if (a["adopted"], a["number"]) == ("2022-07-14", "8266-ФЗ")
    ]
    assert page["targets"][0] in [provision["key"] for provision in amendment["provisions"]]


@pytest.mark.parametrize(
    ("where", "edition", "standing"),
    [
        ({"key": f"{ACT}/st2/1"}, NEW, "current"),
        ({"key": f"{OLD}/st2/1"}, OLD, "earlier"),
        ({"cite": "ч. 1 ст. 2 9001-ФЗ", "as_of": "2023-05-31"}, OLD, "earlier"),
    ],
)
def test_links_stay_in_the_edition_that_is_read(fictional, where, edition, standing):
    page = client_of(fictional).get("/v1/reader/article", params=where).json()
    first, second = page["article"]["children"]
    assert (page["edition"]["key"], page["edition"]["standing"]) == (edition, standing)
    assert [citing["key"] for citing in first["cited_by"]] == [f"{edition}/st3/2"]
    inner, outer = (span for span in second["spans"] if span["kind"] == "reference")
    assert inner["provisions"][0]["key"] == f"{edition}/st3/2"
    assert inner["provisions"][0]["warnings"] == [WARNING]
    assert (outer["provisions"], "ГК РФ" in outer["note"]) == ([], True)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/v1/reader/article", 400),
        (f"/v1/reader/article?key={NEW}/st99", 404),
        (f"/v1/reader/contents?key={ACT}@1999-01-01", 404),
        ("/v1/reader/terms?key=", 404),
        ("/v1/graph/node?id=entity:нет", 404),
        ("/v1/reports/%2e%2e/runs.sqlite", 404),
        ("/static/%2e%2e/reading.py", 404),
        ("/static/%00", 404),
    ],
)
def test_a_wrong_address_is_refused(fictional, path, status):
    assert client_of(fictional).get(path).status_code == status


def test_a_node_gives_its_links_a_page_at_a_time(scratch):
    scratch.loader.load(law(901, *([f"Весло {n} красят."] for n in range(29))))
    client, [key] = client_of(scratch), [edition.key for edition in scratch.library.editions()]
    pages = [
        client.get("/v1/graph/node", params={"id": key, "offset": offset}).json()["groups"][0]
        for offset in (0, 20)
    ]
    names = [link["target"]["name"] for page in pages for link in page["links"]]
    assert len(set(names)) == pages[0]["total"] == 29
    assert names[:2] == ["ст. 1 901-ФЗ", "ст. 2 901-ФЗ"]


def test_an_entity_shows_only_the_latest_edition(fictional):
    client = client_of(fictional)
    entity = client.get("/v1/graph/entities", params={"like": "ПРОКАТЧИКУ"}).json()[0]
    node = client.get("/v1/graph/node", params={"id": entity["id"]})
    assert {"defined_by", "subject_of"} <= {group["relation"] for group in node.json()["groups"]}
    assert NEW in node.text
    assert OLD not in node.text


def test_an_upload_past_the_limit_is_refused(fictional, monkeypatch):
    monkeypatch.setattr("api.routes.uploads.MAX_BYTES", 1000)
    client = client_of(fictional)
    for body in (b"x" * 1001, iter([b"x" * 600] * 2)):
        assert client.post("/v1/uploads?name=law.txt", content=body).status_code == 413
    assert client.post("/v1/uploads?name=law.exe", content=b"x").status_code == 400


def test_a_report_is_served_in_a_sandbox(fictional):
    folder = fictional.settings.home / "benchmarks"
    folder.mkdir()
    for name in ("retrieval.html", "retrieval.json", "retrieval.jsonl"):
        (folder / name).write_text("{}")
    client = client_of(fictional)
    [report] = client.get("/v1/reports").json()
    assert report["files"] == ["retrieval.html", "retrieval.json"]
    policy = client.get("/v1/reports/retrieval.html").headers["content-security-policy"]
    assert policy.startswith("sandbox;")
