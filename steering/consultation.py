"""From a question to a stored answer: search, abstention, procedure, gate, verifier."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from pydantic import BaseModel

from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.library import Library, StoredShelf
from retrieval.options import Mode
from retrieval.ranking.chooser import Chooser
from retrieval.result import SearchResult
from retrieval.searcher import Searcher
from steering.answer import MAX_QUESTION_CHARS, Abstention, Answer, Method, Question
from steering.audit.chain import RecordKind
from steering.audit.exchanges import listening
from steering.claims.gate import GateFailure, GateFault
from steering.claims.verifier import Verifier
from steering.consulting import abstaining
from steering.consulting.answering import Answering
from steering.consulting.checkpoint import HISTORY_TURNS, Checkpoint
from steering.consulting.composing import Findings, compose, sources_of
from steering.consulting.findings import Examiner
from steering.consulting.inquiry import Inquiry, inquire
from steering.consulting.updates import ClaimChecked, ProvisionsFound, RunStarted, Watcher
from steering.events import Event, ReasoningDelta, StepStarted
from steering.executor.executor import Executor
from steering.executor.reader import only_searches
from steering.executor.state import Failed, Outcome, Paused, RunState
from steering.executor.task import Task
from steering.procedures.catalog import Catalog
from steering.runs.attempt import Attempt, RunStoppedError
from steering.runs.model import RunStatus
from steering.runs.store import RunStore, require_resumable, require_text


class RunFailedError(UnavailableError):
    def __init__(self, run_id: str, cause: str) -> None:
        super().__init__(f"{cause} Запуск сохранён; продолжить: pravograph runs resume {run_id}")
        self.run_id = run_id


class Consultant:
    """Keeps nothing between calls: any process can go on with any run."""

    def __init__(
        self,
        *,
        library: Library,
        searcher: Searcher,
        executor: Executor,
        catalog: Catalog,
        verifier: Verifier,
        runs: RunStore,
        settings: Mapping[str, BaseModel],
    ) -> None:
        # False shows the model all of `full`'s context at once, as it is shown the other modes'.
        self.reads_one_by_one = True
        self._library = library
        self._searcher = searcher
        self._chooser = Chooser(searcher.reranker)
        self._executor = executor
        self._catalog = catalog
        self._verifier = verifier
        self._runs = runs
        self._settings = settings

    def ask(
        self,
        question: Question,
        owner: str,
        conversation_id: str | None = None,
        on_event: Watcher | None = None,
    ) -> Answer:
        _check_text(question.text)
        shelf = self._shelf(question)
        is_steered = question.procedure or self._executor.engine
        state = self._executor.start(question.procedure) if is_steered else None
        earlier = self._runs.conversation(conversation_id or "", owner, HISTORY_TURNS)
        checkpoint = Checkpoint.after(earlier, state).on(shelf)
        attempt = self._runs.start(question, owner, conversation_id, checkpoint=checkpoint)
        return self._proceed(attempt, shelf, on_event)

    def resume(
        self,
        run_id: str,
        owner: str,
        option: str | None = None,
        text: str | None = None,
        on_event: Watcher | None = None,
    ) -> Answer:
        """A paused run takes an option or a text. A failed one takes neither."""
        run = self._runs.with_ledger(run_id, owner)
        require_resumable(run)
        checkpoint = Checkpoint.of(run)
        if option is not None and text is not None:
            raise BadInputError("Укажите что-то одно: вариант (option) или текст (text).")
        if text and run.answer and (named := run.answer.option_named(text)):
            option, text = named, None
        if option is not None:
            if run.answer and option not in run.answer.options:
                offered = ", ".join(run.answer.options) or "вариантов нет, ответьте текстом"
                raise BadInputError(f"Варианта {option!r} сейчас нет. Можно выбрать: {offered}.")
            checkpoint = checkpoint.choose(option)
        elif text is not None:
            _check_text(text)
            checkpoint = checkpoint.tell(text)
        elif run.status is RunStatus.NEEDS_INPUT:
            raise BadInputError("Запуск ждёт ответа: укажите вариант (option) или текст (text).")
        shelf = self._shelf(run.question)
        reply = {"option": option, "text": text}
        attempt = self._runs.take_up(run, reply, checkpoint.on(shelf, run.ledger))
        return self._proceed(attempt, shelf, on_event)

    def rerun(
        self, run_id: str, owner: str, option: str, on_event: Watcher | None = None
    ) -> Answer:
        """A new run that takes this option at a fork of the old one, which stays as it was."""
        run = self._runs.with_ledger(run_id, owner)
        if run.status is RunStatus.RUNNING:
            raise ConflictError(f"Запуск {run_id} ещё выполняется: дождитесь его или отмените.")
        shelf = self._shelf(run.question)
        checkpoint = Checkpoint.of(run).choose(option).on(shelf, run.ledger)
        attempt = self._runs.start(
            run.question, owner, run.conversation_id, parent=run, checkpoint=checkpoint
        )
        return self._proceed(attempt, shelf, on_event)

    def _shelf(self, question: Question) -> StoredShelf:
        return self._library.shelf(question.as_of, question.acts)

    def _proceed(self, attempt: Attempt, shelf: StoredShelf, on_event: Watcher | None) -> Answer:
        run, watch = attempt.run, on_event or (lambda event: None)
        try:
            with attempt, listening(partial(attempt.record, RecordKind.EXCHANGE)):
                watch(RunStarted(run_id=run.run_id, conversation_id=run.conversation_id))
                return attempt.finish(self._answer(attempt, shelf, watch))
        except UnavailableError as error:
            raise RunFailedError(run.run_id, str(error)) from error

    def _answer(self, attempt: Attempt, shelf: StoredShelf, watch: Watcher) -> Answer:
        question, checkpoint = attempt.run.question, Checkpoint.of(attempt.run)
        state, engine = checkpoint.state, self._executor.engine
        self._record_setup(attempt, shelf, state)
        # A procedure that cites its own law needs no search, and reports what it lacks by itself.
        brings_law = bool(question.procedure and state and state.procedure.citations)
        inquiry = None if brings_law else self._inquire(attempt, checkpoint, shelf)
        found = inquiry.found if inquiry else None
        suggested = None if brings_law else self._catalog.suggest(question.text)
        method = Method.MODEL if engine else Method.QUOTES
        follows = inquiry.follows if inquiry else None
        answer = partial(compose, attempt, shelf, method=method, follows=follows)
        if abstention := self._abstention(question, state, found, shelf):
            return answer(Findings(abstention=abstention), suggested=suggested)
        if state is None:
            assert inquiry is not None
            examiner = Examiner(self._verifier, attempt.ledger, shelf)
            return answer(examiner.quoted(inquiry), suggested=suggested)
        findings, state = self._steered(attempt, shelf, checkpoint, state, inquiry, watch)
        for claim in findings.claims:
            is_near, sources = claim.id in findings.nearest, sources_of([claim], attempt.ledger)
            watch(ClaimChecked(claim=claim, nearest=is_near, sources=sources))
        is_down = findings.failure and findings.failure.fault is GateFault.NO_REPLY
        return answer(
            findings,
            model=engine.model.name if engine and not is_down else None,
            state=state,
            suggested=suggested if suggested and suggested.id != state.procedure.id else None,
        )

    def _inquire(self, attempt: Attempt, checkpoint: Checkpoint, shelf: StoredShelf) -> Inquiry:
        question = attempt.run.question

        def search(query: str, mode: Mode | None) -> SearchResult:
            found = self._searcher.search(query, shelf, mode)
            hits = {hit.provision.key: hit.score for hit in found.hits}
            details = {"query": query, "mode": found.mode, "hits": hits, "steps": found.steps}
            attempt.record(RecordKind.SEARCH, details)
            return found

        subject = checkpoint.subject(shelf)
        return inquire(question.text, question.mode, subject, shelf, search, self._chooser)

    def _steered(
        self,
        attempt: Attempt,
        shelf: StoredShelf,
        checkpoint: Checkpoint,
        state: RunState,
        inquiry: Inquiry | None,
        watch: Watcher,
    ) -> tuple[Findings, RunState]:
        question, ledger = attempt.run.question, attempt.ledger
        examiner = Examiner(self._verifier, ledger, shelf)
        task = Task(question.text, shelf, question.mode, checkpoint.history)
        answering = None
        if inquiry:
            task = replace(task, found=inquiry.found)
            if self._executor.engine and (law := examiner.quoted(inquiry).claims):
                watch(ProvisionsFound(claims=tuple(law), sources=sources_of(law, ledger)))
                is_read = self.reads_one_by_one and inquiry.found.mode is Mode.FULL
                if is_read and only_searches(state.procedure):
                    calibration = self._chooser.calibration
                    answering = Answering(inquiry, examiner, self._verifier, ledger, calibration)
                    # Readings are short, so a run that had failed makes them again.
                    state = RunState(procedure=state.procedure)
        outcome = self._steer(attempt, replace(task, reading=answering), checkpoint, state, watch)
        if isinstance(outcome, Failed):
            reason = f"{outcome.reason} Приведены найденные нормы; повторите вопрос позже."
            why = GateFailure(fault=GateFault.NO_REPLY, reason=reason)
            findings = examiner.interrupted(outcome.state, inquiry, why)
            if not findings.claims:
                raise UnavailableError(outcome.reason)
        elif isinstance(outcome, Paused):
            findings = examiner.paused(outcome.state)
        else:
            findings = answering.findings if answering else examiner.finished(outcome, inquiry)
        return findings, outcome.state

    def _abstention(
        self,
        question: Question,
        state: RunState | None,
        found: SearchResult | None,
        shelf: StoredShelf,
    ) -> Abstention | None:
        if found and found.mode is Mode.BLANK:
            return None if self._executor.engine else abstaining.NO_CONTEXT
        named = (question.text, *(state.procedure.acts if state else ()))
        if abstention := abstaining.for_named_acts("; ".join(named), shelf):
            return abstention
        return abstaining.for_search(found, shelf, self._searcher) if found else None

    def _steer(
        self, attempt: Attempt, task: Task, checkpoint: Checkpoint, state: RunState, watch: Watcher
    ) -> Outcome:
        """Fails only where the built-in model died: the user has no server to see to."""

        def on_event(event: Event) -> None:
            # Stored before it is shown: what a client has seen is never lost.
            if not isinstance(event, ReasoningDelta | StepStarted):
                attempt.record(RecordKind.EVENT, event)
            watch(event)

        outcome = self._executor.run(
            task,
            state,
            attempt.ledger,
            on_event=on_event,
            on_state=lambda reached: attempt.save(checkpoint.at(reached)),
            cancel=attempt.stopped,
        )
        attempt.save(checkpoint.at(outcome.state))
        engine = self._executor.engine
        if not isinstance(outcome, Failed):
            return outcome
        if outcome.cause == "unavailable" and engine and engine.managed:
            return outcome
        if outcome.cause == "cancelled":
            raise RunStoppedError(attempt.run.run_id)
        raise (BadInputError if outcome.cause == "too_long" else UnavailableError)(outcome.reason)

    def _record_setup(self, attempt: Attempt, shelf: StoredShelf, state: RunState | None) -> None:
        """The model's name follows in the executor's first event."""
        setup = {
            "version": version("pravograph"),
            "settings": {name: _without_addresses(s) for name, s in self._settings.items()},
            "editions": {edition.key: edition.digest for edition in shelf.editions},
            "procedure": state and {"id": state.procedure.id, "digest": state.procedure.digest},
        }
        attempt.record(RecordKind.SETUP, setup)


def _without_addresses(section: BaseModel) -> dict[str, object]:
    """A server's address may hold a password, and a run's owner can read its audit records."""
    values = section.model_dump(mode="json")
    return {name: value for name, value in values.items() if not name.endswith("url")}


def _check_text(text: str) -> None:
    if not text.strip():
        raise BadInputError("Текст пуст: напишите вопрос или ответ.")
    if len(text) > MAX_QUESTION_CHARS:
        raise BadInputError(f"Текст длиннее {MAX_QUESTION_CHARS} знаков: сократите его.")
    require_text(text)
