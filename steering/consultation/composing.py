"""Puts an answer together from what a run came to."""

from collections.abc import Iterator, Sequence
from datetime import date
from textwrap import shorten

from kg.store.library import StoredShelf
from steering.calculations.calculator import Calculator
from steering.consultation import notices
from steering.consultation.explaining import statute_first
from steering.consultation.findings import Findings, sources_of
from steering.consultation.reckoning import reckoned
from steering.consultation.related import related_to
from steering.executor.reader import only_searches
from steering.executor.state import RunState
from steering.opinion.formats import plain
from steering.opinion.layout import answer_blocks
from steering.procedures.model import Procedure
from steering.runs.attempt import Attempt
from steering.runs.records.answer import (
    Answer,
    InDocument,
    Method,
    Notice,
    NoticeKind,
    ProcedureRef,
    Related,
)
from steering.runs.records.claims import ActionIntent, Claim
from steering.runs.records.ledger import Ledger

_LISTED_EDITIONS = 50


def compose(
    attempt: Attempt,
    shelf: StoredShelf,
    findings: Findings,
    method: Method,
    *,
    model: str | None = None,
    state: RunState | None = None,
    follows: str | None = None,
    suggested: Procedure | None = None,
    document: Sequence[InDocument] = (),
    calculator: Calculator | None = None,
) -> Answer:
    run, today = attempt.run, date.today()
    answered_by, related, omitted = None, list[Related](), 0
    if method is not Method.CHECK and not findings.parts:
        findings, answered_by = statute_first(findings, attempt.ledger, shelf)
        related, omitted = related_to(findings, attempt.ledger, shelf)
    sources = sources_of([*findings.claims, *findings.withheld], attempt.ledger)
    if findings.abstention:
        searched = shelf.editions[:_LISTED_EDITIONS]
        editions = [notices.edition_used(e, shelf.as_of, today) for e in searched]
    else:
        editions = notices.editions_of(sources, shelf, today)
    answer = Answer(
        run_id=run.run_id,
        conversation_id=run.conversation_id,
        status=findings.status,
        direct=findings.direct,
        answered_by=answered_by,
        claims=tuple(findings.claims),
        nearest=tuple(findings.nearest),
        withheld=tuple(findings.withheld),
        open_questions=tuple(findings.questions),
        trace=state.trace if state else (),
        question=run.question,
        facts=state.facts if state else (),
        document=tuple(document),
        parts=tuple(findings.parts),
        follows=follows,
        answered_on=today,
        method=method,
        model=model,
        procedure=_reference(state.procedure) if state else None,
        suggested_procedure=_reference(suggested) if suggested else None,
        sources=sources,
        related=tuple(related),
        related_omitted=omitted,
        editions=tuple(editions),
        editions_omitted=len(shelf.editions) - len(editions) if findings.abstention else 0,
        notices=(
            *_method_notices(method, model, state),
            *_follow_up(follows),
            *_route_warnings(state, attempt.ledger, findings.claims),
            *_procedure_notices(state),
            *notices.coverage(run.question, shelf, today, sources),
            notices.scope(shelf, has_document=bool(document)),
            *_action_notices(findings.intents),
            *_suggestion(suggested),
        ),
        abstention=findings.abstention,
        failure=findings.failure,
        action_intents=tuple(findings.intents),
    )
    if calculator:
        answer = reckoned(answer, state, calculator, attempt.ledger, shelf)
    return answer.model_copy(update={"text": plain(answer_blocks(answer))})


def _method_notices(method: Method, model: str | None, state: RunState | None) -> Iterator[Notice]:
    if method is Method.QUOTES:
        text = "Режим без языковой модели: " + (
            "нормы приводятся дословно, развилки процедуры выбираете вы."
            if state
            else "нормы приводятся дословно; их применимость к вашему случаю оцените сами."
        )
        if state and state.facts and state.questions:
            text += " Ваше уточнение записано, но разобрать его некому: выберите вариант."
    elif model:
        text = f"Режим с языковой моделью {model}: у каждого утверждения указан итог проверки."
    else:
        return
    yield Notice(kind=NoticeKind.METHOD, text=text)


def _follow_up(topic: str | None) -> Iterator[Notice]:
    if topic:
        text = f"Вопрос понят как продолжение: «{shorten(topic, 200, placeholder='…')}»"
        yield Notice(kind=NoticeKind.FOLLOW_UP, text=text)


def _route_warnings(
    state: RunState | None, ledger: Ledger, claims: Sequence[Claim]
) -> Iterator[Notice]:
    """A step may rest on a provision that no claim cites."""
    told = {warning for claim in claims for warning in claim.warnings}
    read = {label for step in (state.steps if state else ()) for label in step.entries}
    for entry in ledger:
        for warning in entry.source.warnings if entry.source and entry.label in read else ():
            if warning not in told:
                told.add(warning)
                yield Notice(kind=NoticeKind.STEP, text=f"{entry.heading}: {warning}")


def _procedure_notices(state: RunState | None) -> Iterator[Notice]:
    if state and not only_searches(state.procedure):
        yield from (Notice(kind=NoticeKind.STEP, text=warning) for warning in state.warnings)
        text = f"Процедура «{state.procedure.title}». {state.procedure.notice}"
        yield Notice(kind=NoticeKind.PROCEDURE, text=text)


def _action_notices(intents: Sequence[ActionIntent]) -> Iterator[Notice]:
    if intents:
        text = "Модель предложила действие; без вашего разрешения оно не выполняется."
        yield Notice(kind=NoticeKind.ACTION, text=text)


def _suggestion(procedure: Procedure | None) -> Iterator[Notice]:
    if procedure:
        text = f"К вопросу подходит процедура «{procedure.title}» ({procedure.id})."
        yield Notice(kind=NoticeKind.SUGGESTION, text=text)


def _reference(procedure: Procedure) -> ProcedureRef:
    return ProcedureRef(id=procedure.id, title=procedure.title, digest=procedure.digest)
