"""Computing and keeping a deadline or a sum, for the routes, the commands and MCP."""

from api.wiring import Application
from kg.russian.money import roubles
from steering.calculations.requests import DeadlineRequest, SumRequest
from steering.opinion.figures import sum_report, sum_sheet
from steering.opinion.formats import docx
from steering.runs.records.calculation import Calculation, Deadline, Sum
from steering.runs.store import new_id, require_text
from steering.runs.works import WorkKind


class DeadlineOut(Deadline):
    id: str


class SumOut(Sum):
    id: str


def deadline(app: Application, request: DeadlineRequest, owner: str) -> DeadlineOut:
    require_text(request.period)
    result = app.calculator.deadline(request)
    title = f"{result.period} {'до' if request.before else 'с'} {result.start:%d.%m.%Y}"
    return DeadlineOut(**dict(result), id=_kept(app, owner, f"{title}: {result.words}", result))


def total(app: Application, request: SumRequest, owner: str) -> SumOut:
    result = app.calculator.sum(request)
    title = f"{result.title}: {roubles(result.total)} руб."
    return SumOut(**dict(result), id=_kept(app, owner, title, result))


def as_file(result: Sum, form: str) -> bytes:
    return sum_sheet(result) if form == "xlsx" else docx(sum_report(result))


def _kept(app: Application, owner: str, title: str, result: Deadline | Sum) -> str:
    work = Calculation(
        id=new_id(),
        conversation_id=new_id(),
        title=title,
        deadline=result if isinstance(result, Deadline) else None,
        sum=result if isinstance(result, Sum) else None,
    )
    return app.works.add(WorkKind.CALCULATION, work, owner).id
