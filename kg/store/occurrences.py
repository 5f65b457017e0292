"""Every provision of a shelf whose own words match a pattern. Nothing is ranked or left out."""

from dataclasses import dataclass

from kg.law.act import Edition, Force
from kg.law.provision import edition_key_of
from kg.russian.matching import Pattern
from kg.store.library import StoredShelf

_ON_SHELF = """
WITH p WHERE p.edition_key IN $editions AND p.lemmas <> '' RETURN p.key, p.order, p.text
"""
_INDEXED = (
    "CALL db.index.fulltext.queryNodes('provision_words', $query) YIELD node AS p" + _ON_SHELF
)
# The index has no prepositions or conjunctions.
_SCANNED = "MATCH (p:Provision)" + _ON_SHELF
_HEADINGS = """
MATCH (c:Codex)-[:CONTAINS]->(a) WHERE c.key IN $editions AND a.title <> '' AND NOT a.repealed
RETURN a.key, a.order, a.title
"""


@dataclass(frozen=True)
class Occurrences:
    """Keys: laws before lesser acts, and each act's in reading order."""

    in_texts: list[str]
    in_headings: list[str]


def occurrences(pattern: Pattern, shelf: StoredShelf) -> Occurrences:
    places = {e.key: place for place, e in enumerate(sorted(shelf.editions, key=_precedence))}
    query = " ".join(f'+lemmas:"{stem}"' for stem in pattern.stems)

    def matching(cypher: str) -> list[str]:
        rows = shelf.database.read(cypher, editions=list(places), query=query) if places else []
        found = (
            (places[edition_key_of(key)], order, key)
            for key, order, text in rows
            # A node that a reload is deleting has no properties left.
            if key and text and shelf.holds(key) and pattern.stretches(text)
        )
        return [key for *_, key in sorted(found)]

    return Occurrences(matching(_INDEXED if query else _SCANNED), matching(_HEADINGS))


def _precedence(edition: Edition) -> tuple[int, str, int, str]:
    act = edition.act
    return list(Force).index(act.force), act.name, act.code_part or 0, edition.key
