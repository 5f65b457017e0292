"""A corrected copy of a document: what was fixed, and what the user had already decided."""

from collections.abc import Sequence

from ingest.documents import Clause
from kg.russian.wording import wording
from steering.runs.records.examination import Examination, Finding, Standing
from steering.runs.works import WorkKind, WorkStore

_LOOKED_BACK = 20
_SAME_CLAUSES = 0.6
_FAULTS = (Standing.CONFLICTS, Standing.MISSING)


def earlier_copy(store: WorkStore, clauses: Sequence[Clause], owner: str) -> Examination | None:
    ours = {wording(clause.text) for clause in clauses}
    for earlier in store.latest(WorkKind.EXAMINATION, Examination, owner, _LOOKED_BACK):
        theirs = {wording(clause.text) for clause in earlier.clauses}
        if len(ours & theirs) >= _SAME_CLAUSES * max(len(ours), len(theirs)):
            return earlier
    return None


def with_decisions(findings: Sequence[Finding], earlier: Examination | None) -> list[Finding]:
    """Only of the very same finding on the very same words."""
    decided = {(f.text, f.reason): f.decision for f in (earlier.findings if earlier else ())}
    return [f.model_copy(update={"decision": decided.get((f.text, f.reason))}) for f in findings]


def fixed(earlier: Examination, later: Examination) -> list[Finding]:
    """A fault whose words are unchanged was not fixed, whatever is now found of them."""
    open_now = [finding for finding in later.findings if finding.needs_attention]
    texts = {clause.text for clause in later.clauses}

    def remains(fault: Finding) -> bool:
        alike = (f for f in open_now if (f.item, f.basis) == (fault.item, fault.basis))
        unfaulted = {f.text for f in earlier.findings if f is not fault}
        return fault.text in texts or any(not f.text or f.text not in unfaulted for f in alike)

    if (earlier.checklist, earlier.missing_acts) != (later.checklist, later.missing_acts):
        return []
    return [f for f in earlier.findings if f.verdict in _FAULTS and not remains(f)]
