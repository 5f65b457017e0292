"""What a run has to say before it is worded: the value that its stages hand on."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from steering.runs.records.answer import Abstention, AnswerPart, Status
from steering.runs.records.claims import ActionIntent, Claim, ClaimType, GateFailure, OpenQuestion
from steering.runs.records.ledger import Entry, Ledger


@dataclass(frozen=True)
class Findings:
    claims: Sequence[Claim] = ()
    questions: Sequence[OpenQuestion] = ()
    intents: Sequence[ActionIntent] = ()
    # The run cannot go on until the questions are answered.
    waiting: bool = False
    abstention: Abstention | None = None
    failure: GateFailure | None = None
    direct: bool = False
    nearest: Sequence[str] = ()
    withheld: Sequence[Claim] = ()
    parts: Sequence[AnswerPart] = ()

    @property
    def status(self) -> Status:
        if self.abstention:
            return Status.ABSTAINED
        if self.waiting:
            return Status.NEEDS_INPUT
        # A conjecture is never verified: it passes when it rests on a claim that is.
        sound = (c.verified or (c.type is ClaimType.CONJECTURE and c.premises) for c in self.claims)
        return Status.ANSWERED if all(sound) and not self.failure else Status.NEEDS_REVIEW


def presented(
    claims: Sequence[Claim],
    ledger: Ledger,
    shelf: StoredShelf,
    *,
    direct: bool,
    withheld: Sequence[Claim] = (),
) -> Findings:
    """Only the article that answers is the answer. All other true text is merely near."""

    def article(claim: Claim) -> Provision | None:
        source = next((e.source for e in sources_of([claim], ledger) if e.source), None)
        provision = source and shelf.provision(source.key)
        return provision.article if provision else None

    numbered = renumbered([*claims, *withheld], 0)
    shown = numbered[: len(claims)]
    answering = article(shown[0]) if direct else None
    nearest = [claim.id for claim in shown if claim.verified and article(claim) != answering]
    return Findings(shown, direct=direct, nearest=nearest, withheld=numbered[len(claims) :])


def sources_of(claims: Sequence[Claim], ledger: Ledger) -> tuple[Entry, ...]:
    cited = [label for claim in claims for label in claim.sources]
    labels = dict.fromkeys([*cited, *(c.governing.entry for c in claims if c.governing)])
    return tuple(entry for label in labels if (entry := ledger.get(label)))


def renumbered(claims: Sequence[Claim], after: int) -> list[Claim]:
    ids = {claim.id: f"c{number}" for number, claim in enumerate(claims, after + 1)}
    return [
        claim.model_copy(
            update={"id": f"c{number}", "premises": tuple(map(ids.get, claim.premises))}
        )
        for number, claim in enumerate(claims, after + 1)
    ]
