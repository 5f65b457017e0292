"""A user's claim with its citations: looked up, written to the ledger, then verified."""

from collections.abc import Callable, Sequence

from kg.citations.errors import NotInForceError
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.russian.words import content, read_words
from kg.store.library import TooEarlyError
from retrieval.context import Passage
from steering.claims.checks.attribution import without_citations
from steering.claims.checks.grounding import is_among, is_general
from steering.claims.checks.quote import words_of
from steering.claims.judging import refused
from steering.claims.propositions import Fault
from steering.claims.verifier import Verifier
from steering.runs.records.claims import Check, Claim, ClaimType, DraftClaim, Verdict
from steering.runs.records.ledger import Entry, Ledger

# A citation as it is written, and the look-up that finds its provisions or says why it cannot.
Cited = tuple[str, Callable[[], Sequence[Provision]]]

MAX_PROVISIONS = 30
# The share of a claim's words that a second source has, if it says the same.
_BEARS = 0.7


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
    claim = verifier.verify([draft], ledger)[0]
    idle = _idle(claim, ledger) if claim.verified else []
    if not idle:
        return claim
    reason = f"Лишняя ссылка: в {'; '.join(idle)} об этом не сказано. Остальное подтверждено."
    fault = refused(text, Fault(Check.SOURCE, Verdict.NOT_STATED, reason))
    update = {"verdict": fault.verdict, "reason": reason}
    return claim.model_copy(update={**update, "propositions": (*claim.propositions, fault)})


def _idle(claim: Claim, ledger: Ledger) -> list[str]:
    """The cited articles that have none of the supporting words, and few of the claim's."""
    words = [w for w in content(read_words(without_citations(claim.text))) if not is_general(w)]
    used = {span.entry for span in claim.spans}
    articles: dict[tuple[str, str], list[Entry]] = {}
    for entry in filter(None, map(ledger.get, claim.sources)):
        if entry.source:
            articles.setdefault((entry.source.act, entry.source.article), []).append(entry)
    return [
        entries[0].heading
        for entries in articles.values()
        if used.isdisjoint(entry.label for entry in entries)
        if (known := [word for entry in entries for word in words_of(entry)])
        if sum(is_among(word, known) for word in words) < _BEARS * len(words)
    ]


def _unread(text: str, cited: Sequence[Cited], verdict: Verdict, reason: str) -> Claim:
    return Claim(
        id="c1",
        type=ClaimType.ASSERTION,
        text=text,
        citations=tuple(written for written, _ in cited),
        verdict=verdict,
        reason=reason,
    )
