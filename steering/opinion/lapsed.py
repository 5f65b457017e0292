"""Keeping words that are out of force apart from the law beside them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from retrieval.context import Passage
from steering.runs.records.ledger import Entry, lapses_in


def apart(passage: Passage, hits: Sequence[Provision], on: date | None) -> list[Passage]:
    """A passage that was widened round its hits, so that a changed item fails no neighbour."""
    root = passage.provision
    if any(hit in (*root.ancestors, root) for hit in hits) or not _has_lapsed(passage, on):
        return [passage]
    gone = {p for p in root.walk() if p is not root and p.lapse(on)}
    # Of a list that has gained an item only the hits are quoted, so that it does not look whole.
    items = (item for p in root.walk() if p.extension(on) for item in p.children if item.lead_ins)
    gone |= {p for item in items if set(hits).isdisjoint(item.walk()) for p in item.walk()}
    rest = replace(passage, omitted=passage.omitted | gone)
    holds = set() if _has_lapsed(rest, on) else set(rest.provisions)
    shared = (hit in holds and not _has_lapsed(Passage(hit), on) for hit in hits)
    quoted = (rest if is_in else Passage(hit) for hit, is_in in zip(hits, shared, strict=True))
    return list(dict.fromkeys(quoted))


def overtaken(entry: Entry, shelf: StoredShelf) -> bool:
    """Since it was written, its edition has been superseded or more of its words have lapsed."""
    if entry.source is None:
        return False
    provision = shelf.provision(entry.source.key)
    if provision is None:
        return True
    left_out = frozenset(p for p in provision.walk() if p != provision and p.text not in entry.text)
    now = {lapse.citation for lapse in lapses_in(Passage(provision, left_out), shelf.as_of)}
    return not now <= {lapse.citation for lapse in entry.source.lapses}


def _has_lapsed(passage: Passage, on: date | None) -> bool:
    return any(lapses_in(passage, on))
