"""The provisions that an edition changed, each with what relied on it, as one user may see it."""

from collections.abc import Iterator
from datetime import datetime
from textwrap import shorten

from pydantic import BaseModel

from api.schemas import EditionOut
from api.wiring import Application
from kg.law.provision import key_in
from kg.store.diff import ChangeKind, Comparison, Run, change_heading
from steering.reliance import Reliance
from steering.runs.answers import answered_runs
from steering.runs.roles import Role, User

_QUESTION_CHARACTERS = 200


class SavedAnswer(BaseModel):
    run_id: str
    conversation_id: str
    # `ask`, or `verify` for a check of the user's own text.
    kind: str
    question: str
    created_at: datetime


class ProcedureName(BaseModel):
    id: str
    title: str


class AffectedProvision(BaseModel):
    kind: ChangeKind
    # In the newer edition, or in the older one if the provision is gone.
    key: str
    citation: str
    old_citation: str | None
    words: list[Run]
    answers: list[SavedAnswer] = []
    procedures: list[ProcedureName] = []


class Affected(BaseModel):
    old: EditionOut
    new: EditionOut
    changes: list[AffectedProvision]
    # Only an admin is told how many, and nobody is told which.
    answers_of_others: int | None


def affected(app: Application, comparison: Comparison, user: User) -> Affected:
    old, new = comparison.old, comparison.new
    changes = [
        AffectedProvision(
            kind=change.kind,
            key=key_in(old if change.kind == "removed" else new, change.id),
            citation=change.citation,
            old_citation=change.old_citation,
            words=change.words,
        )
        for change in comparison.changes
    ]
    reliance, others = Reliance(app.library, comparison), 0
    is_admin = user.role.includes(Role.ADMIN)
    for run in answered_runs(app.runs.database, old.act.id, None if is_admin else user.name):
        places = reliance.of_answer(run.answer) if run.answer else set()
        if run.owner != user.name:
            others += bool(places)
            continue
        saved = SavedAnswer(
            run_id=run.run_id,
            conversation_id=run.conversation_id,
            kind=run.kind,
            question=shorten(run.question.text, _QUESTION_CHARACTERS, placeholder="…"),
            created_at=run.created_at,
        )
        for place in places:
            changes[place].answers.append(saved)
    for procedure in app.procedures.all():
        for place in reliance.of_procedure(procedure):
            changes[place].procedures.append(ProcedureName(id=procedure.id, title=procedure.title))
    return Affected(
        old=EditionOut.of(old),
        new=EditionOut.of(new),
        changes=changes,
        answers_of_others=others if is_admin else None,
    )


def affected_lines(found: Affected) -> Iterator[str]:
    """What something relied on comes first."""
    relied = [change for change in found.changes if change.answers or change.procedures]
    yield (
        f"Отличий от ред. от {found.old.edition:%d.%m.%Y}: {len(found.changes)}; из них "
        f"затрагивают ваши ответы и процедуры: {len(relied)}."
    )
    for change in sorted(found.changes, key=lambda c: not (c.answers or c.procedures)):
        yield change_heading(change.kind, change.citation, change.old_citation)
        for answer in change.answers:
            yield f"  ответ {answer.run_id} от {answer.created_at:%d.%m.%Y}: {answer.question}"
        yield from (f"  процедура {each.id}: {each.title}" for each in change.procedures)
    if others := found.answers_of_others:
        yield f"Затронуто ответов других пользователей: {others}; каждый видит свои."
