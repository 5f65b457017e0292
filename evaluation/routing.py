"""What steering costs on a real server: the forks' share of a run, and tracks in one batch."""

import secrets
import time
from dataclasses import dataclass, field, replace

from evaluation.reports.model import Cell, Column, Report, Table
from kg.errors import BadInputError, UnavailableError
from kg.progress import Progress
from kg.store.library import StoredShelf
from steering.engines.engine import Usage
from steering.executor.executor import Executor
from steering.executor.state import Failed, RunState
from steering.executor.task import Task, Variant
from steering.procedures.model import Knowledge, Procedure, Step
from steering.runs.records.events import Event, ModelCalled, ModelReplied
from steering.runs.records.ledger import Ledger

QUESTION = (
    "Вчера мы обнаружили, что после атаки на сайт база клиентов с именами и телефонами оказалась "
    "в открытом доступе. Кого и в какой срок нужно уведомить?"
)
_TRACKS = {
    "п. 1 ч. 3.1 ст. 21 152-ФЗ": "Проверю, что нужно сообщить об инциденте. Оператор обязан",
    "п. 2 ч. 3.1 ст. 21 152-ФЗ": "Проверю, что нужно сообщить о расследовании. Оператор обязан",
    "ч. 12 ст. 19 152-ФЗ": "Проверю, кого информируют о компьютерной атаке. Оператор обязан",
    "ст. 7 152-ФЗ": "Проверю, соблюдена ли конфиденциальность данных. Оператор обязан",
}
_COSTS = (
    Column("seconds", "Секунд", 1, plotted=True),
    Column("calls", "Запросов", 0),
    Column("prompt_tokens", "Токенов на входе", 0),
    Column("cached_tokens", "Из них в кэше", 0),
    Column("completion_tokens", "Написано токенов", 0),
)


@dataclass
class Cost:
    seconds: float = 0
    calls: int = 0
    usage: Usage = field(default_factory=Usage)

    def row(self, whole: "Cost") -> dict[str, Cell]:
        spent = {"seconds": self.seconds, "calls": self.calls, **self.usage.model_dump()}
        return spent | {"share": self.seconds / whole.seconds}


class Meter:
    """Adds up runs from their events. A fork is also charged for the writing of its prompt."""

    def __init__(self) -> None:
        self.whole = Cost()
        self.forks = Cost()
        self._mark = time.perf_counter()

    def __call__(self, event: Event) -> None:
        if isinstance(event, ModelReplied):
            for cost in (self.whole, self.forks) if event.purpose == "fork" else (self.whole,):
                cost.calls += 1
                cost.usage += event.usage
            if event.purpose == "fork":
                self.forks.seconds += time.perf_counter() - self._mark
        if not isinstance(event, ModelCalled):
            self._mark = time.perf_counter()

    def run(self, executor: Executor, task: Task, state: RunState) -> RunState:
        # A new number before the question keeps earlier runs' prompts out of the server's cache.
        question = f"Обращение № {100_000 + secrets.randbelow(900_000)}. {task.question}"
        started = time.perf_counter()
        outcome = executor.run(replace(task, question=question), state, Ledger(), self)
        self.whole.seconds += time.perf_counter() - started
        if isinstance(outcome, Failed):
            raise UnavailableError(outcome.reason)
        if any("152-ФЗ" in law for step in outcome.state.steps for law in step.missing):
            raise BadInputError("Замер читает нормы 152-ФЗ: загрузите его (pravograph ingest).")
        return outcome.state


def measure_routing(
    executor: Executor, shelf: StoredShelf, runs: int, progress: Progress
) -> Report:
    facts = _facts(executor, runs)
    state = executor.start("data-breach")
    task = Task(QUESTION, shelf, unattended=True)
    steered, direct = Meter(), Meter()
    routes = []
    for done in range(runs):
        progress("Процедура и прямой ответ", done, runs)
        routes.append(" → ".join(steered.run(executor, task, state).route))
        direct.run(executor, replace(task, variant=Variant.DIRECT), state)
    rows = {
        "процедура": steered.whole.row(steered.whole),
        "из неё развилки": steered.forks.row(steered.whole),
        "прямой ответ": direct.whole.row(steered.whole),
    }
    columns = (*_COSTS, Column("share", "Доля времени процедуры", 3))
    table = Table("routing", "Процедура data-breach, сумма по прогонам", columns, rows)
    return Report("routing", "Цена развилок", [table], facts, [f"Маршрут: {r}" for r in routes])


def measure_tracks(executor: Executor, shelf: StoredShelf, runs: int, progress: Progress) -> Report:
    facts = _facts(executor, runs)
    tracks = tuple(
        Step(id=f"track-{number}", directive=directive, knowledge=Knowledge(cite=(citation,)))
        for number, (citation, directive) in enumerate(_TRACKS.items(), 1)
    )
    stage = Step(id="tracks", parallel=tracks)
    state = RunState(procedure=Procedure(format=1, id="tracks", title="Треки", stages=(stage,)))
    task = Task(QUESTION, shelf, with_answer=False)
    in_turn, at_once = Meter(), Meter()
    for done in range(runs):
        progress("Четыре трека разом и по очереди", done, runs)
        at_once.run(executor, task, state)
        in_turn.run(executor, replace(task, batched=False), state)
    rows = {
        "по очереди": in_turn.whole.row(in_turn.whole),
        "одним пакетом": at_once.whole.row(in_turn.whole),
    }
    columns = (*_COSTS, Column("share", "Доля времени по очереди", 3))
    table = Table("tracks", "Четыре трека без итогового ответа, сумма по прогонам", columns, rows)
    return Report("tracks", "Параллельные треки", [table], facts)


def _facts(executor: Executor, runs: int) -> dict[str, str]:
    engine = executor.engine
    if engine is None:
        raise BadInputError(
            "Для замера нужна модель: выполните pravograph model start или задайте llm.url."
        )
    router = {"Роутер": engine.router.model.name} if engine.router else {}
    return {"Модель": engine.model.name, **router, "Прогонов": str(runs)}
