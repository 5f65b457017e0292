"""The paper's ablations that change the graph. The others change only what a prompt shows."""

from collections.abc import Iterator

from steering.executor.task import Variant
from steering.procedures.model import Knowledge, Procedure, Step

_PICKING_WORDS = 30


def reshaped(procedure: Procedure, variant: Variant) -> Procedure:
    match variant:
        case Variant.DIRECT:
            return _with_chain(procedure, [_free_thought(procedure, "Разберу вопрос.")])
        case Variant.ONE_TEMPLATE:
            return _as_template(procedure)
        case Variant.LINEAR_CHAIN:
            return _with_chain(procedure, [_linear(procedure, s, "") for s in procedure.chain])
    return procedure


def _with_chain(procedure: Procedure, stages: list[Step]) -> Procedure:
    return procedure.model_copy(
        update={"stages": tuple(stages), "summary": None, "reflection": None}
    )


def _free_thought(procedure: Procedure, directive: str) -> Step:
    """As long as all the procedure's thoughts together, so that no variant loses on length."""
    words = sum(step.words for step in procedure.walk() if step.calls_model)
    return Step(id="reasoning", title="Рассуждение").model_copy(
        update={"directive": directive, "knowledge": Knowledge(earlier=True), "words": words}
    )


def _as_template(procedure: Procedure) -> Procedure:
    """The whole procedure in the system message, and all its provisions at once."""
    lines = [line for stage in procedure.chain for line in _outline(procedure, stage, 0)]
    containers = [
        Step(id=f"knowledge-{number}", title=step.label, knowledge=step.knowledge)
        for number, step in enumerate(procedure.walk())
        if step.knowledge.cite or step.knowledge.query
    ]
    flat = _with_chain(procedure, [*containers, _free_thought(procedure, "Пройду процедуру.")])
    instruction = "\n".join((procedure.instruction, "Следуй процедуре:", *lines))
    return flat.model_copy(update={"instruction": instruction})


def _outline(procedure: Procedure, step: Step, depth: int) -> Iterator[str]:
    texts = (step.directive, step.knowledge.text, step.conclusion, step.question)
    body = " ".join(filter(None, (_premise(procedure, step), *texts)))
    yield f"{'  ' * depth}- {body or step.label}"
    for child in step.children:
        yield from _outline(procedure, child, depth + 1)


def _linear(procedure: Procedure, step: Step, inherited: str) -> Step:
    """No router: every branch is written out under its condition, and the model picks."""
    premise = _premise(procedure, step) or inherited
    children = [_linear(procedure, child, premise) for child in step.children]
    if step.choices:
        directive = "Из этих вариантов здесь подходит"
        children.append(Step(id=f"{step.id}/picked", directive=directive, words=_PICKING_WORDS))
    directive = " ".join(filter(None, (premise, step.conclusion, step.directive)))
    return Step(
        id=step.id,
        title=step.label,
        directive=directive,
        knowledge=step.knowledge,
        words=step.words if step.calls_model else 0,
        sequential=() if step.parallel else tuple(children),
        parallel=tuple(children) if step.parallel else (),
    )


def _premise(procedure: Procedure, step: Step) -> str:
    earlier = (procedure.path_to(name)[-1].label for name in step.when)
    condition = step.condition or " или ".join(earlier)
    return f"Если верно «{condition}», то:" if condition else ""
