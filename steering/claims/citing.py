"""A user's claim with its citations: looked up, written to the ledger, then verified."""

from collections.abc import Callable, Sequence

from kg.citations.errors import NotInForceError
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.store.library import TooEarlyError
from retrieval.context import Passage
from steering.claims.verifier import Verifier
from steering.runs.records.claims import Claim, ClaimType, DraftClaim, Verdict
from steering.runs.records.ledger import Ledger

# A citation as it is written, and the look-up that finds its provisions or says why it cannot.
Cited = tuple[str, Callable[[], Sequence[Provision]]]

MAX_PROVISIONS = 30


def check_cited(text: str, cited: Sequence[Cited], verifier: Verifier, ledger: Ledger) -> Claim:
    """One citation that leads nowhere is enough: the claim is then not checked."""
    provisions: list[Provision] = []
    for _, look_up in cited:
        try:
            provisions += look_up()
        except BadInputError as error:
            is_pending = isinstance(error, TooEarlyError) and error.is_pending
            is_outdated = is_pending or isinstance(error, NotInForceError)
            verdict = Verdict.OUTDATED if is_outdated else Verdict.UNRESOLVED
            return _unread(text, cited, verdict, str(error))
    if len(set(provisions)) > MAX_PROVISIONS:
        reason = "Ссылка слишком широкая: укажите статью или её часть."
        return _unread(text, cited, Verdict.UNRESOLVED, reason)
    labels = [ledger.add_passage(Passage(p)).label for p in dict.fromkeys(provisions)]
    draft = DraftClaim(type=ClaimType.ASSERTION, text=text, sources=tuple(labels))
    return verifier.verify([draft], ledger)[0]


def _unread(text: str, cited: Sequence[Cited], verdict: Verdict, reason: str) -> Claim:
    return Claim(
        id="c1",
        type=ClaimType.ASSERTION,
        text=text,
        citations=tuple(written for written, _ in cited),
        verdict=verdict,
        reason=reason,
    )
