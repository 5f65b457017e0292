"""One pass over a procedure. What the state already holds is passed over without a call."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from kg.errors import PravographError
from steering.engines.engine import Interrupt, Reply
from steering.executor import routing
from steering.executor.calls import Work, together
from steering.executor.containers import Containers, citations, labels
from steering.executor.state import Finished, Paused, RunState
from steering.executor.thinker import Thinker
from steering.procedures.model import DEFAULT_WORDS, Step
from steering.runs.records.events import (
    ForkPaused,
    ForkTaken,
    OnEvent,
    StepFinished,
    StepSkipped,
    StepStarted,
    TraceEvent,
    TrackFailed,
    open_branch_of,
)


class _Flow(Enum):
    ONWARD = auto()
    # The Open Branch: the rest of the stage, or of the parallel track, is left out.
    LEFT = auto()
    PAUSED = auto()


class Walk:
    def __init__(
        self,
        state: RunState,
        containers: Containers,
        thinker: Thinker | None,
        emit: OnEvent,
        on_state: Callable[[RunState], None],
        interrupt: Interrupt,
    ) -> None:
        self.state = state
        self._containers = containers
        self._thinker = thinker
        self._emit = emit
        self._on_state = on_state
        self._interrupt = interrupt

    def to_the_end(self, with_answer: bool) -> Work[Finished | Paused]:
        for stage in self.state.procedure.chain:
            if (yield from self._visit(stage)) is _Flow.PAUSED:
                return Paused(self.state)
        if self._thinker is None or not with_answer:
            return Finished(self.state)
        route = self.state.steps
        reply = yield from self._thinker.answer(self._containers.for_answer(route), route)
        return Finished(self.state, reply.text, reply.cut_off)

    def _visit(self, step: Step) -> Work[_Flow]:
        self._interrupt()
        if step.when and not set(step.when) & set(self.state.route):
            self._skip(step, undecided=any(map(self._is_undecided, step.when)))
            return _Flow.ONWARD
        if self._thinker is None and self._only_thinks(step):
            self._record(StepSkipped(step=step.id, title=step.label, reason="no_model"))
            return _Flow.ONWARD
        if not self.state.find(StepFinished, step.id):
            yield from self._perform(step, self.state.leading_to(step.id))
        if step.choices:
            return (yield from self._fork(step))
        if step.parallel:
            return (yield from self._in_parallel(step.parallel))
        return (yield from self._in_turn(step.sequential))

    def _perform(self, step: Step, route: Sequence[StepFinished]) -> Work[None]:
        """Retrieve the step's knowledge; generate from its directive until interrupted."""
        self._emit(StepStarted(step=step.id, title=step.label, directive=step.directive))
        container = self._containers.fill(step.knowledge, route)
        reply = Reply(text="")
        dropped: tuple[str, ...] = ()
        if self._thinker and step.calls_model:
            reply, dropped = yield from self._thinker.think(step, container, route)
        self._record(
            StepFinished(
                step=step.id,
                title=step.label,
                directive=step.directive,
                reasoning=reply.text.rstrip(),
                cut_off=reply.cut_off,
                conclusion=step.conclusion,
                entries=labels(container.ranked),
                citations=citations(container.ranked),
                dropped=dropped,
                missing=container.missing,
                changed=container.changed,
            )
        )

    def _fork(self, fork: Step) -> Work[_Flow]:
        decision = self.state.find(ForkTaken, fork.id) or self.state.find(ForkPaused, fork.id)
        if decision is None:
            decision = yield from self._decide(fork)
            self._record(decision)
        if isinstance(decision, ForkPaused):
            return _Flow.PAUSED
        if decision.open_branch:
            yield from self._open_branch(fork)
            return _Flow.LEFT
        return (yield from self._visit(next(c for c in fork.choices if c.id == decision.chosen)))

    def _decide(self, fork: Step) -> Work[ForkTaken | ForkPaused]:
        route = self._through(fork)
        decision: ForkTaken | ForkPaused = ForkPaused(
            step=fork.id,
            question=fork.question,
            options=routing.options_of(fork),
            reason="no_model",
        )
        if self._thinker:
            container = self._containers.fill(fork.knowledge, route[:-1])
            decision = yield from self._thinker.route(fork, container, route)
        if isinstance(decision, ForkTaken):
            return decision
        law = {"entries": route[-1].entries, "citations": route[-1].citations}
        return decision.model_copy(update=law)

    def _open_branch(self, fork: Step) -> Work[None]:
        step_id = open_branch_of(fork.id)
        if self._thinker is None or self.state.find(StepFinished, step_id):
            return
        route = self._through(fork)
        container = self._containers.fill(fork.knowledge, route[:-1])
        directive = yield from self._thinker.own_directive(fork, container, route)
        own_step = Step.model_construct(
            id=step_id,
            title="Вне процедуры",
            directive=directive,
            knowledge=fork.knowledge,
            words=max(fork.words, DEFAULT_WORDS),
        )
        yield from self._perform(own_step, route)

    def _in_turn(self, steps: Sequence[Step]) -> Work[_Flow]:
        for place, step in enumerate(steps):
            flow = yield from self._visit(step)
            if flow is _Flow.LEFT:
                for rest in steps[place + 1 :]:
                    self._skip(rest, undecided=True)
            if flow is not _Flow.ONWARD:
                return flow
        return _Flow.ONWARD

    def _in_parallel(self, tracks: Sequence[Step]) -> Work[_Flow]:
        endings = yield from together([self._visit(track) for track in tracks])
        errors = [ending for ending in endings if isinstance(ending, PravographError)]
        if len(errors) == len(tracks):
            raise errors[0]
        for track, ending in zip(tracks, endings, strict=True):
            if isinstance(ending, PravographError):
                self._record(TrackFailed(step=track.id, title=track.label, reason=str(ending)))
        return _Flow.PAUSED if _Flow.PAUSED in endings else _Flow.ONWARD

    def _only_thinks(self, step: Step) -> bool:
        """It brings no law, concludes nothing, and no way through the procedure depends on it."""
        brings = step.knowledge.cite or step.knowledge.query or step.conclusion
        is_awaited = any(step.id in other.when for other in self.state.procedure.walk())
        return step.calls_model and not (brings or step.children or step.condition or is_awaited)

    def _through(self, step: Step) -> list[StepFinished]:
        own = (finished for finished in self.state.steps if finished.step == step.id)
        return [*self.state.leading_to(step.id), *own]

    def _is_undecided(self, step_id: str) -> bool:
        """Whether the route missed this step for want of a decision, not by one."""
        above = {step.id for step in self.state.procedure.path_to(step_id)}
        return any(
            isinstance(event, TrackFailed)
            or (isinstance(event, ForkTaken) and event.open_branch)
            or (isinstance(event, StepSkipped) and event.reason == "undecided")
            for event in self.state.trace
            if event.step in above
        )

    def _skip(self, step: Step, undecided: bool) -> None:
        self._record(
            StepSkipped(
                step=step.id,
                title=step.label,
                reason="undecided" if undecided else "not_applicable",
            )
        )

    def _record(self, event: TraceEvent) -> None:
        if event not in self.state.trace:
            self.state = self.state.record(event)
            # In this order a killed process may log a step twice, but never leaves one unlogged.
            self._emit(event)
            self._on_state(self.state)
