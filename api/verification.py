"""What the command, the route and MCP return for one checked claim."""

from typing import Self

from api.wiring import Application
from steering.checking.checker import Checker
from steering.checking.governing import Adviser
from steering.runs.records.answer import Answer, EditionUsed
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Entry


class Verification(Claim):
    run_id: str
    # The ledger entries that `sources` and `spans` point into.
    entries: tuple[Entry, ...]
    editions: tuple[EditionUsed, ...]

    @classmethod
    def of(cls, answer: Answer) -> Self:
        (claim,) = answer.claims
        return cls(
            **dict(claim), run_id=answer.run_id, entries=answer.sources, editions=answer.editions
        )


def checker(app: Application) -> Checker:
    return Checker(app.library, app.verifier, app.runs, Adviser(lambda: app.searcher, app.verifier))
