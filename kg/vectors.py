"""The stored embeddings, and the record of which model made them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import neo4j

from kg.act import Act
from kg.database import Database
from kg.errors import ConflictError
from kg.provision import Provision
from kg.schema import create_vector_indexes, drop_vector_indexes

Vector = Sequence[float]

_BATCH = 1000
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


def disown_model(database: Database) -> None:
    """From here until `adopt_model`, searches are refused, after an interruption too."""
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


def entity_names(database: Database) -> set[str]:
    return {record[0] for record in database.read("MATCH (e:Entity) RETURN e.name")}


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
