"""Trying each part that an answer depends on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from api.settings import settings_file
from api.wiring import Application
from ingest.readers.doc import libreoffice
from ingest.readers.ocr import tessdata
from kg.errors import BadInputError, PravographError
from kg.store import schema
from steering.engines.probe import probe


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def examine(app: Application, all_models: bool = False) -> Iterator[Check]:
    yield Check(
        "Настройки", True, f"{settings_file() or 'по умолчанию'}; данные: {app.settings.home}"
    )
    checks = {
        "Neo4j": _graph,
        "Хранилище запусков": _runs,
        "Модель векторов": _embedder,
        "Процедуры": _procedures,
        "Распознавание сканов": lambda app: _optional(tessdata),
        "Файлы DOC": lambda app: _optional(libreoffice),
    }
    if all_models:
        checks |= {"Реранкер": _reranker, "Модель следования": _entailment}
    for name, check in checks.items():
        yield _tried(name, partial(check, app))
    if app.engine is None:
        yield Check(
            "Модель",
            True,
            "не запущена (pravograph model start) и не задана (llm.url): ответы состоят из цитат",
        )
    else:
        yield from (
            Check(feature.name, feature.ok, feature.detail) for feature in probe(app.engine)
        )


def _tried(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except PravographError as error:
        return Check(name, False, str(error))


def _graph(app: Application) -> str:
    editions = app.library.editions()
    found = f"{app.database.endpoint.uri}, формат {schema.FORMAT}, редакций: {len(editions)}"
    if app.store_embedder is app.embedder:
        return found
    return f"{found}; векторы прежней модели: `pravograph reembed` улучшит поиск"


def _runs(app: Application) -> str:
    return app.runs.database.location


def _embedder(app: Application) -> str:
    return f"{app.embedder.model_name}, размерность {app.embedder.dimensions}"


def _reranker(app: Application) -> str:
    app.reranker.score("срок", ["срок"])
    return app.settings.retrieval.reranker


def _entailment(app: Application) -> str:
    app.verifier.judge("срок", "срок")
    return app.settings.verifier.model


def _procedures(app: Application) -> str:
    if errors := app.procedures.errors():
        raise errors[0]
    return ", ".join(procedure.id for procedure in app.procedures.all())


def _optional(program: Callable[[], object]) -> str:
    """Only some files need it, so its absence is no fault."""
    try:
        return str(program())
    except BadInputError as error:
        return f"недоступно. {error}"
