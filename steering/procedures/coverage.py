"""Where past runs left a procedure by the Open Branch: the places that its author should extend."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from steering.runs.records.answer import Answer
from steering.runs.records.events import ForkPaused, ForkTaken, StepFinished, open_branch_of


@dataclass
class ForkCoverage:
    procedure: str
    fork: str
    question: str
    reached: int = 0
    open_branch: int = 0
    # Runs that are still waiting for the user here.
    paused: int = 0
    # Every branch, with how often it was taken.
    branches: Counter[str] = field(default_factory=Counter)
    # The runs that took the Open Branch, each with the directive that the model wrote there.
    open_runs: dict[str, str] = field(default_factory=dict)


def coverage(answers: Iterable[Answer], procedure_id: str | None = None) -> list[ForkCoverage]:
    """The forks that were reached, those left most often first."""
    forks: dict[tuple[str, str], ForkCoverage] = {}
    for answer in answers:
        if answer.procedure is None or procedure_id not in (None, answer.procedure.id):
            continue
        directives = {e.step: e.directive for e in answer.trace if isinstance(e, StepFinished)}
        for event in answer.trace:
            if isinstance(event, ForkTaken | ForkPaused):
                key = answer.procedure.id, event.step
                fork = forks.setdefault(key, ForkCoverage(*key, event.question))
                _count(fork, event, answer.run_id, directives.get(open_branch_of(event.step), ""))
    return sorted(forks.values(), key=lambda fork: (-fork.open_branch, fork.procedure, fork.fork))


def _count(fork: ForkCoverage, event: ForkTaken | ForkPaused, run_id: str, directive: str) -> None:
    fork.reached += 1
    fork.branches.update({o.id: 0 for o in event.options if o.id != open_branch_of(event.step)})
    if isinstance(event, ForkPaused):
        fork.paused += 1
    elif event.open_branch:
        fork.open_branch += 1
        fork.open_runs[run_id] = directive
    else:
        fork.branches[event.chosen] += 1
