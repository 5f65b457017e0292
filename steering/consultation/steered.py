"""A run's way through its procedure: stored step by step, and told to a watcher as it goes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from kg.errors import BadInputError, UnavailableError
from steering.consultation.checkpoint import Checkpoint
from steering.consultation.findings import Findings, sources_of
from steering.consultation.updates import ClaimChecked, ProvisionsFound, Watcher
from steering.executor.executor import RUN_ERRORS, Executor, failure
from steering.executor.reader import Reader
from steering.executor.state import Failed, Finished, Paused, RunState
from steering.executor.task import Task
from steering.runs.attempt import Attempt, RunStoppedError
from steering.runs.audit_chain import RecordKind
from steering.runs.records.claims import GateFailure, GateFault
from steering.runs.records.events import Event, ReasoningDelta, StepFinished, StepStarted


class BuiltinModelDownError(UnavailableError):
    """The user has no server to see to, so they are better served by the law than by an error."""

    @property
    def failure(self) -> GateFailure:
        return GateFailure(fault=GateFault.NO_REPLY, reason=f"{self} Приведены найденные нормы.")


class SteeredRun:
    """`state` is how far it has come."""

    def __init__(
        self, executor: Executor, attempt: Attempt, state: RunState, watch: Watcher
    ) -> None:
        self.state = state
        self._executor = executor
        self._attempt = attempt
        self._checkpoint = Checkpoint.of(attempt.run)
        self._watch = watch
        self._claims_told = 0

    def walk(self, task: Task, quoted: Findings) -> Finished | Paused:
        """The watcher has the quotations to read while a model works."""
        attempt = self._attempt
        if self._executor.engine and task.found:
            sources = sources_of(quoted.claims, attempt.ledger)
            self._watch(ProvisionsFound(claims=tuple(quoted.claims), sources=sources))
        outcome = self._executor.run(
            task, self.state, attempt.ledger, self._log, attempt.stopped, self._save
        )
        self._save(outcome.state)
        if isinstance(outcome, Failed):
            self._stop(outcome)
        return outcome

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        """Its readings join the route, and its failures are the run's."""
        attempt, procedure = self._attempt, self.state.procedure
        try:
            yield self._executor.reader(
                procedure, attempt.ledger, self._log, self._record, attempt.stopped
            )
        except RUN_ERRORS as error:
            self._stop(failure(self.state, error))

    def tell(self, findings: Findings) -> None:
        """The claims that the watcher has not had yet."""
        for claim in findings.claims[self._claims_told :]:
            self._claims_told += 1
            sources = sources_of([claim], self._attempt.ledger)
            self._watch(
                ClaimChecked(claim=claim, nearest=claim.id in findings.nearest, sources=sources)
            )

    def _stop(self, failed: Failed) -> NoReturn:
        if failed.cause == "cancelled":
            raise RunStoppedError(self._attempt.run.run_id)
        if failed.cause == "too_long":
            raise BadInputError(failed.reason)
        engine = self._executor.engine
        if failed.cause == "unavailable" and engine and engine.managed:
            raise BuiltinModelDownError(failed.reason)
        raise UnavailableError(failed.reason)

    def _record(self, step: StepFinished) -> None:
        self._log(step)
        self._save(self.state.record(step))

    def _log(self, event: Event) -> None:
        # Stored before it is shown: what a client has seen is never lost.
        if not isinstance(event, ReasoningDelta | StepStarted):
            self._attempt.record(RecordKind.EVENT, event)
        self._watch(event)

    def _save(self, state: RunState) -> None:
        self.state = state
        self._attempt.save(self._checkpoint.at(state))
