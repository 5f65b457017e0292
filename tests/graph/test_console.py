import pytest

from kg.console.running import Console
from kg.console.worker import run_query
from kg.errors import BadInputError, OverloadedError
from kg.options import CypherOptions
from tests.support.applications import client_of


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Note)",
        "match (n) detach delete n",
        r"\u0043REATE (:Note)",
        "CYPHER 25 CALL () { INSERT (:Note) } RETURN 1",
        "MATCH (c:Codex) /* read */ SET c.latest = false RETURN c",
        "FOREACH (i IN [1] | MERGE (:Note))",
        "DROP INDEX provision_words",
        "CREATE USER guest SET PASSWORD 'a long password'",
        "SHOW USERS",
        "SHOW SETTINGS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
        "LOAD CSV FROM 'file:///notes.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///notes.csv' AS row RETURN row }",
        "RETURN [i IN [1] | COLLECT { LOAD CSV FROM 'file:///notes.csv' AS r RETURN r }]",
        "UNWIND [1] AS i CALL (i) { RETURN i AS j } IN TRANSACTIONS RETURN j",
        "CALL dbms.listConfig()",
        "CALL db.stats.retrieve('GRAPH COUNTS')",
        "RETURN [i IN [1] | COUNT { CALL db.stats.retrieve('GRAPH COUNTS') YIELD data RETURN 1 }]",
        f"RETURN [i IN [1] | {'i + ' * 150}COUNT {{ load/**/csv from 'file:///n' AS r RETURN r }}]",
        "RETURN [i IN [1] | EXISTS { call `db` . stats.retrieve('META') YIELD data }]",
        "MATCH (c:Codex) CALL db.create.setNodeVectorProperty(c, 'v', [1.0]) RETURN 1",
    ],
)
def test_anything_but_reading_is_refused(own_laws, query):
    with pytest.raises(BadInputError, match="только читает"):
        run_query(own_laws.database.endpoint, query, {}, CypherOptions())


@pytest.mark.parametrize(
    "query", ["PROFILE RETURN 1", "USE system SHOW USERS", "RETURN 1; CREATE (:Note)", "RETRUN 1"]
)
def test_what_cannot_be_planned_is_an_error(own_laws, query):
    with pytest.raises(BadInputError):
        run_query(own_laws.database.endpoint, query, {}, CypherOptions())


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("RETURN 'DELETE';", [["DELETE"]]),
        ("RETURN 'LOAD CSV' // CREATE", [["LOAD CSV"]]),
        (
            "CYPHER 25 MATCH (c:Codex) FILTER c.name = $act AND c.latest RETURN c.edition",
            [["2024-08-08"]],
        ),
        ("CALL db.labels() YIELD label WHERE label = 'Codex' RETURN label", [["Codex"]]),
        ("RETURN date('2024-03-01'), 0.0 / 0.0, true", [["2024-03-01", "nan", True]]),
    ],
)
def test_reading_works(own_laws, query, rows):
    assert (
        run_query(own_laws.database.endpoint, query, {"act": "8001-ФЗ"}, CypherOptions()).rows
        == rows
    )


def test_the_route_gives_nodes_without_their_vectors_and_refuses_with_400(own_laws):
    client = client_of(own_laws)
    query = "MATCH (a:Article {act: '8001-ФЗ', number: $n, latest: true}) RETURN a"
    reply = client.post("/v1/cypher", json={"query": query, "parameters": {"n": "9"}}).json()
    ((node,),) = reply["rows"]
    assert (reply["columns"], reply["truncated"]) == (["a"], False)
    assert node["citation"] == "ст. 9 8001-ФЗ"
    assert "embedding" not in node
    assert client.post("/v1/cypher", json={"query": "CREATE ()"}).status_code == 400


@pytest.mark.parametrize(("limit", "kept"), [({"rows": 5}, 5), ({"bytes": 9}, 3)])
def test_a_long_result_is_cut(own_laws, limit, kept):
    console = Console(own_laws.database, CypherOptions(**limit))
    result = console.run("UNWIND range(1, 1000000000) AS i RETURN i")
    assert (len(result.rows), result.truncated) == (kept, True)


def test_one_enormous_row_is_refused(own_laws, monkeypatch):
    monkeypatch.setattr("kg.console.running._WORKER_MEMORY", 200 * 2**20)
    console = Console(own_laws.database, CypherOptions(timeout=60))
    assert console.run("RETURN 1").rows == [[1]]
    with pytest.raises(BadInputError, match="велика"):
        console.run("RETURN [i IN range(1, 1000) | $text]", {"text": "a" * 100_000})


def test_a_query_that_cannot_be_interrupted_keeps_its_slot_and_nothing_else(own_laws):
    console = Console(own_laws.database, CypherOptions(timeout=0.5, slots=1))
    with pytest.raises(BadInputError, match="не уложился"):
        console.run("RETURN reduce(s = 0, i IN range(1, $n) | s + i % 7)", {"n": 200_000_000})
    with pytest.raises(OverloadedError):
        console.run("RETURN 1")
    assert own_laws.library.look_up("ст. 9 8001-ФЗ")[0].number == "9"
