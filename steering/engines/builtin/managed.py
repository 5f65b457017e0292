"""An engine that follows the built-in server through its restarts."""

import copy
import time
from collections.abc import Callable, Sequence
from typing import Self, TypeVar

from pydantic import SecretStr

from steering.engines.builtin.process import ModelProcess, Record
from steering.engines.builtin.runtimes import RUNTIMES
from steering.engines.connect import adapter, engine_class
from steering.engines.engine import (
    Batch,
    Engine,
    EngineError,
    Interrupt,
    Message,
    Model,
    OnText,
    RefusedError,
    Sampling,
)
from steering.engines.options import EngineOptions, RuntimeName
from steering.engines.served import ServedEngine

Result = TypeVar("Result")

# A dying process closes its connections before it has freed its memory and gone.
_DYING_SECONDS = 2
_STOPPED = "Встроенная модель остановлена: запустите её командой pravograph model start."


class ManagedEngine(Engine):
    managed = True

    def __init__(self, process: ModelProcess, runtime: RuntimeName, options: EngineOptions) -> None:
        self.counts_cached = engine_class(RUNTIMES[runtime].kind).counts_cached
        self._process = process
        # A dead server's port may be anyone's by the second attempt.
        self._options = options.model_copy(update={"retries": 0})
        self._interrupt: Interrupt | None = None
        # The runs' copies share it.
        self._connected: dict[Record, ServedEngine] = {}

    @property
    def model(self) -> Model:
        return self._call(lambda engine: engine.model)

    def render(self, messages: Sequence[Message]) -> str:
        return self._call(lambda engine: engine.render(messages))

    def count(self, prompt: str) -> int:
        return self._call(lambda engine: engine.count(prompt))

    def complete(
        self, prompts: Sequence[str], sampling: Sampling, on_text: OnText | None = None
    ) -> Batch:
        return self._call(lambda engine: engine.complete(prompts, sampling, on_text))

    def choose(self, prompts: Sequence[str], labels: Sequence[str]) -> Batch:
        return self._call(lambda engine: engine.choose(prompts, labels))

    def for_run(self, interrupt: Interrupt) -> Self:
        engine = copy.copy(self)
        engine._interrupt = interrupt
        engine.router = self.router and self.router.for_run(interrupt)
        return engine

    def _call(self, call: Callable[[Engine], Result]) -> Result:
        record = self._process.revived()
        if record is None:
            raise EngineError(_STOPPED)
        engine = self._connected.get(record) or self._connect(record)
        try:
            return call(engine.interrupted_by(self._interrupt) if self._interrupt else engine)
        except RefusedError:
            raise
        except EngineError as error:
            if not _dies(record):
                raise
            if self._process.revived() is None:
                raise EngineError(_STOPPED) from error
            raise EngineError(
                "Встроенная модель аварийно завершилась, возможно, из-за нехватки памяти, и "
                "запускается заново: повторите вопрос."
            ) from error

    def _connect(self, record: Record) -> ServedEngine:
        self._process.wait_until_ready(record, self._interrupt or (lambda: None))
        launch = record.launch
        kind = RUNTIMES[launch.runtime].kind
        engine = adapter(record.url, kind, launch.name, SecretStr(record.key), self._options)
        _ = engine.model
        self._connected.clear()
        self._connected[record] = engine
        return engine


def _dies(record: Record) -> bool:
    deadline = time.monotonic() + _DYING_SECONDS
    while record.process() and time.monotonic() < deadline:
        time.sleep(0.05)
    return record.process() is None
