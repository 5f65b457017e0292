"""A procedure file checked against its own graph and against the loaded law."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kg.citations.act_names import select_editions
from kg.citations.errors import ActNotLoadedError
from kg.citations.resolving import look_up
from kg.errors import BadInputError, NotFoundError
from kg.law.shelf import Shelf
from kg.russian.quantities import find_quantities
from kg.russian.words import Phrase, read_words
from steering.procedures.approval import has_changed
from steering.procedures.catalog import Catalog
from steering.procedures.loading import ProcedureFile, read
from steering.procedures.model import Procedure
from steering.procedures.problems import InvalidProcedureError

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    # A procedure with warnings can still run, and its answer says what it lacked.
    severity: Severity
    message: str


@dataclass(frozen=True)
class Checked:
    id: str
    file: str
    ok: bool
    findings: list[Finding]


def check(path: Path, catalog: Catalog, shelf: Shelf) -> Checked:
    try:
        file = read(path)
        procedure_id, findings = file.written.id, _findings(file, catalog.link(file), shelf)
    except InvalidProcedureError as error:
        procedure_id = error.procedure_id
        findings = (Finding(problem.line, "error", problem.message) for problem in error.problems)
    found = sorted(set(findings))
    return Checked(procedure_id, str(path), all(f.severity != "error" for f in found), found)


def _findings(file: ProcedureFile, procedure: Procedure, shelf: Shelf) -> Iterator[Finding]:
    yield from (Finding(doubt.line, "warning", doubt.message) for doubt in file.doubts)
    for place, act in enumerate(procedure.acts):
        yield from _act_findings(act, file.line(None, "acts", place), shelf)
    for step in procedure.walk():
        for place, act in enumerate(step.knowledge.acts):
            if act not in procedure.acts:
                yield from _act_findings(act, file.line(step.id, "knowledge", "acts", place), shelf)
        for place, citation in enumerate(step.knowledge.cite):
            line = file.line(step.id, "knowledge", "cite", place)
            for severity, fault in citation_faults(citation, procedure.wording, shelf):
                yield Finding(line, severity, f"шаг «{step.id}», {citation}: {fault}")
    yield from _calculation_findings(file, procedure, shelf)
    for place, asked in enumerate(procedure.expert_questions):
        line = file.line(None, "expert_questions", place)
        yield Finding(line, "warning", f"вопрос к эксперту: {asked.question}")
    if procedure.approval and procedure.status == "draft":
        yield Finding(file.line(None, "approval"), "warning", procedure.notice)


def _calculation_findings(
    file: ProcedureFile, procedure: Procedure, shelf: Shelf
) -> Iterator[Finding]:
    known = {fact.name for step in procedure.walk() for fact in step.facts}
    for step in procedure.walk():
        for place, call in enumerate(step.calculate):
            faults = [f"нет факта или срока «{name}»" for name in call.inputs if name not in known]
            if call.cite not in step.knowledge.cite:
                faults.append(f"{call.cite} нет в knowledge.cite этого шага")
            elif call.deadline and not _states(call.cite, call.deadline.period, shelf):
                faults.append(f"в {call.cite} нет срока «{call.deadline.period}»")
            line = file.line(step.id, "calculate", place)
            yield from (Finding(line, "error", f"расчёт «{call.name}»: {f}.") for f in faults)
            known.add(call.name)


def _states(citation: str, period: str, shelf: Shelf) -> bool:
    """A citation that does not resolve is reported by itself."""

    def measures(text: str) -> set[object]:
        found = find_quantities(Phrase(read_words(text)))
        return {(each.measure, each.counting == "рабочий") for each in found}

    try:
        text = " ".join(provision.full_text for provision in look_up(citation, shelf))
    except BadInputError:
        return True
    return bool(measures(f"в течение {period}") & measures(text))


def _act_findings(act: str, line: int, shelf: Shelf) -> Iterator[Finding]:
    try:
        select_editions(act, shelf.editions)
    except NotFoundError:
        yield Finding(line, "warning", f"нужный акт не загружен: {act}.")
    except BadInputError as error:
        yield Finding(line, "error", str(error))


def citation_faults(
    citation: str, wording: Mapping[str, str], shelf: Shelf
) -> Iterator[tuple[Severity, str]]:
    try:
        found = look_up(citation, shelf)
    except ActNotLoadedError:
        yield "warning", "акт не загружен, шаг пойдёт без этой нормы."
        return
    except BadInputError as error:
        yield "error", str(error)
        return
    if has_changed(wording, citation, found):
        yield (
            "warning",
            "шаг написан или утверждён по другому тексту нормы, перечитайте его.",
        )
    if all(provision.repealed for provision in found):
        yield "error", "норма утратила силу."
    else:
        yield from (("warning", warning) for p in found for warning in p.warnings())
