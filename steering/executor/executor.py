"""Runs a procedure: with a model that it steers, or with a user who takes the forks."""

import threading
import time
from collections.abc import Callable
from typing import Literal

from steering.engines.engine import Engine, EngineError, Interrupt
from steering.executor.calls import Dispatcher
from steering.executor.containers import Containers, Searcher
from steering.executor.faults import SearchError, TooLongError
from steering.executor.prompts import Prompts
from steering.executor.reader import Reader
from steering.executor.state import Failed, Outcome, RunState
from steering.executor.task import Task
from steering.executor.thinker import Thinker
from steering.executor.variants import reshaped
from steering.executor.walk import Walk
from steering.procedures.catalog import Catalog
from steering.procedures.model import Procedure
from steering.procedures.options import ProcedureOptions
from steering.runs.records.events import OnEvent, ProcedureStarted, StepFinished, ignore
from steering.runs.records.ledger import Ledger


class _StoppedError(Exception):
    def __init__(self, cause: Literal["cancelled", "timeout"], reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


RUN_ERRORS = (_StoppedError, TooLongError, EngineError, SearchError)


def failure(state: RunState, error: Exception) -> Failed:
    if isinstance(error, _StoppedError):
        return Failed(state, error.cause, str(error))
    if isinstance(error, TooLongError):
        return Failed(state, "too_long", str(error))
    return Failed(state, "unavailable", str(error))


class Executor:
    """Keeps nothing between runs, so one serves many threads."""

    def __init__(
        self, engine: Engine | None, searcher: Searcher, catalog: Catalog, options: ProcedureOptions
    ) -> None:
        self.engine = engine
        self._searcher = searcher
        self._catalog = catalog
        self.options = options

    def start(self, procedure_id: str | None = None) -> RunState:
        return RunState(procedure=self._catalog.get(procedure_id or self.options.default))

    def run(
        self,
        task: Task,
        state: RunState,
        ledger: Ledger,
        on_event: OnEvent = ignore,
        cancel: threading.Event | None = None,
        on_state: Callable[[RunState], None] = lambda state: None,
    ) -> Outcome:
        """Go on from `state`. A resumed run needs the same task and the ledger that it had."""
        procedure = state.procedure
        if not state.trace:
            state = state.model_copy(update={"procedure": reshaped(procedure, task.variant)})
        interrupt = self._interrupt(cancel)
        engine = self.engine and self.engine.for_run(interrupt)
        prompts = Prompts(task, state, ledger)
        thinker = Thinker(engine, task, prompts, self.options) if engine else None
        containers = Containers(task, procedure, self._searcher, ledger)
        walk = Walk(state, containers, thinker, on_event, on_state, interrupt)
        try:
            on_event(
                ProcedureStarted(
                    procedure=procedure.id,
                    title=procedure.title,
                    digest=procedure.digest,
                    notice=procedure.notice,
                    model=engine.model.name if engine else None,
                )
            )
            return Dispatcher(on_event, task.batched).finish(walk.to_the_end(task.with_answer))
        except RUN_ERRORS as error:
            return failure(walk.state, error)

    def reader(
        self,
        procedure: Procedure,
        ledger: Ledger,
        on_event: OnEvent,
        record: Callable[[StepFinished], None],
        cancel: threading.Event,
    ) -> Reader:
        """The model, for narrow questions after the route. It raises any of `RUN_ERRORS`."""
        assert self.engine
        engine = self.engine.for_run(self._interrupt(cancel))
        return Reader(engine, ledger, self.options, procedure.stages[-1].id, on_event, record)

    def _interrupt(self, cancel: threading.Event | None) -> Interrupt:
        limit = self.options.timeout
        deadline = time.monotonic() + limit

        def interrupt() -> None:
            if cancel and cancel.is_set():
                raise _StoppedError("cancelled", "Выполнение отменено.")
            if time.monotonic() > deadline:
                advice = "продолжите её или увеличьте procedures.timeout"
                raise _StoppedError("timeout", f"Процедура не уложилась в {limit:g} с: {advice}.")

        return interrupt
