"""Whether a procedure reaches the right outcome by the right route, beside TG-RAG's ablations."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

import data
from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.reports.model import Cell, Column, Report, Table
from kg.errors import BadInputError, UnavailableError
from kg.progress import Progress
from kg.store.library import StoredShelf
from steering.engines.engine import Engine
from steering.engines.thinking import narrow
from steering.executor import routing
from steering.executor.executor import Executor
from steering.executor.state import Failed, RunState
from steering.executor.task import Task, Variant
from steering.runs.records.events import Event, ForkTaken, ModelReplied
from steering.runs.records.ledger import Ledger

SHIPPED_CASES = Path(data.__file__).parent / "cases" / "procedures.jsonl"

_COLUMNS = (
    Column("outcome", "исход", plotted=True),
    Column("strict", "маршрут: strict", plotted=True),
    Column("unordered", "unordered"),
    Column("subset", "subset"),
    Column("superset", "superset"),
    Column("open_branch", "открытых ветвей"),
    Column("calls", "вызовов", 1),
    Column("seconds", "секунд", 1, plotted=True),
)
_FORK_COLUMNS = (
    Column("forks", "развилок", 0),
    Column("right", "выбор верен"),
    Column("unasked", "пройдено без вопроса"),
    Column("unasked_right", "из них верно"),
)
_LEGEND = (
    "Исход: после рассуждения та же модель выбирает один из исходов случая, и каждый побывает под "
    "каждой буквой. Маршрут: ветви, выбранные на развилках. strict: те же и в том же порядке; "
    "unordered: те же; subset: нет лишних; superset: нет пропущенных. У вариантов без развилок "
    "маршрута нет. Замер ни о чём не спрашивает; «без вопроса» прошёл бы и обычный запуск."
)
_JUDGE = "Ты юрист."
_PROMPT = (
    "Вопрос: {question}\n\nРассуждение:\n{reasoning}\n\nК какому выводу пришло рассуждение?\n"
    "{options}\n\nWhich option does the reasoning conclude? Answer with one letter."
)


def _cells(value: object) -> object:
    """A table has no lists."""
    return [part.strip() for part in value.split(";")] if isinstance(value, str) else value


Listed = Annotated[tuple[str, ...], BeforeValidator(_cells)]


class Case(BaseModel):
    id: str
    procedure: str
    question: str = Field(min_length=1)
    # The branches that are right, in the procedure's order.
    route: Listed = ()
    outcome: str
    outcomes: Listed = Field(min_length=2, max_length=20)

    @model_validator(mode="after")
    def _outcome_is_offered(self) -> Self:
        if self.outcome not in self.outcomes:
            raise ValueError("outcome должен быть одним из outcomes")
        return self


class Choice(BaseModel):
    """At a fork that the case's own route passes."""

    right: bool
    confidence: float | None
    # Whether a user would have been asked instead.
    asks: bool


class Tried(BaseModel):
    case: str
    procedure: str
    variant: Variant
    # None if the run did not fit the model's window.
    outcome: str | None
    right: bool
    expected: tuple[str, ...]
    # None for a variant that has no forks.
    route: tuple[str, ...] | None
    choices: list[Choice]
    open_branches: int
    calls: int
    seconds: float
    warnings: list[str]


def route_matches(taken: Sequence[str], expected: Sequence[str]) -> dict[str, bool]:
    return {
        "strict": list(taken) == list(expected),
        "unordered": set(taken) == set(expected),
        "subset": set(taken) <= set(expected),
        "superset": set(taken) >= set(expected),
    }


def measure_procedures(
    cases: Sequence[Case],
    variants: Sequence[Variant],
    executor: Executor,
    engine: Engine,
    shelf: StoredShelf,
    journal: Journal[Tried],
    progress: Progress,
    jobs: int = 1,
) -> Report:
    for case in cases:
        _require_branches(case, executor.start(case.procedure))
    planned = []
    # One variant's prompts for one procedure begin alike, so together they are read once.
    for variant, case in product(variants, cases):
        digest = executor.start(case.procedure).procedure.digest
        task = Task(case.question, shelf, variant=variant, unattended=True, with_answer=False)
        planned.append(([case, variant, digest], partial(_try, case, task, executor, engine)))
    results = journal.results(planned, jobs, partial(progress, "Запуски"))
    groups = {"all": results} | {
        name: [result for result in results if result.procedure == name]
        for name in dict.fromkeys(case.procedure for case in cases)
    }
    tables = [
        Table(
            name,
            f"{'Все процедуры' if name == 'all' else name} (случаев: {len(rows) // len(variants)})",
            _COLUMNS,
            {v.value: _figures([row for row in rows if row.variant is v]) for v in variants},
        )
        for name, rows in groups.items()
    ]
    if forks := {v.value: f for v in variants if (f := _fork_figures(results, v))}:
        tables.append(Table("forks", "Развилки верного маршрута", _FORK_COLUMNS, forks))
    lacking = sum(bool(result.warnings) for result in results)
    notes = [_LEGEND, f"Запусков с предупреждениями (см. JSON): {lacking} из {len(results)}."]
    facts = {"Модель": engine.model.name, "Запусков одновременно": str(jobs)}
    return Report(
        "procedures", "Процедуры", tables, facts, notes, [r.model_dump() for r in results]
    )


def _require_branches(case: Case, state: RunState) -> None:
    """A misspelt branch would otherwise read as the model's mistake."""
    branches = {choice.id for step in state.procedure.walk() for choice in step.choices}
    if unknown := [branch for branch in case.route if branch not in branches]:
        raise BadInputError(f"Случай {case.id}: в {case.procedure} нет ветви «{unknown[0]}».")


def _try(case: Case, task: Task, executor: Executor, engine: Engine) -> Tried:
    events: list[Event] = []
    began = time.perf_counter()
    ended = executor.run(task, executor.start(case.procedure), Ledger(), events.append)
    seconds = time.perf_counter() - began
    if isinstance(ended, Failed) and ended.cause != "too_long":
        raise UnavailableError(f"{ended.reason} Повторите команду: готовые случаи сохранены.")
    forks = [event for event in ended.state.trace if isinstance(event, ForkTaken)]
    has_forks = any(step.choices for step in ended.state.procedure.walk())
    outcome = None if isinstance(ended, Failed) else _outcome(case, ended.state, engine)
    return Tried(
        case=case.id,
        procedure=case.procedure,
        variant=task.variant,
        outcome=outcome,
        right=outcome == case.outcome,
        expected=case.route,
        route=tuple(fork.chosen for fork in forks) if has_forks else None,
        choices=list(_choices(case, ended.state, forks, executor.options.min_confidence)),
        open_branches=sum(fork.open_branch for fork in forks),
        calls=sum(isinstance(event, ModelReplied) for event in events),
        seconds=seconds,
        warnings=[*ended.state.warnings, *([ended.reason] if isinstance(ended, Failed) else [])],
    )


def _choices(
    case: Case, state: RunState, forks: Sequence[ForkTaken], min_confidence: float
) -> Iterator[Choice]:
    for fork in forks:
        if any(option.id in case.route for option in fork.options):
            step = state.procedure.path_to(fork.step)[-1]
            asks = routing.pause(step, fork, min_confidence) is not None
            yield Choice(right=fork.chosen in case.route, confidence=fork.confidence, asks=asks)


def _outcome(case: Case, state: RunState, engine: Engine) -> str:
    """Asked in the same way of every variant, since some have no conclusions to read it from."""
    thoughts = (f"{s.directive} {s.reasoning} {s.conclusion}".strip() for s in state.steps)
    reasoning = "\n".join(filter(None, thoughts))
    letters = ascii_uppercase[: len(case.outcomes)]
    # A small model leans to the first option, so each outcome takes each place in turn.
    menus = [
        dict(zip(letters, case.outcomes[turn:] + case.outcomes[:turn], strict=True))
        for turn in range(len(letters))
    ]
    listed = ("\n".join(f"{letter}. {text}" for letter, text in menu.items()) for menu in menus)
    requests = (
        _PROMPT.format(question=case.question, reasoning=reasoning, options=o) for o in listed
    )
    batch = engine.choose([narrow(engine, _JUDGE, request) for request in requests], tuple(letters))
    shares = dict.fromkeys(case.outcomes, 0.0)
    for menu, reply in zip(menus, batch.replies, strict=True):
        for letter, outcome in menu.items():
            shares[outcome] += reply.probabilities[letter]
    return max(shares, key=shares.__getitem__)


def _fork_figures(results: Sequence[Tried], variant: Variant) -> dict[str, Cell] | None:
    choices = [choice for row in results if row.variant is variant for choice in row.choices]
    if not choices:
        return None
    return {
        "forks": len(choices),
        "right": mean(choice.right for choice in choices),
        "unasked": mean(not choice.asks for choice in choices),
        "unasked_right": mean(choice.right for choice in choices if not choice.asks),
    }


def _figures(rows: Sequence[Tried]) -> dict[str, Cell]:
    routed = [row for row in rows if row.route is not None and row.expected]
    matches = [route_matches(row.route or (), row.expected) for row in routed]
    return {
        "outcome": mean(row.right for row in rows),
        **{kind: mean(match[kind] for match in matches) for kind in route_matches((), ())},
        "open_branch": mean(row.open_branches for row in routed),
        "calls": mean(row.calls for row in rows),
        "seconds": mean(row.seconds for row in rows),
    }
