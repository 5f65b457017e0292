"""What happens in a run. The trace, the stream and the audit log all read these."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from steering.engines.engine import Reply, Usage

Purpose = Literal["step", "fork", "directive", "clarification", "reading", "answer"]


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True)


class ProcedureStarted(_Event):
    """Also on every resumption."""

    type: Literal["procedure_started"] = "procedure_started"
    procedure: str
    title: str
    digest: str
    notice: str
    # None with no model.
    model: str | None


class StepStarted(_Event):
    type: Literal["step_started"] = "step_started"
    step: str
    title: str
    directive: str


class ReasoningDelta(_Event):
    """For watching only: it is unchecked, and StepFinished repeats it."""

    type: Literal["reasoning_delta"] = "reasoning_delta"
    step: str
    text: str


class StepFinished(_Event):
    type: Literal["step_finished"] = "step_finished"
    step: str
    title: str
    directive: str = ""
    # What the model added to the directive. Never evidence.
    reasoning: str = ""
    # The budget ended the thought, not the model.
    cut_off: bool = False
    # The author's words.
    conclusion: str = ""
    # The container's provisions, best first: ledger ids, and their printed citations.
    entries: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()
    # Those of the citations that did not fit into the prompt.
    dropped: tuple[str, ...] = ()
    # Citations and acts that the step needs and the library lacks.
    missing: tuple[str, ...] = ()
    # Citations whose text is not the one that the procedure was approved against.
    changed: tuple[str, ...] = ()


class StepSkipped(_Event):
    type: Literal["step_skipped"] = "step_skipped"
    step: str
    title: str
    # `undecided`: it depends on a fork that took the Open Branch, or on a failed track.
    # `no_model`: all that it does is think.
    reason: Literal["not_applicable", "undecided", "no_model"]


class TrackFailed(_Event):
    type: Literal["track_failed"] = "track_failed"
    step: str
    title: str
    reason: str


class ForkOption(_Event):
    # The branch's step id, or FORK:other for the Open Branch.
    id: str
    text: str
    # None where no router was asked.
    probability: float | None = None


class ForkTaken(_Event):
    type: Literal["fork_taken"] = "fork_taken"
    step: str
    question: str
    options: tuple[ForkOption, ...]
    chosen: str
    by: Literal["model", "user"]
    # The probability of «a fact is missing». With the options' it adds up to 1.
    missing_fact: float | None = None
    # The lower probability of the model's choice in its two readings, or the first one's alone.
    confidence: float | None = None

    @property
    def open_branch(self) -> bool:
        return self.chosen == open_branch_of(self.step)


class ForkPaused(_Event):
    """A question to the user, who answers with one of the options' ids or with text."""

    type: Literal["fork_paused"] = "fork_paused"
    step: str
    question: str
    options: tuple[ForkOption, ...]
    reason: Literal["no_model", "missing_fact", "unsure"]
    missing_fact: float | None = None
    # The model's own, unchecked, wording of what it needs to know.
    clarification: str = ""
    # The provisions that the choice turns on.
    entries: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()


class ModelCalled(_Event):
    """One request: a prompt for each step of the batch."""

    type: Literal["model_called"] = "model_called"
    purpose: Purpose
    model: str
    steps: tuple[str, ...]
    prompts: tuple[str, ...]


class ModelReplied(_Event):
    type: Literal["model_replied"] = "model_replied"
    purpose: Purpose
    steps: tuple[str, ...]
    replies: tuple[Reply, ...]
    usage: Usage
    seconds: float


_Trace = StepFinished | StepSkipped | TrackFailed | ForkTaken | ForkPaused
TraceEvent = Annotated[_Trace, Field(discriminator="type")]
Event = Annotated[
    _Trace | ProcedureStarted | StepStarted | ReasoningDelta | ModelCalled | ModelReplied,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
OnEvent = Callable[[Event], None]


def ignore(event: Event) -> None:
    """Events that nobody watches."""


def open_branch_of(fork: str) -> str:
    """Names a fork's «none fits» option, and the step that the model then writes."""
    return f"{fork}:other"


def place_of(step: str) -> str:
    """The step of the procedure at which an event stands: an Open Branch is at its fork,
    and a reading at the step that found the law.
    """
    return step.partition(":")[0]
