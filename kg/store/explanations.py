"""The courts' explanations and the letters that cite a provision."""

from datetime import date
from functools import partial

from kg.citations.resolving import look_up
from kg.law.act import Force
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
    close = set(found.incoming(provision, inside=True))
    citing = found.incoming(provision, inside=True, above=True)
    return sorted(
        (p for p in citing if _explains(p, provision, found)),
        key=lambda p: (p.edition.act.force is Force.NON_BINDING, p not in close),
    )


def _explains(source: Provision, provision: Provision, found: References) -> bool:
    if not source.edition.act.force.explains or source.edition.act.id == provision.edition.act.id:
        return False
    lapse = source.lapse(found.shelf.as_of)
    return not (lapse and lapse.kind is LapseKind.REPEALED)
