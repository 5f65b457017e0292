"""The list of stored editions, and which of them apply on a day."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Any

import neo4j

from kg.law.act import Edition
from kg.law.shelf import without_outdated_excerpts
from kg.store.records import EDITION_PROPERTIES, edition_from, is_whole

CODEX = f"c {{{', '.join('.' + name for name in EDITION_PROPERTIES)}}} AS codex"
EDITIONS = f"MATCH (c:Codex) RETURN {CODEX} ORDER BY c.key"
# Takes the same time however many editions there are.
STAMP = "MATCH (s:Store) RETURN s.stamp, COUNT { (:Codex) }"
_DAYS_KEPT = 16


@dataclass(frozen=True)
class Choice:
    """Of each series, the edition for one day."""

    applying: Sequence[Edition]
    # The first editions of those that begin after it.
    too_late: Sequence[Edition]


class Catalogue:
    """Good for as long as the store bears its stamp."""

    def __init__(self, nodes: Iterable[Mapping[str, Any]]) -> None:
        whole = [node for node in nodes if is_whole(node)]
        editions = [edition_from(node) for node in whole]
        ends = {e.act.id: e.repealed_from for e in editions if e.repealed_from}
        self.editions = [
            replace(e, ended=ends[e.act.id]) if e.act.id in ends else e for e in editions
        ]
        self.by_key = {edition.key: edition for edition in self.editions}
        # How many provisions each has.
        self.sizes: dict[str, int] = {node["key"]: node["provisions"] for node in whole}
        # Of what was read, so a list that caught a commit half-way matches no stored stamp.
        self.stamp = _stamp_of(whole)
        self.on = lru_cache(_DAYS_KEPT)(self._on)

    @cached_property
    def histories(self) -> dict[str, list[Edition]]:
        return histories(self.editions)

    def _on(self, day: date, is_asked: bool) -> Choice:
        return choose(self.histories.values(), day, is_asked)


def stamp(tx: neo4j.Transaction | neo4j.Session) -> None:
    """Ends every change of the editions, so that each process knows to list them again."""
    current = _stamp_of(tx.run(EDITIONS).value())
    tx.run("MATCH (s:Store) SET s.stamp = $stamp", stamp=current).consume()


def choose(series: Iterable[Sequence[Edition]], day: date, is_asked: bool) -> Choice:
    """Unless the day `is_asked` for, an act that has yet to begin is read in its first edition."""
    found = [(applying(history, day), history[0]) for history in series]
    begun = {first.act.id for current, first in found if current}
    chosen, too_late = [], []
    for current, first in found:
        if current or not (is_asked or first.act.id in begun):
            chosen.append(current or first)
        elif is_asked and not (first.excerpt and first.act.id in begun):
            too_late.append(first)
    return Choice(without_outdated_excerpts(chosen), too_late)


def histories(editions: Iterable[Edition]) -> dict[str, list[Edition]]:
    """Editions by their series, oldest first; the acts in the order of a catalogue."""
    by_series = defaultdict(list)
    for edition in sorted(editions, key=lambda e: (e.series, e.applies_from, e.amended, e.key)):
        by_series[edition.series].append(edition)
    return dict(sorted(by_series.items(), key=lambda item: _catalogued(item[1][-1])))


def applying(history: Sequence[Edition], day: date) -> Edition | None:
    """None before the earliest."""
    return next((edition for edition in reversed(history) if edition.applies_from <= day), None)


def _catalogued(latest: Edition) -> tuple[bool, str, int]:
    return latest.is_repealed(), latest.act.name.casefold(), latest.act.code_part or 0


def _stamp_of(nodes: Sequence[Mapping[str, Any]]) -> str:
    return hashlib.sha256(json.dumps(nodes, sort_keys=True).encode()).hexdigest()
