"""How far a run has come. It is all that another process needs to go on."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from kg.errors import BadInputError, ConflictError
from steering.procedures.model import Procedure
from steering.runs.records.events import (
    ForkPaused,
    ForkTaken,
    StepFinished,
    StepSkipped,
    TraceEvent,
    TrackFailed,
    open_branch_of,
    place_of,
)

_Found = TypeVar("_Found", StepFinished, ForkTaken, ForkPaused)


class RunState(BaseModel):
    """A run walks the procedure from its start, and does again nothing that is in the trace."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    # Linked. A paused run keeps to this text even if the file is edited meanwhile.
    procedure: Procedure
    # In the procedure's reading order.
    trace: tuple[TraceEvent, ...] = ()
    # What the user has added in pauses.
    facts: tuple[str, ...] = ()

    @property
    def steps(self) -> list[StepFinished]:
        return [event for event in self.trace if isinstance(event, StepFinished)]

    @property
    def route(self) -> list[str]:
        return [step.step for step in self.steps]

    @property
    def conclusions(self) -> list[StepFinished]:
        return [step for step in self.steps if step.conclusion]

    @property
    def questions(self) -> list[ForkPaused]:
        """More than one only in parallel tracks."""
        return [event for event in self.trace if isinstance(event, ForkPaused)]

    @property
    def warnings(self) -> list[str]:
        """Where the route fell short of the procedure."""
        return [warning for event in self.trace for warning in _warnings(event)]

    def choose(self, option: str) -> "RunState":
        """Answer a paused fork, or change one that was taken and forget what followed from it."""
        forks = [event for event in self.trace if isinstance(event, ForkPaused | ForkTaken)]
        fork = next((f for f in forks if option in _offered(f)), None)
        if fork is None:
            offered = ", ".join(o for f in self.questions or forks for o in _offered(f))
            advice = f"Выберите один из: {offered}." if offered else "В маршруте нет развилок."
            raise BadInputError(f"Варианта «{option}» нет. {advice}")
        asked = fork.model_dump(include={"step", "question", "options", "missing_fact"})
        taken = ForkTaken(**asked, chosen=option, by="user")
        stale = self.procedure.after(fork.step)
        kept = (e for e in self.trace if place_of(e.step) not in stale)
        rest = (e for e in kept if e != fork and e.step != open_branch_of(fork.step))
        return self._with([*rest, taken])

    def tell(self, text: str) -> "RunState":
        """Answer in words. An option's own id, number or wording chooses it; anything else is a
        new fact, with which the paused forks are thought through again.
        """
        if not self.questions:
            raise ConflictError("Процедура не ждёт ответа: задайте новый вопрос.")
        said = text.strip().rstrip(".").casefold()
        if not said:
            raise BadInputError("Ответ пуст: выберите вариант или опишите обстоятельства.")
        for number, option in enumerate(self.questions[0].options, 1):
            if said in (str(number), option.id.casefold(), option.text.rstrip(".").casefold()):
                return self.choose(option.id)
        paused = {question.step for question in self.questions}
        rest = self._with([event for event in self.trace if event.step not in paused])
        return rest.model_copy(update={"facts": (*self.facts, text.strip())})

    def record(self, event: TraceEvent) -> "RunState":
        """A step that is done anew, as in a track that had failed, voids the thoughts after it."""
        place = place_of(event.step)
        stale = self.procedure.after(place) if isinstance(event, StepFinished) else set()
        around = {step.id for step in self.procedure.path_to(place)}

        def stands(old: TraceEvent) -> bool:
            if isinstance(old, TrackFailed | StepSkipped) and old.step in around:
                return False
            return place_of(old.step) not in stale or (
                isinstance(old, ForkTaken) and old.by == "user"
            )

        return self._with([*filter(stands, self.trace), event])

    def leading_to(self, step_id: str) -> list[StepFinished]:
        """What the model may know at this step: nothing of the tracks beside it."""
        before = self.procedure.before(step_id)
        return [step for step in self.steps if place_of(step.step) in before]

    def find(self, kind: type[_Found], step_id: str) -> _Found | None:
        return next((e for e in self.trace if isinstance(e, kind) and e.step == step_id), None)

    def _with(self, trace: list[TraceEvent]) -> "RunState":
        order = {step.id: number for number, step in enumerate(self.procedure.walk())}
        trace.sort(key=lambda e: (order[place_of(e.step)], e.step, not isinstance(e, StepFinished)))
        return self.model_copy(update={"trace": tuple(trace)})


@dataclass(frozen=True)
class Finished:
    state: RunState
    # The model's JSON, not yet through the gate. None with no model: see `state.conclusions`.
    answer: str | None = None
    cut_off: bool = False


@dataclass(frozen=True)
class Paused:
    """See `state.questions`."""

    state: RunState


@dataclass(frozen=True)
class Failed:
    """Running the same state again takes up where this left off."""

    state: RunState
    cause: Literal["unavailable", "too_long", "cancelled", "timeout"]
    reason: str


Outcome = Finished | Paused | Failed


def _offered(fork: ForkPaused | ForkTaken) -> list[str]:
    return [option.id for option in fork.options]


def _warnings(event: TraceEvent) -> list[str]:
    match event:
        case StepFinished():
            faults = {
                "выполнен без норм, которых нет в загруженных актах": event.missing,
                "написан по другому тексту норм, чем загруженный": event.changed,
            }
            return [f"Шаг «{event.title}» {f}: {'; '.join(c)}." for f, c in faults.items() if c]
        case TrackFailed():
            return [f"Проверка «{event.title}» не выполнена. {event.reason}"]
        case ForkTaken(open_branch=True):
            return [f"На вопрос «{event.question}» не подошёл ни один вариант процедуры."]
        case StepSkipped(reason="undecided"):
            return [f"Шаг «{event.title}» пропущен: вопрос, от которого он зависит, не решён."]
    return []
