"""What rested on the provisions that an edition has changed: saved answers, and procedures."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision, edition_key_of
from kg.russian.wording import wording
from kg.store.diff import Change, Comparison
from kg.store.library import Library, StoredShelf
from steering.procedures.model import Procedure
from steering.runs.records.answer import Answer
from steering.runs.records.ledger import Entry


class Reliance:
    """Each method gives places in the comparison's list of changes."""

    def __init__(self, library: Library, comparison: Comparison) -> None:
        self._new, self._changes = comparison.new, comparison.changes
        self._shelf = StoredShelf(library, [comparison.old])
        self._old = {p.id: p for top in library.articles(comparison.old) for p in top.walk()}
        former = {change.id: change.old_id for change in self._changes if change.kind != "removed"}
        # By the old id of the provision that changed, or of the one that has gained a unit.
        self._reworded, self._extended = defaultdict(list), defaultdict(list)
        for place, change in enumerate(self._changes):
            if change.old_id:
                self._reworded[change.old_id].append(place)
            else:
                parent = change.id.rpartition("/")[0]
                self._extended[former.get(parent, parent)].append(place)

    def of_answer(self, answer: Answer) -> set[int]:
        """An answer about a day before the new edition is still right."""
        as_of = answer.question.as_of
        if as_of and as_of < self._new.applies_from:
            return set()
        return {place for entry in answer.sources for place in self._of_entry(entry)}

    def of_procedure(self, procedure: Procedure) -> set[int]:
        places: set[int] = set()
        for citation in procedure.citations:
            # Most of its citations are of other acts.
            with suppress(BadInputError):
                places.update(*map(self._touching, look_up(citation, self._shelf)))
        return places

    def _of_entry(self, entry: Entry) -> Iterable[int]:
        source = entry.source
        cited = self._old.get(source.id) if source else None
        if not source or not cited or source.edition > self._new.amended:
            return ()
        if edition_key_of(source.key) == self._new.key:
            return ()
        # An entry may hold only some of a long provision's items, or come from an older edition.
        shown = wording(entry.text)
        return (
            place
            for place in self._touching(cited)
            if self._changes[place].old_id in (None, cited.id)
            or self._was(self._changes[place]) in shown
        )

    def _touching(self, cited: Provision) -> list[int]:
        inside = [provision.id for provision in cited.walk()]
        read = [*(lead_in.id for lead_in in cited.lead_ins), *inside]
        return [
            *(place for unit in read for place in self._reworded.get(unit, ())),
            *(place for unit in inside for place in self._extended.get(unit, ())),
        ]

    def _was(self, change: Change) -> str:
        return wording(self._old[change.old_id].text) if change.old_id else ""
