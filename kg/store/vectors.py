"""The stored embeddings, and the record of which model made them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import neo4j

from kg.errors import ConflictError
from kg.law.act import Act
from kg.law.provision import Provision
from kg.store.database import Database
from kg.store.schema import create_vector_indexes, drop_vector_indexes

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
                                     latest: p.latest, embedded: row.embedded})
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


def stored_model(database: Database) -> str | None:
    """None while nothing is loaded."""
    found = database.read("MATCH (s:Store) WHERE EXISTS { (:Codex) } RETURN s.embedding_model")
    return found[0][0] if found else None


def require_model(database: Database, model: str) -> None:
    """Vectors of two models cannot be compared, even when their sizes agree."""
    stored = stored_model(database)
    if stored is not None and stored != model:
        cause = f"Граф заполнен моделью {stored}" if stored else "Пересчёт векторов не закончен"
        raise ConflictError(f"{cause}, а в настройках {model}: выполните `pravograph reembed`.")


def adopt_model(database: Database, model: str, dimensions: int) -> None:
    """Index the stored vectors as this model's."""
    indexed = database.read("MATCH (s:Store) RETURN s.dimensions")[0][0]
    if indexed not in (None, dimensions):
        disown_model(database)
    with database.transaction() as tx:
        create_vector_indexes(tx, dimensions)
    database.read("CALL db.awaitIndexes(3600)")
    with database.transaction() as tx:
        tx.run(
            "MATCH (s:Store) SET s.embedding_model = $model, s.dimensions = $dimensions",
            model=model,
            dimensions=dimensions,
        )
    _forget_reembedding(database)


def disown_model(database: Database) -> None:
    """From here until `adopt_model`, searches are refused, after an interruption too."""
    if stored_model(database):
        _forget_reembedding(database)
    with database.transaction() as tx:
        tx.run("MATCH (s:Store) SET s.embedding_model = ''")
    with database.transaction() as tx:
        drop_vector_indexes(tx)


def vectors_of(database: Database, act: Act) -> dict[str, Vector]:
    """The vectors of an act's stored editions, by the hashes of their texts."""
    records = database.read(
        """MATCH (c:Codex {act_id: $act})
           CALL (c) { MATCH (n:Provision {edition_key: c.key}) RETURN n
                      UNION ALL MATCH (n:Window {edition_key: c.key}) RETURN n }
           WITH n WHERE n.embedded IS NOT NULL
           RETURN n.embedded, head(collect(n)).embedding""",
        act=act.id,
    )
    return {record[0]: record[1] for record in records}


def reembedded_editions(database: Database, model: str) -> set[str]:
    records = database.read("MATCH (c:Codex {reembedded: $model}) RETURN c.key", model=model)
    return {record[0] for record in records}


def entities_to_reembed(database: Database, model: str) -> list[str]:
    records = database.read(
        """MATCH (e:Entity) WHERE coalesce(e.reembedded, '') <> $model
           RETURN e.name ORDER BY size(e.name), e.name""",
        model=model,
    )
    return [record[0] for record in records]


def mark_reembedded_edition(tx: neo4j.Transaction, edition_key: str, model: str) -> None:
    cypher = "MATCH (c:Codex {key: $key}) SET c.reembedded = $model"
    tx.run(cypher, key=edition_key, model=model).consume()


def mark_reembedded_entities(tx: neo4j.Transaction, names: Sequence[str], model: str) -> None:
    cypher = "MATCH (e:Entity) WHERE e.name IN $names SET e.reembedded = $model"
    tx.run(cypher, names=names, model=model).consume()


def _forget_reembedding(database: Database) -> None:
    marked = "MATCH (n:Codex|Entity) WHERE n.reembedded IS NOT NULL"
    while database.read(f"{marked} RETURN 1 LIMIT 1"):
        with database.transaction() as tx:
            tx.run(f"{marked} WITH n LIMIT 20000 REMOVE n.reembedded").consume()


def new_entities(database: Database, names: Iterable[str]) -> list[str]:
    records = database.read(
        "UNWIND $names AS name WITH name WHERE NOT EXISTS { (:Entity {name: name}) } RETURN name",
        names=list(names),
    )
    return [record[0] for record in records]


def write_provision_vectors(
    tx: neo4j.Transaction, vectors: Mapping[Provision, Sequence[Embedded]]
) -> None:
    """A provision's first vector is its own; the rest are its windows'."""
    for cypher, share in ((_PROVISION_VECTORS, slice(1)), (_WINDOWS, slice(1, None))):
        rows = (
            {"key": provision.key, "embedded": each.text_hash, "vector": each.vector}
            for provision, embedded in vectors.items()
            for each in embedded[share]
        )
        run_batched(tx, cypher, rows)


def delete_windows(tx: neo4j.Transaction, edition_key: str) -> None:
    tx.run("MATCH (w:Window {edition_key: $key}) DETACH DELETE w", key=edition_key).consume()


def write_entity_vectors(tx: neo4j.Transaction, vectors: Mapping[str, Vector]) -> None:
    run_batched(tx, _ENTITY_VECTORS, ({"name": n, "vector": v} for n, v in vectors.items()))


def run_batched(tx: neo4j.Transaction, cypher: str, rows: Iterable[object]) -> None:
    """Parameters count against the transaction's memory, so `$rows` goes in slices."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        tx.run(cypher, rows=batch).consume()
