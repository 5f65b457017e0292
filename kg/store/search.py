"""Queries of the vector and full-text indexes and of the triplet graph, within one shelf."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from kg.citations.definitions import applying_in, definitions_of
from kg.law.triplet import Triplet
from kg.store.library import StoredShelf
from kg.store.schema import edition_token
from kg.store.spaces import FIRST, Space
from kg.store.vectors import Vector
from kg.store.words import MOST_PROVISIONS

# The vector index is approximate: it misses some of the nearest unless asked for many more.
_LEAST_ASKED = 64
# What it misses depends on the other acts, so named acts of up to this size are compared in full.
_MOST_SCANNED = 12_000
# Lucene refuses a query of more than 1,024 clauses, of which each term and each edition is one.
_MOST_TERMS = 800
_MOST_EDITIONS = 200
# A shelf with less of the store than this is not worth looking for among the best of all.
_LEAST_SHARE = 0.1

# Asks an index for so many provisions of these editions, or with None of any.
_Lookup = Callable[[Sequence[str] | None, int], dict[str, float]]

_CLOSEST = """
RETURN key, 2 * max(vector.similarity.cosine(n.embedding, $vector)) - 1 AS cosine
ORDER BY cosine DESC, key LIMIT $limit
"""
_SCANNED = """
CALL () {
  MATCH (n:Provision) WHERE n.edition_key IN $editions RETURN n.key AS key, n
  UNION ALL
  MATCH (n:Window) WHERE n.edition_key IN $editions RETURN n.provision_key AS key, n
}
WITH key, n WHERE n.embedding IS NOT NULL
"""
_NEAREST = """CYPHER 25
CALL () {
  MATCH (n:Provision) SEARCH n IN
    (VECTOR INDEX provision_vectors FOR $vector WHERE n.edition_key IN $editions LIMIT $asked)
  RETURN n.key AS key, n
  UNION ALL
  MATCH (n:Window) SEARCH n IN
    (VECTOR INDEX window_vectors FOR $vector WHERE n.edition_key IN $editions LIMIT $asked)
  RETURN n.provision_key AS key, n
}
"""
_ON_SHELF = "WHERE n.edition_key IN $editions"
_COSINES = """
UNWIND $keys AS key
MATCH (p:Provision {key: key})-[:HAS_WINDOW*0..1]->(n) WHERE n.embedding IS NOT NULL
RETURN key, 2 * max(vector.similarity.cosine(n.embedding, $vector)) - 1
"""
_WORDS = """
CALL db.index.fulltext.queryNodes('provision_words', $query, {limit: $limit}) YIELD node, score
RETURN node.key AS key, score ORDER BY score DESC, key
"""
_RELATED_ON_SHELF = """
WITH e WHERE EXISTS { (e)-[r:RELATES]-() WHERE r.edition_key IN $editions }
RETURN e.name AS name, 2 * vector.similarity.cosine(e.embedding, $vector) - 1 AS cosine
ORDER BY cosine DESC, name LIMIT $limit
"""
_NEAREST_ENTITIES = (
    "CYPHER 25 MATCH (e:Entity) SEARCH e IN (VECTOR INDEX entity_vectors FOR $vector LIMIT $asked)"
    + _RELATED_ON_SHELF
)
_SCANNED_ENTITIES = "MATCH (e:Entity)" + _RELATED_ON_SHELF
_RELATIONS_OF = """
MATCH (e:Entity)-[r:RELATES]-() WHERE e.name IN $names AND r.edition_key IN $editions
WITH DISTINCT r
WITH r, startNode(r) AS s, endNode(r) AS o
RETURN s.name AS subject, r.predicate AS predicate, o.name AS object, r.provision_key AS key,
       vector.similarity.cosine(s.embedding, $vector)
       + vector.similarity.cosine(o.embedding, $vector) - 1 AS closeness
ORDER BY closeness DESC, key, subject, predicate, object LIMIT $limit
"""
_STATED_IN = """
MATCH (s)-[r:RELATES]->(e) WHERE r.provision_key IN $keys
RETURN s.name, r.predicate, e.name, r.provision_key
"""
_MENTIONS = """
UNWIND $keys AS key
MATCH (:Provision {key: key})-[:MENTIONS]->(e:Entity)
RETURN key, e.name AS name ORDER BY key, name
"""
_MENTIONED_BY = """
MATCH (e:Entity) WHERE e.name IN $names
CALL (e) {
  MATCH (e)<-[:MENTIONS]-(p:Provision) WHERE p.edition_key IN $editions
  RETURN p.key AS key LIMIT $most + 1
}
WITH e.name AS name, collect(key) AS keys WHERE size(keys) <= $most
RETURN name, keys ORDER BY name
"""
_DEFINED_TERMS = """
MATCH (d:Provision)-[:DEFINES]->(e:Entity) WHERE d.edition_key IN $editions
RETURN e.name AS name, d.key AS key ORDER BY name, key
"""
_DEFINITIONS = """
UNWIND $keys AS key
MATCH (p:Provision {key: key})-[:MENTIONS]->(e:Entity)<-[:DEFINES]-(d:Provision)
WHERE d.edition_key = p.edition_key
WITH key, e.name AS name, d ORDER BY d.order
RETURN name, key, collect(d.key)
"""


@dataclass(frozen=True)
class Search:
    """Scores are keyed by provision key or entity name, best first; ties go by the key."""

    shelf: StoredShelf
    # Where the vectors lie. Only the queries that take a vector need it.
    space: Space = FIRST

    def nearest(self, vector: Vector, limit: int) -> dict[str, float]:
        """Provisions by the cosine of their closest window."""

        def look_up(editions: Sequence[str] | None, most: int) -> dict[str, float]:
            indexed = _NEAREST if editions else _NEAREST.replace(_ON_SHELF, "")
            cypher = (_SCANNED if self._is_within(_MOST_SCANNED) else indexed) + _CLOSEST
            asked = max(most, _LEAST_ASKED)
            return self._scores(cypher, vector=vector, limit=most, asked=asked, editions=editions)

        return self._best(look_up, limit)

    def cosines(self, vector: Vector, keys: Iterable[str]) -> dict[str, float]:
        return self._scores(_COSINES, vector=vector, keys=list(keys))

    def matching(self, lemmas: Mapping[str, float], limit: int) -> dict[str, float]:
        """Provisions by BM25 for weighted index terms, which hold no quotes or backslashes."""
        shelf, terms = self.shelf, dict(list(lemmas.items())[:_MOST_TERMS])
        if not terms:
            return {}
        if self._is_within(MOST_PROVISIONS):
            scores = shelf.library.words.bm25(terms, shelf.scope, shelf.catalogue.stamp)
            return self._first(scores, limit)
        words = " ".join(f'"{lemma}"^{weight:.3f}' for lemma, weight in terms.items())

        def look_up(editions: Sequence[str] | None, most: int) -> dict[str, float]:
            among = (
                f"+edition_token:({' '.join(map(edition_token, editions))})^0 " if editions else ""
            )
            return self._scores(_WORDS, query=f"{among}+lemmas:({words})", limit=most)

        return self._best(look_up, limit)

    def nearest_entities(self, vector: Vector, limit: int) -> dict[str, float]:
        """Of the entities that have a relation on the shelf."""
        asked = max(4 * limit, _LEAST_ASKED)
        found = self._scores(_NEAREST_ENTITIES, vector=vector, limit=limit, asked=asked)
        # Entities belong to no edition, so the index may offer only other acts' ones.
        if len(found) < limit:
            return self._scores(_SCANNED_ENTITIES, vector=vector, limit=limit)
        return found

    def relations_of(
        self, names: Iterable[str], vector: Vector, limit: int
    ) -> dict[Triplet, float]:
        """The entities' direct relations, by the mean cosine of their two ends."""
        rows = self._read(_RELATIONS_OF, names=list(names), vector=vector, limit=limit)
        return {Triplet(*row[:4]): row[4] for row in rows if row[3] not in self.shelf.superseded}

    def stated_in(self, keys: Iterable[str]) -> list[Triplet]:
        return [Triplet(*row) for row in sorted(self._read(_STATED_IN, keys=list(keys)))]

    def mentions(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """Pairs of a provision's key and an entity's name."""
        return [(key, name) for key, name in self._read(_MENTIONS, keys=list(keys))]

    def mentioned_by(self, names: Iterable[str], most: int) -> dict[str, list[str]]:
        """The provisions that mention each entity, unless there are more than `most` of them."""
        rows = self._read(_MENTIONED_BY, names=list(names), most=most)
        return {name: sorted(keys) for name, keys in rows}

    def defined_terms(self) -> list[tuple[str, str]]:
        """Every term that the shelf defines, with the key of its definition."""
        rows = self._read(_DEFINED_TERMS)
        return [(name, key) for name, key in rows if key not in self.shelf.superseded]

    def definitions(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """Terms that the provisions use, each with the key of the definition that holds there."""
        found = set()
        rows = self._read(_DEFINITIONS, keys=list(keys))
        read = self.shelf.provisions(key for _, user, defining in rows for key in (user, *defining))
        for name, key, defining in rows:
            if user := read.get(key):
                provisions = list(filter(None, map(read.get, defining)))
                holding = applying_in(user, definitions_of(name, provisions, self.shelf))
                found |= {(name, d.provision.key) for d in holding if d.provision != user}
        return sorted(found)

    @property
    def _editions(self) -> Sequence[str]:
        return list(self.shelf.by_key)

    def _is_within(self, provisions: int) -> bool:
        """Whether the request has named its acts, and they have no more provisions than this."""
        scope = {edition.key: self.shelf.size(edition) for edition in self.shelf.scope}
        return scope.keys() >= self.shelf.by_key.keys() and sum(scope.values()) <= provisions

    def _best(self, look_up: _Lookup, limit: int) -> dict[str, float]:
        """A wide shelf is picked out of the best of the store; failing that, asked for in parts."""
        editions, sizes = self._editions, self.shelf.catalogue.sizes
        wanted = limit + len(self.shelf.superseded)
        if len(editions) > _MOST_EDITIONS:
            share = sum(sizes.get(key, 0) for key in editions) / max(sum(sizes.values()), 1)
            if share >= _LEAST_SHARE:
                asked = ceil(wanted * (2 / share - 1))
                offered = look_up(None, asked)
                if len(found := self._first(offered, limit)) == limit or len(offered) < asked:
                    return found
        scores: dict[str, float] = {}
        for start in range(0, len(editions), _MOST_EDITIONS):
            scores |= look_up(editions[start : start + _MOST_EDITIONS], wanted)
        return self._first(scores, limit)

    def _first(self, scores: Mapping[str, float], limit: int) -> dict[str, float]:
        keys = filter(self.shelf.holds, scores)
        return {key: scores[key] for key in heapq.nsmallest(limit, keys, lambda k: (-scores[k], k))}

    def _scores(self, cypher: str, **parameters: object) -> dict[str, float]:
        return {row[0]: row[1] for row in self._read(cypher, **parameters)}

    def _read(self, cypher: str, **parameters: object) -> list[tuple[Any, ...]]:
        # A store that has never held an act has no vector indexes.
        if not self.shelf.editions:
            return []
        if "$editions" in cypher:
            parameters.setdefault("editions", self._editions)
        records = self.shelf.database.read(self.space.placed(cypher), **parameters)
        # An index can still offer a node that a reload is deleting, with no properties left.
        return [tuple(record) for record in records if None not in record.values()]
