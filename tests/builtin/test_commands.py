"""`model` and `serve --model`, as a user runs them."""

import json

import httpx

from api import sample
from api.settings import Settings
from api.wiring import Application
from tests.support.applications import environment_of, run
from tests.support.builtin import TINY
from tests.support.serving import serving

VARIABLES = {f"PRAVOGRAPH_LLM_{name.upper()}": str(value) for name, value in TINY.items()}


def test_serve_answers_with_the_model_and_stops_it_on_exit(tmp_path):
    app = Application(Settings(home=tmp_path / "мой дом", llm=TINY))
    budgets = {"WORD_SCALE": "0.1", "ANSWER_TOKENS": "100", "KNOWLEDGE_CHARS": "500"}
    variables = VARIABLES | {f"PRAVOGRAPH_PROCEDURES_{k}": v for k, v in budgets.items()}
    environment = environment_of(app) | variables
    with serving(environment, "--sample", "--model", log=tmp_path / "log") as url:
        status = json.loads(run(app, "model", "status", "--json", **variables).stdout)
        answer = httpx.post(f"{url}/v1/ask", json={"question": sample.QUESTION}, timeout=300).json()
        log = httpx.get(f"{url}/v1/runs/{answer['run_id']}/audit").json()
        assert app.engine.managed
    # The quotations would be the same with no model at all.
    replied = [r["content"] for r in log if r["kind"] == "event" and "replies" in r["content"]]
    assert replied[-1]["usage"]["completion_tokens"] > 0
    assert (status["state"], status["runtime"]) == ("running", "onnx")
    assert answer["model"] == status["model"] == "SmolLM2-135M-Instruct"
    assert app.builtin_model.status().state == "stopped"


def test_status_and_stop_download_nothing(tmp_path):
    app = Application(Settings(home=tmp_path))
    folder = {"PRAVOGRAPH_LLM_FOLDER": str(tmp_path / "models"), "PRAVOGRAPH_LLM_RUNTIME": "onnx"}
    assert "не установлена" in run(app, "model", "status", **folder).stdout
    assert run(app, "model", "stop", **folder).stdout == "Модель не была запущена.\n"
    assert not (tmp_path / "models").exists()


def test_it_is_not_started_beside_the_users_own_server(tmp_path):
    app = Application(Settings(home=tmp_path))
    done = run(app, "model", "start", PRAVOGRAPH_LLM_URL="http://127.0.0.1:1")
    assert done.returncode == 2 and "llm.url" in done.stderr
