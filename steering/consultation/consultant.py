"""From a question to a stored answer: inquire, abstain or quote, steer, conclude, compose."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from pydantic import BaseModel

from kg.citations.errors import EditionNotLoadedError
from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.russian.messages import read_message
from kg.store.asked import as_asked
from kg.store.library import Library, StoredShelf
from retrieval.options import Mode
from retrieval.ranking.chooser import Chooser
from retrieval.result import SearchResult
from retrieval.searcher import Searcher
from steering.calculations.calculator import Calculator
from steering.claims.verifier import Verifier
from steering.consultation import abstaining
from steering.consultation.checkpoint import HISTORY_TURNS, Checkpoint
from steering.consultation.composing import compose
from steering.consultation.concluding import Concluding
from steering.consultation.documents import in_document, keys_of_law
from steering.consultation.findings import Findings
from steering.consultation.inquiry import Inquiry
from steering.consultation.parts import require_few
from steering.consultation.plain import PlainQuestions
from steering.consultation.quoting import quote, quote_whole
from steering.consultation.reckoning import unknown_facts
from steering.consultation.steered import BuiltinModelDownError, SteeredRun
from steering.consultation.updates import RunStarted, Watcher
from steering.engines.exchanges import listening
from steering.executor.executor import Executor
from steering.executor.reader import only_searches
from steering.executor.state import RunState
from steering.executor.task import Task
from steering.procedures.catalog import Catalog
from steering.runs.attempt import Attempt
from steering.runs.audit_chain import RecordKind
from steering.runs.model import Run, RunKind, RunStatus
from steering.runs.records.answer import (
    MAX_QUESTION_CHARS,
    Abstention,
    Answer,
    InDocument,
    Method,
    Question,
)
from steering.runs.records.claims import GateFault
from steering.runs.records.examination import Examination
from steering.runs.store import RunStore, require_resumable, require_text
from steering.runs.works import WorkKind, WorkStore
from steering.tools.bus import ToolBus

# A list of thousands would be most of every run's size in the audit log.
_MOST_EDITIONS_LISTED = 200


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
        tools: ToolBus,
        calculator: Calculator,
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
        self._tools = tools
        self._calculator = calculator
        self._settings = settings

    def ask(
        self,
        question: Question,
        owner: str,
        conversation_id: str | None = None,
        on_event: Watcher | None = None,
        *,
        after: Run | None = None,
    ) -> Answer:
        """With `after`, the conversation's later runs are not its history."""
        _check_text(question.text)
        shelf = self._shelf(question)
        is_steered = question.procedure or self._executor.engine
        state = self._executor.start(question.procedure) if is_steered else None
        _check_facts(question, state)
        earlier = self._runs.conversation(conversation_id or "", owner, HISTORY_TURNS, after)
        checkpoint = Checkpoint.after(earlier, state)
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
        self,
        run_id: str,
        owner: str,
        option: str | None = None,
        on_event: Watcher | None = None,
        *,
        facts: Mapping[str, str] | None = None,
    ) -> Answer:
        """A new run with this option at a fork, or these facts. The old one stays as it was."""
        run = self._runs.with_ledger(run_id, owner)
        if run.status is RunStatus.RUNNING:
            raise ConflictError(f"Запуск {run_id} ещё выполняется: дождитесь его или отмените.")
        if run.kind is not RunKind.ASK or not (option or facts):
            raise BadInputError("Повторить можно вопрос, с вариантом (option) или фактами (facts).")
        question = run.question.model_copy(
            update={"facts": {**run.question.facts, **(facts or {})}}
        )
        shelf, checkpoint = self._shelf(question), Checkpoint.of(run)
        checkpoint = (checkpoint.choose(option) if option else checkpoint).on(shelf, run.ledger)
        _check_facts(question, checkpoint.state)
        attempt = self._runs.start(
            question, owner, run.conversation_id, parent=run, checkpoint=checkpoint
        )
        return self._proceed(attempt, shelf, on_event)

    def _shelf(self, question: Question) -> StoredShelf:
        shelf = self._library.shelf(question.as_of, question.acts)
        # The run then abstains, and says which edition it lacks.
        with suppress(EditionNotLoadedError):
            return as_asked(shelf, question.text)
        return shelf

    def _proceed(self, attempt: Attempt, shelf: StoredShelf, on_event: Watcher | None) -> Answer:
        run, watch = attempt.run, on_event or (lambda event: None)
        try:
            with attempt, listening(partial(attempt.record, RecordKind.EXCHANGE)):
                watch(RunStarted(run_id=run.run_id, conversation_id=run.conversation_id))
                answer = attempt.finish(self._answer(attempt, shelf, watch))
        except UnavailableError as error:
            raise RunFailedError(run.run_id, str(error)) from error
        # Only now, since an action may be about this very answer.
        self._tools.propose(answer.action_intents, run.run_id, run.owner)
        return answer

    def _answer(self, attempt: Attempt, shelf: StoredShelf, watch: Watcher) -> Answer:
        question, checkpoint = attempt.run.question, Checkpoint.of(attempt.run)
        state, engine = checkpoint.state, self._executor.engine
        self._record_setup(attempt, shelf, state)
        document = self._in_document(attempt)
        method = Method.MODEL if engine else Method.QUOTES
        answer = partial(
            compose, attempt, shelf, method=method, document=document, calculator=self._calculator
        )
        if law := list(shelf.provisions(keys_of_law(document)).values()):
            return answer(quote_whole(law, self._verifier, attempt.ledger))
        plain, inquiry, suggested = self._plain(attempt, shelf), None, None
        # A procedure that cites its own law needs no search, and reports what it lacks by itself.
        if not (question.procedure and state and state.procedure.citations):
            suggested = self._catalog.suggest(question.text)
            if _is_in_parts(question, state):
                start = RunState(procedure=state.procedure) if state else None
                run = SteeredRun(self._executor, attempt, start, watch) if start else None
                findings, state = plain.in_parts(run), run.state if run else None
                model = engine.model.name if engine and not findings.failure else None
                return answer(findings, model=model, state=state, suggested=suggested)
            inquiry = plain.in_turn(checkpoint.subject(shelf))
        found = inquiry.found if inquiry else None
        answer = partial(answer, follows=inquiry.follows if inquiry else None)
        if abstention := self._abstention(question, state, found, shelf):
            return answer(Findings(abstention=abstention), suggested=suggested)
        if inquiry and not question.procedure and (own := plain.by_scale(inquiry)):
            return answer(own, suggested=suggested)
        quoted = quote(inquiry, self._verifier, attempt.ledger, shelf) if inquiry else Findings()
        if state is None:
            return answer(quoted, suggested=suggested)
        findings, state = self._steer(attempt, shelf, state, inquiry, quoted, watch)
        is_down = findings.failure and findings.failure.fault is GateFault.NO_REPLY
        return answer(
            findings,
            model=engine.model.name if engine and not is_down else None,
            state=state,
            suggested=suggested if suggested and suggested.id != state.procedure.id else None,
        )

    def _plain(self, attempt: Attempt, shelf: StoredShelf) -> PlainQuestions:
        return PlainQuestions(attempt, shelf, self._searcher, self._chooser, self._verifier)

    def _in_document(self, attempt: Attempt) -> list[InDocument]:
        run, store = attempt.run, WorkStore(self._runs.database)
        examined = store.of_conversation(
            WorkKind.EXAMINATION, Examination, run.conversation_id, run.owner
        )
        is_asked = examined and not run.question.procedure
        return in_document(run.question.text, examined[-1]) if is_asked else []

    def _steer(
        self,
        attempt: Attempt,
        shelf: StoredShelf,
        state: RunState,
        inquiry: Inquiry | None,
        quoted: Findings,
        watch: Watcher,
    ) -> tuple[Findings, RunState]:
        """The procedure, and then either the model's reading or the route's conclusions."""
        question, ledger = attempt.run.question, attempt.ledger
        is_read = self._is_read(state, inquiry)
        # Readings are short, so a run that had failed makes them again.
        start = RunState(procedure=state.procedure) if is_read else state
        run = SteeredRun(self._executor, attempt, start, watch)
        concluding = Concluding(self._verifier, ledger, shelf, inquiry, quoted.claims)
        task = Task(
            question.text,
            shelf,
            question.mode,
            Checkpoint.of(attempt.run).history,
            inquiry.found if inquiry else None,
            tools=self._tools.offers(attempt.run.run_id),
            with_answer=not is_read,
            on_draft=lambda raw: run.tell(concluding.so_far(raw, run.state)),
        )
        try:
            outcome = run.walk(task, quoted)
            if inquiry and is_read:
                findings = self._plain(attempt, shelf).read(run, inquiry, quoted)
            else:
                findings = concluding.of(outcome)
        except BuiltinModelDownError as error:
            findings = concluding.interrupted(run.state, error.failure)
            if not findings.claims:
                raise
        run.tell(findings)
        return findings, run.state

    def _is_read(self, state: RunState, inquiry: Inquiry | None) -> bool:
        """Whether the model reads the likeliest provisions one by one."""
        is_plain = inquiry and inquiry.found.mode is Mode.FULL and only_searches(state.procedure)
        return bool(self._executor.engine and self.reads_one_by_one and is_plain)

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

    def _record_setup(self, attempt: Attempt, shelf: StoredShelf, state: RunState | None) -> None:
        """The model's name follows in the executor's first event."""
        is_listed = len(shelf.editions) <= _MOST_EDITIONS_LISTED
        setup = {
            "version": version("pravograph"),
            "settings": {name: _without_addresses(s) for name, s in self._settings.items()},
            "editions": {e.key: e.digest for e in shelf.editions} if is_listed else None,
            "library": shelf.catalogue.stamp,
            "procedure": state and {"id": state.procedure.id, "digest": state.procedure.digest},
        }
        attempt.record(RecordKind.SETUP, setup)


def _is_in_parts(question: Question, state: RunState | None) -> bool:
    """The other modes are there to be compared, on the text as it is."""
    is_plain = question.mode in (None, Mode.FULL) and not question.procedure
    is_plain = is_plain and (state is None or only_searches(state.procedure))
    return is_plain and len(read_message(question.text).questions) > 1


def _check_facts(question: Question, state: RunState | None) -> None:
    require_few(read_message(question.text))
    require_text(" ".join(map(" ".join, question.facts.items())))
    if question.facts and (unknown := unknown_facts(question, state.procedure if state else None)):
        raise BadInputError(f"Таких фактов нет: {', '.join(unknown)}. Их имена даны в ответе.")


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
