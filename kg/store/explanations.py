"""The courts' explanations and the letters that cite a provision."""

from datetime import date
from functools import partial

from kg.citations.resolving import look_up
from kg.law.act import Edition, Force
from kg.law.force import LapseKind
from kg.law.provision import Provision
from kg.store.library import Library
from kg.store.references import References, references


def look_up_explained(
    library: Library, citation: str, as_of: date | None = None
) -> dict[Provision, list[Provision]]:
    """What a citation names, each with what explains it."""
    shelf = library.shelf(as_of, repealed=True)
    provisions = shelf.find(partial(look_up, citation))
    found = references(shelf, provisions)
    return {provision: explained_by(found, provision) for provision in provisions}


def explained_by(found: References, provision: Provision) -> list[Provision]:
    """Courts before letters; then those that name it, or a part of it, before its article's."""

    def explains(edition: Edition) -> bool:
        return edition.act.force.explains and edition.act.id != provision.edition.act.id

    close = set(found.incoming(provision, inside=True, among=explains))
    citing = found.incoming(provision, inside=True, above=True, among=explains)
    return sorted(
        (p for p in citing if not is_repealed(p, found.shelf.as_of)),
        key=lambda p: (p.edition.act.force is Force.NON_BINDING, p not in close),
    )


def is_repealed(provision: Provision, on: date | None) -> bool:
    lapse = provision.lapse(on)
    return bool(lapse and lapse.kind is LapseKind.REPEALED)
