"""Tries each feature that steering needs on the configured server."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from steering.engines.engine import Engine, EngineError, Message, Sampling
from steering.engines.thinking import answering, thinking

_QUESTION = Message("user", "Назовите одно число.")
# Longer than two of any server's cache blocks.
_COUNTING = " ".join(map(str, range(1, 101)))


@dataclass(frozen=True)
class Feature:
    name: str
    ok: bool
    # What was found or, if the feature is lacking, what to do.
    detail: str = ""


def probe(engine: Engine) -> list[Feature]:
    features = _probe(
        engine,
        "Модель",
        {
            "Шаблон чата": _template,
            "Стоп-строки и пакет запросов": _stop_in_batch,
            "Выбор одним токеном": _choice,
            "Ответ по схеме JSON": _json,
            "Кэш префикса": _cache,
        },
    )
    if engine.router:
        checks = {"Роутер: шаблон чата": _template, "Роутер: выбор одним токеном": _choice}
        features += _probe(engine.router, "Роутер", checks)
    return features


def _probe(
    engine: Engine, title: str, checks: Mapping[str, Callable[[Engine], None]]
) -> list[Feature]:
    try:
        model = engine.model
    except EngineError as error:
        return [Feature(title, False, str(error))]
    kind = "рассуждающая" if model.reasons else "без обученного рассуждения"
    features = [Feature(title, True, f"{model.name}, окно {model.window} токенов, {kind}")]
    for name, check in checks.items():
        try:
            check(engine)
            features.append(Feature(name, True))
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
    engine.choose([thinking(engine.render([_QUESTION]))], ["Q", "J"])


def _json(engine: Engine) -> None:
    prompt = answering(engine.render([_QUESTION]), engine.model.reasons)
    text = engine.complete([prompt], Sampling(16, json_schema={"enum": ["q7"]})).replies[0].text
    if text.strip() != json.dumps("q7"):
        raise EngineError("Сервер не соблюдает схему JSON: обновите его и проверьте llm.kind.")


def _cache(engine: Engine) -> None:
    replica = engine.for_run(lambda: None)
    replica.complete([_COUNTING], Sampling(1))
    if not replica.complete([f"{_COUNTING} 101"], Sampling(1)).usage.cached_tokens:
        raise EngineError(
            "Сервер не сообщил о попадании в кэш, а без кэша развилки медленны: запустите vLLM с "
            "--enable-prefix-caching --enable-prompt-tokens-details."
        )
