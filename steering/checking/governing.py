"""For a sentence that failed: the provision that does say it, or that speaks of the same thing."""

from collections.abc import Callable, Sequence

from kg.errors import PravographError
from kg.law.provision import Provision
from kg.russian.words import Word, content, read_words
from kg.store.library import StoredShelf
from retrieval.context import Passage
from retrieval.options import MAX_QUERY_CHARS, Mode
from retrieval.searcher import Searcher
from steering.claims.checks.attribution import without_citations
from steering.claims.checks.grounding import is_among, is_general
from steering.claims.verifier import Verifier
from steering.runs.records.claims import Check, Claim, ClaimType, DraftClaim, Governing, Verdict
from steering.runs.records.ledger import Entry, Ledger

_FAILED = (Verdict.CONTRADICTED, Verdict.NOT_STATED, Verdict.UNCITED, Verdict.UNRESOLVED)
_SEARCHED, _VERIFIED = 8, 3
# Fewer words fit too many provisions.
_FEWEST_WORDS = 3
# The share of a sentence's words that a provision must have to be about the same thing.
_SAME_SUBJECT = 0.6


class Adviser:
    def __init__(self, searcher: Callable[[], Searcher], verifier: Verifier) -> None:
        self._searcher = searcher
        self._verifier = verifier

    def advised(self, claim: Claim, shelf: StoredShelf, ledger: Ledger) -> Claim:
        """The verdict never changes: the sentence is still wrong about its own citation."""
        if claim.verdict not in _FAILED or _is_only_miscited(claim):
            return claim
        text = without_citations(claim.text)
        words = [word for word in content(read_words(text)) if not is_general(word)]
        if len(words) < _FEWEST_WORDS or len(text) > MAX_QUERY_CHARS:
            return claim
        try:
            hits = self._searcher().search(text, shelf, Mode.FULL, _SEARCHED).hits
        except PravographError as error:
            reason = f"{claim.reason} Другую норму искать не удалось: {error}"
            return claim.model_copy(update={"reason": reason})
        cited = [entry for label in claim.sources if (entry := ledger.get(label))]
        found = [hit.provision for hit in hits if not _is_cited(hit.provision, cited)]
        shares = {p: _share(words, f"{p.article.title} {Passage(p).text}") for p in found}
        own = _share(words, " ".join(entry.text for entry in cited))
        near = sorted((p for p in found if shares[p] >= _SAME_SUBJECT), key=lambda p: -shares[p])
        tried: dict[Provision, Claim] = {}
        for provision in near[:_VERIFIED]:
            tried[provision] = self._against(text, provision, Ledger(as_of=ledger.as_of))
            if tried[provision].verified:
                return self._with(claim, text, provision, ledger)
        # A provision that contradicts the sentence already governs it.
        rivals = [] if claim.verdict is Verdict.CONTRADICTED else list(tried)
        best = next((p for p in rivals if tried[p].spans and shares[p] > own), None)
        is_law = best is not None and tried[best].verdict is not Verdict.OUTDATED
        return self._with(claim, text, best, ledger) if best and is_law else claim

    def _against(self, text: str, provision: Provision, ledger: Ledger) -> Claim:
        label = ledger.add_passage(Passage(provision)).label
        draft = DraftClaim(type=ClaimType.ASSERTION, text=text, sources=(label,))
        return self._verifier.verify([draft], ledger)[0]

    def _with(self, claim: Claim, text: str, provision: Provision, ledger: Ledger) -> Claim:
        """Only the provision that is shown enters the run's ledger."""
        found, name = self._against(text, provision, ledger), provision.citation
        governing = Governing(
            citation=name,
            entry=found.sources[0],
            verdict=found.verdict,
            reason=f"Это сказано в другой норме: {name}."
            if found.verified
            else f"Ближе по теме {name}, но и с ней есть расхождение. {found.reason}",
            spans=found.spans,
            warnings=found.warnings,
        )
        return claim.model_copy(update={"governing": governing})


def _is_only_miscited(claim: Claim) -> bool:
    """One of its own sources bears it out, and the fault is in another."""
    verdicts = [p.verdict for p in claim.propositions if p.check is not Check.SOURCE]
    return set(verdicts) == {Verdict.SUPPORTED}


def _is_cited(provision: Provision, cited: Sequence[Entry]) -> bool:
    keys = {entry.source.key for entry in cited if entry.source}
    return any(p.key in keys for p in (*provision.ancestors, provision))


def _share(words: Sequence[Word], text: str) -> float:
    known = read_words(text)
    return sum(is_among(word, known) for word in words) / len(words)
