"""A check of the user's own text, stored and audited as a run."""

from collections.abc import Callable, Sequence

from kg.store.library import StoredShelf
from steering.consultation.composing import compose
from steering.consultation.findings import Findings
from steering.runs.model import RunKind
from steering.runs.records.answer import Answer, Method, Question
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Ledger
from steering.runs.store import RunStore


def record_check(
    runs: RunStore,
    text: str,
    shelf: StoredShelf,
    owner: str,
    check: Callable[[Ledger], Sequence[Claim]],
) -> Answer:
    with runs.start(Question(text=text, as_of=shelf.as_of), owner, kind=RunKind.VERIFY) as attempt:
        findings = Findings(check(attempt.ledger))
        return attempt.finish(compose(attempt, shelf, findings, Method.CHECK))
