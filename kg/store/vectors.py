"""The stored embeddings of provisions, their windows and entities."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import neo4j

from kg.law.act import Act
from kg.law.provision import Provision
from kg.store.database import Database
from kg.store.sources import Read
from kg.store.spaces import FIRST, Space, hold

Vector = Sequence[float]

_BATCH = 1000
# A number's four bytes go to the store, the log and the index, which is copied as it is merged.
_BYTES_PER_NUMBER = 24
_PROVISION_VECTORS = """
UNWIND $rows AS row
MATCH (p:Provision {key: row.key}) SET p.embedded = row.embedded
WITH p, row CALL db.create.setNodeVectorProperty(p, 'embedding', row.vector)
"""
_WINDOWS = """
UNWIND $rows AS row
MATCH (p:Provision {key: row.key})
CREATE (p)-[:HAS_WINDOW]->(w:Window {provision_key: p.key, edition_key: p.edition_key,
                                     latest: p.latest})
SET w.embedded = row.embedded
WITH w, row CALL db.create.setNodeVectorProperty(w, 'embedding', row.vector)
"""
_ENTITY_VECTORS = """
UNWIND $rows AS row
MERGE (e:Entity {name: row.name})
WITH e, row CALL db.create.setNodeVectorProperty(e, 'embedding', row.vector)
"""


@dataclass(frozen=True)
class Embedded:
    """A vector, with the hash of its text so that a later edition can reuse it."""

    text_hash: str
    vector: Vector


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def size_of(vectors: int, dimensions: int) -> int:
    """The most bytes that writing them takes on disk."""
    return vectors * dimensions * _BYTES_PER_NUMBER


def count(database: Database) -> int:
    query = "RETURN COUNT { (:Provision) } + COUNT { (:Window) } + COUNT { (:Entity) }"
    return int(database.read(query)[0][0])


def vectors_of(database: Database, space: Space, act: Act) -> dict[str, Vector]:
    """The vectors of an act's stored editions, by the hashes of their texts."""
    cypher = """MATCH (c:Codex {act_id: $act})
           CALL (c) { MATCH (n:Provision {edition_key: c.key}) RETURN n
                      UNION ALL MATCH (n:Window {edition_key: c.key}) RETURN n }
           WITH n WHERE n.embedded IS NOT NULL
           RETURN n.embedded, head(collect(n)).embedding"""
    return {record[0]: record[1] for record in database.read(space.placed(cypher), act=act.id)}


def provisions_lacking(read: Read, space: Space) -> dict[str, set[str]]:
    """The keys, by edition, of those that have a vector in the other place and none in this."""
    own, other = (each.placed("p.embedding") for each in (space, space.beside()))
    records = read(
        f"""MATCH (p:Provision) WHERE {other} IS NOT NULL AND {own} IS NULL
            RETURN p.edition_key, collect(p.key)"""
    )
    return {record[0]: set(record[1]) for record in records}


def entities_lacking(read: Read, space: Space) -> list[str]:
    cypher = (
        "MATCH (e:Entity) WHERE e.embedding IS NULL RETURN e.name ORDER BY size(e.name), e.name"
    )
    return [record[0] for record in read(space.placed(cypher))]


def is_filled(tx: neo4j.Transaction, space: Space) -> bool:
    def read(cypher: str) -> list[neo4j.Record]:
        return list(tx.run(cypher))

    return not (provisions_lacking(read, space) or entities_lacking(read, space))


def new_entities(database: Database, names: Iterable[str]) -> list[str]:
    records = database.read(
        "UNWIND $names AS name WITH name WHERE NOT EXISTS { (:Entity {name: name}) } RETURN name",
        names=list(names),
    )
    return [record[0] for record in records]


def write_provision_vectors(
    tx: neo4j.Transaction, vectors: Mapping[Provision, Sequence[Embedded]], space: Space = FIRST
) -> None:
    """A provision's first vector is its own; the rest are its windows'."""
    hold(tx, space)
    for cypher, share in ((_PROVISION_VECTORS, slice(1)), (_WINDOWS, slice(1, None))):
        rows = (
            {"key": provision.key, "embedded": each.text_hash, "vector": each.vector}
            for provision, embedded in vectors.items()
            for each in embedded[share]
        )
        run_batched(tx, space.placed(cypher), rows)


def delete_windows(tx: neo4j.Transaction, edition_key: str) -> None:
    tx.run("MATCH (w:Window {edition_key: $key}) DETACH DELETE w", key=edition_key).consume()


def write_entity_vectors(
    tx: neo4j.Transaction, vectors: Mapping[str, Vector], space: Space = FIRST
) -> None:
    rows = ({"name": name, "vector": vector} for name, vector in vectors.items())
    run_batched(tx, space.placed(_ENTITY_VECTORS), rows)


def run_batched(tx: neo4j.Transaction, cypher: str, rows: Iterable[object]) -> None:
    """Parameters count against the transaction's memory, so `$rows` goes in slices."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        tx.run(cypher, rows=batch).consume()
