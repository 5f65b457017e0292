"""A check of the user's own text, stored and audited as a run."""

from collections.abc import Callable, Sequence

from kg.library import StoredShelf
from steering.answer import Answer, Method, Question
from steering.claims.model import Claim
from steering.consulting.composing import Findings, compose
from steering.ledger import Ledger
from steering.runs.model import RunKind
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
