"""Faults in a procedure's graph, found before it can run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.errors import BadInputError
from kg.russian.morphology import words
from steering.procedures.model import Procedure, Step


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    message: str


@dataclass(frozen=True)
class Fault:
    """A problem that knows its step and field, and not yet its line."""

    step: str
    field: str
    message: str


class InvalidProcedureError(BadInputError):
    """The message names the first problem; `problems` has all of them."""

    def __init__(self, origin: str, problems: Sequence[Problem], procedure_id: str = "") -> None:
        self.origin = origin
        self.problems = tuple(sorted(set(problems)))
        # Empty if the file is too broken to tell.
        self.procedure_id = procedure_id
        first, *others = self.problems
        more = f" Других ошибок: {len(others)}, см. pravograph procedure check." if others else ""
        super().__init__(" ".join(f"{origin}, строка {first.line}: {first.message}{more}".split()))


def shape_faults(procedure: Procedure) -> Iterator[Fault]:
    """What can be seen in one file, before `use` is followed."""
    for root in (*procedure.shared, *procedure.chain):
        yield from _shape_faults(root, is_choice=False)


def _shape_faults(step: Step, is_choice: bool) -> Iterator[Fault]:
    kinds = [kind for kind in ("sequential", "parallel", "choices", "use") if getattr(step, kind)]
    rules = [
        ("id", len(kinds) > 1, f"оставьте только одно из полей: {', '.join(kinds)}"),
        (
            "id",
            not (kinds or step.directive or step.conclusion or step.calculate or step.drafts),
            "тупик: добавьте directive, conclusion или следующие шаги",
        ),
        ("id", is_choice and not step.condition, "у ветви развилки нет условия condition"),
        ("condition", step.condition and not is_choice, "condition бывает только у ветви choices"),
        ("when", is_choice and step.when, "ветвь развилки выбирают по condition, уберите when"),
        ("choices", len(step.choices) == 1, "тупик: в развилке нужны хотя бы две ветви"),
        ("choices", step.choices and not step.question, "у развилки нет вопроса question"),
        ("question", step.question and not step.choices, "тупик: у вопроса нет ветвей choices"),
    ]
    for field, broken, message in rules:
        if broken:
            yield Fault(step.id, field, f"шаг «{step.id}»: {message}.")
    conditions: dict[tuple[str, ...], str] = {}
    for choice in step.choices:
        # «> 10» and «< 10» differ in their signs alone.
        wording = (*words(choice.condition), *(c for c in choice.condition if c in "<>=≤≥≠+"))
        twin = conditions.setdefault(wording, choice.id)
        if wording and twin != choice.id:
            message = f"шаг «{choice.id}»: условие повторяет условие ветви «{twin}»."
            yield Fault(choice.id, "condition", message)
    for child in step.children:
        yield from _shape_faults(child, is_choice=child in step.choices)


def route_faults(linked: Procedure) -> Iterator[Fault]:
    """Conditions that no route can meet."""
    ids = [step.id for step in linked.walk()]
    if twin := next((step_id for step_id in ids if ids.count(step_id) > 1), None):
        yield Fault(twin, "id", f"после подстановки use идентификатор «{twin}» повторяется.")
        return
    for step in linked.walk():
        for needed in step.when:
            if needed not in ids:
                yield Fault(
                    step.id, "when", f"шаг «{step.id}»: в when нет такого шага: «{needed}»."
                )
            elif step.id not in linked.after(needed):
                is_cycle = needed == step.id or needed in linked.after(step.id)
                cause = (
                    "цикл: он ждёт более позднего шага"
                    if is_cycle
                    else "тупик: к нему нет пути от шага"
                )
                yield Fault(step.id, "when", f"шаг «{step.id}»: {cause} «{needed}».")
