import httpx

from tests.support.applications import environment_of
from tests.support.own_laws import with_procedure
from tests.support.serving import serving


def test_a_run_paused_on_one_server_resumes_on_the_other(own_laws, postgres_url, tmp_path):
    def server(name):
        environment = environment_of(own_laws) | {
            "PRAVOGRAPH_HOME": str(with_procedure(tmp_path / name)),
            "PRAVOGRAPH_NEO4J_URI": own_laws.settings.neo4j.uri.replace("bolt://", "neo4j://"),
            "PRAVOGRAPH_RUNS_URL": postgres_url,
            "PRAVOGRAPH_RETRIEVAL_RERANK": "false",
        }
        return serving(environment, log=tmp_path / f"{name}.log")

    with server("first") as first, server("second") as second, httpx.Client(timeout=60) as client:
        asked = {"question": "Пальма желтеет, что делать?", "procedure": "plant-loss"}
        paused = client.post(f"{first}/v1/ask", json=asked).json()
        run = f"/v1/runs/{paused['run_id']}"
        resumed = client.post(f"{second}{run}/resume", json={"option": "ill"}).json()
        assert (paused["status"], resumed["status"]) == ("needs_input", "answered")
        assert client.get(first + run).json()["answer"] == resumed
        assert client.post(f"{first}{run}/resume", json={"option": "ill"}).status_code == 409
    # Neither keeps a run or a graph of its own: only the procedure and a copy of the statutes.
    assert {path.name for path in tmp_path.glob("*/*")} == {"editions", "procedures"}
