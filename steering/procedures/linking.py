"""Puts the steps that a procedure uses in their places, so that it stands alone."""

from collections.abc import Callable, Sequence

from steering.procedures.loading import ProcedureFile
from steering.procedures.model import Procedure, Step
from steering.procedures.problems import Fault, route_faults

MAX_STEPS = 1000
MAX_LEVELS = 40

Find = Callable[[str], Procedure | None]


class _UnlinkableError(Exception):
    pass


def link(file: ProcedureFile, find: Find) -> Procedure:
    """`find` gives another procedure, as written, by its id."""
    written = file.written
    linker = _Linker(lambda name: written if name == written.id else find(name))

    def expand(step: Step | None) -> Step | None:
        return step and linker.expand(step, written, (), 0)

    steps = {
        "shared": (),
        "stages": tuple(map(expand, written.stages)),
        "summary": expand(written.summary),
        "reflection": expand(written.reflection),
    }
    linked = written.model_copy(update=steps | {"written_on": written.written_on | linker.wording})
    file.refuse(linker.faults)
    file.refuse(route_faults(linked))
    return linked


class _Linker:
    def __init__(self, find: Find) -> None:
        self._find = find
        self._size = 0
        self.faults: list[Fault] = []
        # A step that is used brings the hashes of the text that it was written on.
        self.wording: dict[str, str] = {}

    def expand(self, step: Step, owner: Procedure, using: tuple[str, ...], level: int) -> Step:
        """`using` holds the uses that are being expanded around this step."""
        try:
            return self._expand(step, owner, using, level)
        except _UnlinkableError as error:
            # The fault is reported at the outermost use, which is in the author's own file.
            if using:
                raise
            self.faults.append(Fault(step.id, "use", f"шаг «{step.id}»: {error}."))
            return step

    def _expand(self, step: Step, owner: Procedure, using: tuple[str, ...], level: int) -> Step:
        self._size += 1
        if self._size > MAX_STEPS or level > MAX_LEVELS:
            raise _UnlinkableError(f"в процедуре больше {MAX_STEPS} шагов или {MAX_LEVELS} уровней")
        if not step.use:
            return _with_children(step, lambda child: self.expand(child, owner, using, level + 1))
        name, source, steps = self._target(step.use, owner)
        if name in using:
            raise _UnlinkableError(f"цикл: {' → '.join((*using[using.index(name) :], name))}")
        used = [self.expand(inner, source, (*using, name), level + 1) for inner in steps]
        if source is not owner:
            cited = {c for root in used for inner in root.walk() for c in inner.knowledge.cite}
            self.wording |= {c: hashed for c, hashed in source.wording.items() if c in cited}
        inside = {inner.id for root in used for inner in root.walk()}
        renamed = tuple(_renamed(root, step.id, inside) for root in used)
        return step.model_copy(update={"use": "", "sequential": renamed})

    def _target(self, use: str, owner: Procedure) -> tuple[str, Procedure, Sequence[Step]]:
        name = f"{owner.id}/{use}" if any(step.id == use for step in owner.shared) else use
        procedure_id, _, step_id = name.partition("/")
        source = self._find(procedure_id)
        if source is None:
            raise _UnlinkableError(f"нет ни общего шага, ни исправной процедуры «{procedure_id}»")
        if not step_id:
            return name, source, source.stages
        for root in (*source.shared, *source.chain):
            for step in root.walk():
                if step.id == step_id:
                    return name, source, [step.model_copy(update={"condition": ""})]
        raise _UnlinkableError(f"в процедуре «{procedure_id}» нет шага «{step_id}»")


def _renamed(step: Step, prefix: str, inside: set[str]) -> Step:
    when = tuple(f"{prefix}/{name}" if name in inside else name for name in step.when)
    renamed = step.model_copy(update={"id": f"{prefix}/{step.id}", "when": when})
    return _with_children(renamed, lambda child: _renamed(child, prefix, inside))


def _with_children(step: Step, change: Callable[[Step], Step]) -> Step:
    kinds = ("sequential", "parallel", "choices")
    return step.model_copy(update={kind: tuple(map(change, getattr(step, kind))) for kind in kinds})
