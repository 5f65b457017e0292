"""The built-in server with a real model: its cache, its key, its stopping and its death."""

import stat
from contextlib import suppress

import httpx
import psutil
import pytest

from steering.engines.builtin.model import BuiltinModel
from steering.engines.engine import EngineError, Sampling
from steering.engines.options import EngineOptions
from tests.support.builtin import TINY, started

RULE = "The tenant must return the boat to the north pier within three hours of taking it. "


class StoppedError(Exception):
    pass


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("мой дом") / "model"


@pytest.fixture(scope="module")
def model(home):
    with started(home) as model:
        yield model


def say(engine, prompt, tokens=4):
    return engine.complete([prompt], Sampling(tokens))


def test_guessing_ahead_writes_what_one_token_at_a_time_does(model):
    engine = model.engine()
    text = prompt = f"{RULE}\nThe owner must keep the boat at the south pier.\nThe tenant must"
    guessed = say(engine, prompt, 24).replies[0].text
    for _ in range(24):
        text += say(engine, text, 1).replies[0].text
    assert "return the boat" in guessed and prompt + guessed == text


def test_an_earlier_prompt_stays_cached_and_gives_the_same_choice(model):
    engine = model.engine()
    prompt = f"1. {RULE * 8}\nA or B?\n"
    first = engine.choose([prompt], ["A", "B"])
    say(engine, f"1. {RULE}Something else.")
    again = engine.choose([prompt], ["A", "B"])
    assert first.usage.cached_tokens < 5
    assert again.usage.cached_tokens == again.usage.prompt_tokens - 1
    assert again.replies[0].probabilities == pytest.approx(first.replies[0].probabilities, abs=0.05)


def test_prompts_served_together_get_what_each_would_alone(model):
    engine = model.engine()
    prompts = ["1, 2, 3,", f"3. {RULE * 12}\nThe tenant must", "Monday, Tuesday,"]
    together = engine.complete(prompts, Sampling(8)).replies
    assert together == [say(engine, prompt, 8).replies[0] for prompt in prompts]
    assert together[0].text.startswith(" 4, 5") and "return the boat" in together[1].text


def test_an_opening_that_prompts_share_is_read_once(model):
    prompts = [f"4. {RULE * 30}\n{ending}" for ending in ("Who?", "What?", "When?")]
    usage = model.engine().complete(prompts, Sampling(1)).usage
    assert usage.cached_tokens > usage.prompt_tokens / 2


def test_a_stopped_question_is_not_read_to_its_end(model):
    engine, server = model.engine(), psutil.Process(model.status().pid)
    idle = server.cpu_times().user

    def stop_once_it_reads():
        if server.cpu_times().user > idle + 0.3:
            raise StoppedError

    prompt = f"2. {RULE * 80}"
    with pytest.raises(StoppedError):
        say(engine.for_run(stop_once_it_reads), prompt)
    # The server reads one prompt at a time, and keeps what it has read.
    usage = say(engine, prompt, 1).usage
    assert usage.cached_tokens < usage.prompt_tokens / 2


def test_only_its_owner_can_use_it_and_no_prompt_is_logged(model, home):
    say(model.engine(), "Тайна клиента")
    status = model.status()
    for route in ("/props", "/completion", "/slots"):
        assert httpx.post(status.url + route, json={}, trust_env=False).status_code == 401
    server = psutil.Process(status.pid)
    assert {link.laddr.ip for link in server.net_connections()} == {"127.0.0.1"}
    for name in ("process.json", "server.log"):
        assert stat.S_IMODE((home / name).stat().st_mode) == 0o600
    assert "Тайна" not in (home / "server.log").read_text("utf-8")


def test_a_second_start_finds_the_first(model, home):
    before = model.status()
    assert not BuiltinModel(home, EngineOptions(**TINY)).start()
    assert model.status() == before and before.state == "running"


def test_a_death_is_reported_and_the_next_question_is_answered(model):
    engine, pid = model.engine(), model.status().pid
    server = psutil.Process(pid)

    def kill(place, text):
        with suppress(psutil.NoSuchProcess):
            server.kill()

    with pytest.raises(EngineError, match="запускается заново"):
        engine.complete(["1, 2, 3,"], Sampling(500), kill)
    assert say(engine, "1, 2, 3,", 3).replies[0].text == " 4,"
    assert model.status().pid != pid

    assert model.stop()
    assert (model.status().state, model.engine(), model.stop()) == ("stopped", None, False)
    with pytest.raises(EngineError, match="model start"):
        say(engine, "1")
