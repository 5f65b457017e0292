"""What a fresh copy of a stored text adds to it: a repeal, a day of effect, new warnings."""

from collections.abc import Hashable, Iterable, Sequence
from copy import deepcopy

from kg.citations.numbering import articles_of
from kg.law.act import Edition
from kg.law.force import lapses_by
from kg.law.provision import Provision
from kg.law.tree import Caution, Statute
from kg.russian.dates import dates_in


def refreshed(statute: Statute, stored: Edition, articles: Sequence[Provision]) -> Statute | None:
    """As `merged`, or None if the copy tells nothing new."""
    both = merged(statute, stored, articles)
    names = ("effective", "repealed", "repealed_from", "repealed_by")
    is_restated = any(getattr(both, name) != getattr(stored, name) for name in names)
    return both if is_restated or _told(articles_of(statute)) - _told(articles) else None


def merged(statute: Statute, stored: Edition, articles: Sequence[Provision]) -> Statute:
    """The copy with all that the stored one knew: nothing says which of them was saved later."""
    both = deepcopy(statute)
    both.effective = statute.effective or stored.effective
    both.repealed = statute.repealed or stored.repealed
    both.repealed_from = statute.repealed_from or stored.repealed_from
    both.repealed_by = statute.repealed_by or stored.repealed_by
    own = articles_of(statute)
    tops = filter(None, (both.preamble, *both.articles))
    ids = (provision.id for provision in _walk(own))
    units = dict(zip(ids, (unit for top in tops for unit in top.walk()), strict=True))
    told = _told(own)
    for old in _walk(articles):
        # A unit that the copy reads otherwise leaves its warnings to the nearest one above.
        place = next((p.id for p in (old, *reversed(old.ancestors)) if p.id in units), None)
        if place:
            units[place].cautions += [c for c in old.cautions if (place, _gist(c)) not in told]
    return both


def _told(articles: Sequence[Provision]) -> set[tuple[str, Hashable]]:
    return {(p.id, _gist(caution)) for p in _walk(articles) for caution in p.cautions}


def _walk(articles: Sequence[Provision]) -> Iterable[Provision]:
    return (provision for article in articles for provision in article.walk())


def _gist(caution: Caution) -> Hashable:
    """Publishers word one note differently, and give it the same dates."""
    days = frozenset(dates_in(caution.text))
    return caution.kind, lapses_by(caution), days or caution.text
