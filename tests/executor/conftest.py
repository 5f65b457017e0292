import textwrap
from dataclasses import dataclass, field

import pytest

from kg.citations.parsed_shelf import ParsedShelf
from steering.executor.executor import Executor
from steering.executor.state import RunState
from steering.executor.task import Task
from steering.procedures.catalog import Catalog
from steering.procedures.loading import parse
from steering.procedures.options import ProcedureOptions
from steering.runs.records.ledger import Ledger
from tests.support.statutes import lease, pledge


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path / "procedures")


@pytest.fixture
def written():
    """A procedure's file from its body, which starts at line 4."""

    def written(body, name="test"):
        return parse(f"format: 1\nid: {name}\ntitle: Проверка\n{textwrap.dedent(body).lstrip()}")

    return written


@pytest.fixture(scope="session")
def shelf():
    return ParsedShelf([lease(), pledge()])


@dataclass
class Session:
    """A run that is stored and read back at every turn, as after a restart."""

    executor: Executor
    task: Task
    state: RunState
    ledger: Ledger = field(default_factory=Ledger)
    events: list = field(default_factory=list)

    def run(self, state=None, **more):
        stored = RunState.model_validate_json((state or self.state).model_dump_json())
        self.ledger = Ledger(self.ledger.entries)
        outcome = self.executor.run(self.task, stored, self.ledger, self.events.append, **more)
        self.state = outcome.state
        return outcome

    def of_type(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@pytest.fixture
def session(catalog, written, shelf):
    """Of a procedure's body or a known procedure's id."""

    def session(body, engine, question="Когда вернуть лодку?", options=None, app=None, **task):
        known = app.procedures if app else catalog
        procedure = catalog.link(written(body)) if "\n" in body else known.get(body)
        searcher = app.searcher if app else None
        executor = Executor(engine, searcher, catalog, ProcedureOptions(**options or {}))
        task = Task(question, **{"shelf": app.library.shelf() if app else shelf} | task)
        return Session(executor, task, RunState(procedure=procedure))

    return session
