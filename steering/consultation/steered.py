"""A run's way through its procedure, told to a watcher as it goes, and what it comes to."""

from kg.errors import BadInputError, UnavailableError
from kg.store.library import StoredShelf
from steering.consultation.answering import Answering
from steering.consultation.checkpoint import Checkpoint
from steering.consultation.composing import Findings, sources_of
from steering.consultation.findings import Examiner
from steering.consultation.inquiry import Inquiry
from steering.consultation.updates import ClaimChecked, ProvisionsFound, Watcher
from steering.executor.executor import Executor
from steering.executor.state import Failed, Outcome, Paused, RunState
from steering.executor.task import Task
from steering.runs.attempt import Attempt, RunStoppedError
from steering.runs.audit_chain import RecordKind
from steering.runs.records.claims import GateFailure, GateFault
from steering.runs.records.events import Event, ReasoningDelta, StepStarted


class SteeredRun:
    """`state` is how far it has come. A procedure that cites its own law has no inquiry."""

    def __init__(
        self,
        attempt: Attempt,
        shelf: StoredShelf,
        state: RunState,
        inquiry: Inquiry | None,
        examiner: Examiner,
        watch: Watcher,
    ) -> None:
        self.state = state
        self._attempt = attempt
        self._checkpoint = Checkpoint.of(attempt.run)
        self._shelf = shelf
        self._inquiry = inquiry
        self._examiner = examiner
        self._watch = watch
        self._claims_told = 0

    def to_its_end(self, executor: Executor, answering: Answering | None) -> Findings:
        if executor.engine and self._inquiry:
            law = tuple(self._examiner.quoted(self._inquiry).claims)
            self._watch(ProvisionsFound(claims=law, sources=sources_of(law, self._attempt.ledger)))
        outcome = self._run(executor, answering)
        if isinstance(outcome, Failed):
            findings = self._after(
                outcome, is_built_in=bool(executor.engine and executor.engine.managed)
            )
        elif isinstance(outcome, Paused):
            findings = self._examiner.paused(self.state)
        elif answering:
            findings = answering.findings
        else:
            findings = self._examiner.finished(outcome, self._inquiry)
        self._tell(findings)
        return findings

    def _run(self, executor: Executor, answering: Answering | None) -> Outcome:
        attempt, question = self._attempt, self._attempt.run.question
        task = Task(
            question.text,
            self._shelf,
            question.mode,
            self._checkpoint.history,
            self._inquiry.found if self._inquiry else None,
            reading=answering,
            on_draft=lambda raw: self._tell(self._examiner.so_far(raw, self._inquiry, self.state)),
        )
        # Readings are short, so a run that had failed makes them again.
        start = RunState(procedure=self.state.procedure) if answering else self.state
        outcome = executor.run(task, start, attempt.ledger, self._log, attempt.stopped, self._save)
        self._save(outcome.state)
        return outcome

    def _after(self, failure: Failed, is_built_in: bool) -> Findings:
        """The user has no server to see to if the built-in one died, so they get the law."""
        if failure.cause == "cancelled":
            raise RunStoppedError(self._attempt.run.run_id)
        if failure.cause == "too_long":
            raise BadInputError(failure.reason)
        if failure.cause == "unavailable" and is_built_in:
            reason = f"{failure.reason} Приведены найденные нормы."
            why = GateFailure(fault=GateFault.NO_REPLY, reason=reason)
            if (findings := self._examiner.interrupted(self.state, self._inquiry, why)).claims:
                return findings
        raise UnavailableError(failure.reason)

    def _log(self, event: Event) -> None:
        # Stored before it is shown: what a client has seen is never lost.
        if not isinstance(event, ReasoningDelta | StepStarted):
            self._attempt.record(RecordKind.EVENT, event)
        self._watch(event)

    def _save(self, state: RunState) -> None:
        self.state = state
        self._attempt.save(self._checkpoint.at(state))

    def _tell(self, findings: Findings) -> None:
        for claim in findings.claims[self._claims_told :]:
            self._claims_told += 1
            sources = sources_of([claim], self._attempt.ledger)
            self._watch(
                ClaimChecked(claim=claim, nearest=claim.id in findings.nearest, sources=sources)
            )
