"""An explanation never stands alone, nor before the statute that it explains."""

from collections.abc import Sequence
from dataclasses import replace

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from kg.store.references import references
from steering.consultation.findings import Findings, renumbered, sources_of
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Ledger

# A longer provision that the search did not find is not worth quoting unasked.
_UNFOUND_CHARS = 2500


def with_statute(
    closest: Sequence[Provision], ranked: Sequence[Provision], shelf: StoredShelf
) -> list[Provision]:
    """If an explanation leads, the provision that it cites and the search ranked best follows."""
    if not (closest and closest[0].edition.act.force.explains):
        return list(closest)
    cited = _cited_by(closest[0], shelf)
    found = (p for p in ranked if any(_overlap(p, target) for target in cited))
    short = (target for target in cited if len(target.full_text) <= _UNFOUND_CHARS)
    statute = next(found, None) or next(short, None)
    return list(dict.fromkeys(filter(None, (closest[0], statute, *closest))))


def statute_first(
    findings: Findings, ledger: Ledger, shelf: StoredShelf
) -> tuple[Findings, str | None]:
    """With the id of the claim that answers. An explanation and its statute are one answer."""
    claims = findings.claims
    if not any(claim.explains for claim in claims):
        return findings, claims[0].id if findings.direct else None

    def cites(claim: Claim) -> list[Provision]:
        keys = (entry.source.key for entry in sources_of([claim], ledger) if entry.source)
        return list(shelf.provisions(keys).values())

    def are_tied(one: Claim, other: Claim) -> bool:
        law, explanation = sorted((one, other), key=lambda claim: claim.explains)
        targets = [t for p in cites(explanation) for t in _cited_by(p, shelf)]
        is_pair = explanation.explains and not law.explains
        return is_pair and any(_overlap(p, target) for p in cites(law) for target in targets)

    tied = {c.id for c in claims if findings.direct and are_tied(claims[0], c)}
    nearest = set(findings.nearest) - tied
    ordered = sorted(claims, key=lambda c: (findings.direct and c.id in nearest, c.explains))
    numbered = renumbered(ordered, 0)
    ids = {old.id: new.id for old, new in zip(ordered, numbered, strict=True)}
    near = [ids[claim.id] for claim in ordered if claim.id in nearest]
    answering = ids[claims[0].id] if findings.direct else None
    return replace(findings, claims=numbered, nearest=near), answering


def _cited_by(explanation: Provision, shelf: StoredShelf) -> list[Provision]:
    """The law that its own words cite, or failing that, the rest of its point."""
    found = references(shelf, [explanation.article])
    for unit in (explanation, explanation.article):
        targets = found.outgoing(unit, inside=True)
        if law := [p for p in targets if not (p.edition.act.force.explains or p.repealed)]:
            return law
    return []


def _overlap(one: Provision, other: Provision) -> bool:
    return one in (*other.ancestors, other) or other in one.ancestors
