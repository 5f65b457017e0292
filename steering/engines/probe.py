"""Tries each feature that steering needs on the configured server."""

import json
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from steering.engines.engine import Engine, EngineError, Message, Sampling
from steering.engines.thinking import answering, thinking

_QUESTION = Message("user", "Назовите одно число.")
# In tokens. A server caches whole blocks: of up to 128 for most models, but a hybrid model's may
# hold a thousand or two. A CPU takes minutes to read the longer prompt, so it is tried last.
_CACHED_LENGTHS = (150, 4500)
_TIMED_READ, _TIMED_WRITTEN = 128, 12
_TIMED_TEXT = (
    "Арендатор обязан вернуть лодку на причал не позднее чем через три часа после выдачи. "
)

# Raises, or returns what it found if there is anything to say.
_Check = Callable[[Engine], str | None]


@dataclass(frozen=True)
class Feature:
    name: str
    ok: bool
    # What was found or, if the feature is lacking, what to do.
    detail: str = ""


def probe(engine: Engine) -> list[Feature]:
    checks: dict[str, _Check] = {
        "Шаблон чата": _template,
        "Стоп-строки и пакет запросов": _stop_in_batch,
        "Выбор одним токеном": _choice,
        "Ответ по схеме JSON": _json,
        **({"Кэш префикса": _cache} if engine.counts_cached else {}),
        "Скорость": _speed,
    }
    features = _probe(engine, "Модель", checks)
    if engine.router:
        checks = {"Роутер: шаблон чата": _template, "Роутер: выбор одним токеном": _choice}
        features += _probe(engine.router, "Роутер", checks)
    return features


def _probe(engine: Engine, title: str, checks: Mapping[str, _Check]) -> list[Feature]:
    try:
        model = engine.model
    except EngineError as error:
        return [Feature(title, False, str(error))]
    kind = "рассуждающая" if model.reasons else "без обученного рассуждения"
    features = [Feature(title, True, f"{model.name}, окно {model.window} токенов, {kind}")]
    for name, check in checks.items():
        try:
            features.append(Feature(name, True, check(engine) or ""))
        except EngineError as error:
            features.append(Feature(name, False, str(error)))
    return features


def _template(engine: Engine) -> None:
    if _QUESTION.content not in engine.render([Message("system", "Правила."), _QUESTION]):
        raise EngineError("Шаблон теряет сообщение пользователя: задайте серверу шаблон чата.")


def _stop_in_batch(engine: Engine) -> None:
    prompts = ["1, 2, 3, 4, 5, 6, 7, 8", "a, b, c, d, e, f, g, h"]
    replies = engine.complete(prompts, Sampling(12, stop=(",", " "))).replies
    if any("," in reply.text or " " in reply.text for reply in replies):
        raise EngineError("Сервер не останавливается на стоп-строке: обновите его.")


def _choice(engine: Engine) -> None:
    """Left to itself a model would write C."""
    engine.choose([thinking(engine.render([_QUESTION])) + "A\nB\nC\n" * 3 + "A\nB\n"], ["A", "B"])


def _json(engine: Engine) -> None:
    prompt = answering(engine.render([_QUESTION]), engine.model.reasons)
    text = engine.complete([prompt], Sampling(16, json_schema={"enum": ["q7"]})).replies[0].text
    if text.strip() != json.dumps("q7"):
        raise EngineError("Сервер не соблюдает схему JSON: обновите его и проверьте llm.kind.")


def _cache(engine: Engine) -> None:
    replica = engine.for_run(lambda: None)
    for length in _CACHED_LENGTHS:
        prompt = _text_of(replica, min(length, replica.model.window - 64))
        replica.complete([prompt], Sampling(1))
        if replica.complete([f"{prompt}Ответ:"], Sampling(1)).usage.cached_tokens:
            return
    raise EngineError(
        "Сервер не сообщил о попадании в кэш, а без кэша развилки медленны: запустите vLLM с "
        "--enable-prefix-caching --enable-prompt-tokens-details."
    )


def _speed(engine: Engine) -> str:
    # The random start is in no cache. An enumeration goes on for long and copies nothing.
    prompt = f"{secrets.token_hex(2)} {_text_of(engine, _TIMED_READ)}\nOne, two, three,"
    moments = [time.monotonic()]
    sampling = Sampling(_TIMED_WRITTEN, greedy=True)
    usage = engine.complete([prompt], sampling, lambda *_: moments.append(time.monotonic())).usage
    if len(moments) < 3:
        return "не измерена: ответ пришёл одним куском"
    reads = (usage.prompt_tokens - usage.cached_tokens) / max(moments[1] - moments[0], 1e-3)
    writes = (usage.completion_tokens - 1) / max(moments[-1] - moments[1], 1e-3)
    return f"токенов в секунду: читает {reads:.0f}, пишет {writes:.1f}".replace(".", ",")


def _text_of(engine: Engine, tokens: int) -> str:
    return _TIMED_TEXT * max(tokens // (engine.count(_TIMED_TEXT) + 1), 1)
