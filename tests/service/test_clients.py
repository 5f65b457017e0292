"""Other programs against one real `pravograph serve`."""

import asyncio
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import mcp
import openai
import pytest

from tests.support.applications import command, environment_of
from tests.support.own_laws import LOSS
from tests.support.serving import serving


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("served") / "server.log"


@pytest.fixture(scope="module")
def url(own_laws, log):
    # A key in the environment must change nothing: LlamaIndex would take it as leave to call out.
    environment = environment_of(own_laws) | {
        "OPENAI_API_KEY": "sk-unused",
        "OPENAI_BASE_URL": "http://127.0.0.1:9",
        "PRAVOGRAPH_ACCESS_AT_ONCE": "20",
    }
    with serving(environment, "--log-requests", log=log) as address:
        yield address


@pytest.fixture
def chat(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)


def test_the_deadline_is_answered_from_its_provision_with_no_model(url):
    answer = httpx.post(f"{url}/v1/ask", json={"question": LOSS}, timeout=120).json()
    first = answer["claims"][0]
    assert (answer["status"], first["verdict"]) == ("answered", "supported")
    assert first["citations"][0].endswith("ч. 3.1 ст. 9 8001-ФЗ")
    assert "двадцати четырех часов" in first["text"]
    assert "08.08.2024" in answer["text"]
    assert httpx.get(f"{url}/v1/runs/{answer['run_id']}").json()["ledger"]


def test_the_openai_client_gets_the_checked_answer_whole_or_streamed(chat):
    request = {"model": "pravograph", "messages": [{"role": "user", "content": LOSS}]}
    whole = chat.chat.completions.create(**request, temperature=0).choices[0].message.content
    chunks = list(chat.chat.completions.create(**request, stream=True))
    streamed = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert "ч. 3.1 ст. 9 8001-ФЗ" in whole
    assert streamed.partition("Запуск:")[0] == whole.partition("Запуск:")[0]
    assert chunks[-1].choices[0].finish_reason == "stop"
    with pytest.raises(openai.NotFoundError):
        chat.chat.completions.create(**request | {"model": "pravograph/absent"}, stream=True)


def test_an_openai_client_takes_a_procedures_fork(chat):
    model = "pravograph/plant-loss"
    assert model in [each.id for each in chat.models.list()]
    messages = [{"role": "user", "content": LOSS}]
    paused = chat.chat.completions.create(model=model, messages=messages)
    assert paused.pravograph["status"] == "needs_input"
    messages += [paused.choices[0].message.model_dump(), {"role": "user", "content": "1"}]
    resumed = chat.chat.completions.create(model=model, messages=messages)
    assert resumed.id == paused.id
    assert len(resumed.pravograph["trace"]) > len(paused.pravograph["trace"])
    regenerated = chat.chat.completions.create(model=model, messages=messages)
    assert regenerated.pravograph["question"]["text"] == LOSS and regenerated.id != paused.id


def test_the_mcp_client_uses_each_tool(url):
    async def use():
        async with mcp.Client(f"{url}/mcp") as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {
                *("search", "provision", "verify", "ask", "answer", "find", "examine"),
                *("calculate_deadline", "calculate_sum"),
            }
            period = {"request": {"start": "2025-04-28", "period": "10 рабочих дней"}}
            end = await client.call_tool("calculate_deadline", period)
            assert end.structured_content["date"] == "2025-05-16"
            assert (await client.call_tool("find", {"query": "смотритель"})).structured_content[
                "total"
            ]
            examined = await client.call_tool("examine", {"text": "Отпуск работника — 21 день."})
            assert examined.structured_content["clauses"]
            found = await client.call_tool("search", {"query": LOSS})
            assert found.structured_content["hits"][0]["article"] == "9"
            claim = {
                "claim": "Смотритель обязан уведомить ботанический совет в течение 48 часов.",
                "citations": ["п. 1 ч. 3.1 ст. 9 8001-ФЗ"],
            }
            checked = await client.call_tool("verify", claim)
            assert checked.structured_content["verdict"] == "contradicted"
            answer = await client.call_tool("ask", {"question": LOSS})
            assert answer.structured_content["status"] == "answered"
            missing = await client.call_tool("provision", {"citation": "ст. 999 8001-ФЗ"})
            assert missing.is_error
            assert "999" in missing.content[0].text

    asyncio.run(use())


def test_an_mcp_client_that_cannot_wait_fetches_the_answer_later(url):
    async def use():
        async with mcp.Client(f"{url}/mcp") as client:
            left = await client.call_tool("ask", {"question": f"{LOSS} Срочно", "wait_seconds": 0})
            run_id = left.content[0].text.rpartition("run_id=")[2].rstrip(".")
            return await client.call_tool("answer", {"run_id": run_id})

    assert asyncio.run(use()).structured_content["status"] == "answered"


def test_a_chat_s_own_tasks_are_no_consultations_and_a_picture_gets_its_cause(chat, url):
    def send(content, **more):
        messages = [{"role": "user", "content": content}]
        return chat.chat.completions.create(model="pravograph", messages=messages, **more)

    runs = httpx.get(f"{url}/v1/runs").json()
    task = "### Task:\nGenerate a title.\n<chat_history>\nUSER: Срок?\n</chat_history>"
    assert json.loads(send(task).choices[0].message.content)["title"] == "Срок?"
    last = list(send(task, stream=True, stream_options={"include_usage": True}))[-1]
    assert (last.choices, last.usage.total_tokens) == ([], 0)
    with pytest.raises(openai.BadRequestError, match="Изображения"):
        send([{"type": "image_url", "image_url": {"url": "data:,"}}])
    assert httpx.get(f"{url}/v1/runs").json() == runs


def test_a_regenerated_reply_does_not_follow_the_one_that_it_replaces(chat, own_laws):
    def send(*texts):
        roles = ("user", "assistant", "user")
        messages = [{"role": r, "content": text} for r, text in zip(roles, texts, strict=False)]
        return chat.chat.completions.create(model="pravograph", messages=messages)

    first = send(LOSS).choices[0].message.content
    send(LOSS, first, "Когда подаётся туманный сигнал?")
    again = send(LOSS, first, "Когда подаётся туманный сигнал?").pravograph

    history = json.loads(own_laws.runs.get(again["run_id"], "local").checkpoint)["history"]
    assert len(history) == 2


def test_mcp_over_standard_input(own_laws):
    async def use():
        launch = mcp.StdioServerParameters(
            command=sys.executable, args=command("mcp")[1:], env=dict(environment_of(own_laws))
        )
        async with mcp.Client(launch) as client:
            return await client.call_tool("provision", {"citation": "ст. 9 8001-ФЗ"})

    assert asyncio.run(use()).structured_content["citation"] == "ст. 9 8001-ФЗ"


def searches(url, queries):
    def search(query):
        return httpx.post(f"{url}/v1/search", json={"query": query}, timeout=300)

    with ThreadPoolExecutor(len(queries)) as clients:
        return list(clients.map(search, queries))


def test_sixteen_clients_get_what_one_gets(url):
    queries = ["пересадка растения", "туманный сигнал", "возврат билета", "огонь маяка"]
    alone = [searches(url, [query])[0].json() for query in queries]
    assert all(result["hits"] for result in alone)
    assert [reply.json() for reply in searches(url, queries * 4)] == alone * 4


def test_overload_is_refused_and_not_queued(url):
    address = httpx.URL(url)
    # Requests whose bodies never finish hold their places.
    held = [socket.create_connection((address.host, address.port)) for _ in range(20)]
    try:
        for connection in held:
            connection.sendall(
                b"POST /v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
            )
        assert 429 in {httpx.get(f"{url}/v1/acts").status_code for _ in range(5)}
        assert httpx.get(f"{url}/health").status_code == 200
    finally:
        for connection in held:
            connection.close()


def test_logs_and_metrics_name_the_route_and_not_the_question(url, log):
    httpx.get(f"{url}/v1/provisions", params={"cite": "ст. 31337 секрет"})
    httpx.get(f"{url}/v1/runs/31337")
    metrics, logged = httpx.get(f"{url}/metrics").text, log.read_text("utf-8")
    lines = [json.loads(line) for line in logged.splitlines() if line.startswith("{")]
    assert {"/v1/provisions", "/v1/runs/{run_id}"} <= {line["route"] for line in lines}
    assert 'route="/v1/provisions"' in metrics
    labels = "".join(line.rpartition(" ")[0] for line in metrics.splitlines())
    for word in ("31337", "секрет", "смотритель", "%D0"):
        assert word not in logged + labels
