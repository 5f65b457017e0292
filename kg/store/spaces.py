"""Which model made the stored vectors, and where on the nodes they lie.

There are two places. Searches read one, while `reembed` fills the other and then changes over.
"""

import re
from dataclasses import dataclass
from typing import Protocol, TypeVar

import neo4j

from kg.errors import ConflictError
from kg.store.database import Database

_PLACED = re.compile(r"(?:(?<=[.'])embedd(?:ing|ed)|_vectors)\b")
# Label, index name, and the properties that a search may filter by.
_INDEXES = (
    ("Provision", "provision_vectors", "WITH [n.edition_key]"),
    ("Window", "window_vectors", "WITH [n.edition_key]"),
    ("Entity", "entity_vectors", ""),
)
_STORED = """
MATCH (s:Store) WHERE EXISTS { (:Codex) } RETURN s.embedding_model, coalesce(s.second_place, false)
"""


class Model(Protocol):
    model_name: str


M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Space:
    # Empty in a store whose reembedding was interrupted under format 1 or 2.
    model: str = ""
    is_second: bool = False

    def placed(self, cypher: str) -> str:
        """The query as written for the first place, turned to this one."""
        return _PLACED.sub(r"\g<0>_2", cypher) if self.is_second else cypher

    def beside(self, model: str = "") -> "Space":
        return Space(model, not self.is_second)


FIRST = Space()


def stored(database: Database) -> Space | None:
    """None while nothing is loaded."""
    found = database.read(_STORED)
    return Space(found[0][0] or "", found[0][1]) if found else None


def require(database: Database, model: str) -> Space:
    """Vectors of two models cannot be compared, even when their sizes agree."""
    space = stored(database) or Space(model)
    if space.model != model:
        filled = f"Граф заполнен моделью {space.model}"
        cause = filled if space.model else "Пересчёт векторов не закончен"
        raise ConflictError(f"{cause}, а в настройках {model}: выполните `pravograph reembed`.")
    return space


def fitting(database: Database, configured: M, former: M | None) -> M:
    """The former model for as long as the store holds its vectors."""
    space = former and stored(database)
    return former if former and space and space.model == former.model_name else configured


def hold(tx: neo4j.Transaction, space: Space) -> None:
    """Keeps the store from changing over until the transaction ends."""
    record = tx.run(
        """MATCH (s:Store) SET s.held = true REMOVE s.held
           RETURN s.embedding_model, s.next_model, coalesce(s.second_place, false)"""
    ).single(strict=True)
    if space.model and space.model != record[0 if record[2] == space.is_second else 1]:
        raise ConflictError("Модель векторов сменилась во время записи: повторите загрузку.")


def adopt(database: Database, model: str, dimensions: int) -> None:
    """For a store that holds no act."""
    space = Space(model)
    if database.read("MATCH (s:Store) RETURN s.dimensions")[0][0] not in (None, dimensions):
        _drop_indexes(database, space)
    clear(database, space.beside())
    index(database, space, dimensions)
    with database.transaction() as tx:
        change_over(tx, space, dimensions)


def begin(database: Database, spare: Space) -> None:
    """What an interrupted run wrote there with the same model stays."""
    if database.read("MATCH (s:Store) RETURN s.next_model")[0][0] != spare.model:
        with database.transaction() as tx:
            tx.run("MATCH (s:Store) REMOVE s.next_model").consume()
        clear(database, spare)
        with database.transaction() as tx:
            tx.run("MATCH (s:Store) SET s.next_model = $model", model=spare.model).consume()


def index(database: Database, space: Space, dimensions: int) -> None:
    with database.transaction() as tx:
        for label, name, filters in _INDEXES:
            cypher = (
                f"CYPHER 25 CREATE VECTOR INDEX {name} IF NOT EXISTS FOR (n:{label}) "
                f"ON n.embedding {filters} OPTIONS {{indexConfig: {{`vector.dimensions`: "
                f"{dimensions:d}, `vector.similarity_function`: 'cosine'}}}}"
            )
            tx.run(space.placed(cypher)).consume()
    database.read("CALL db.awaitIndexes(3600)")


def change_over(tx: neo4j.Transaction, space: Space, dimensions: int) -> None:
    tx.run(
        """MATCH (s:Store) REMOVE s.next_model
           SET s.embedding_model = $model, s.dimensions = $dimensions, s.second_place = $second""",
        model=space.model,
        dimensions=dimensions,
        second=space.is_second or None,
    ).consume()


def clear(database: Database, space: Space) -> None:
    _drop_indexes(database, space)
    for label, action in (
        ("Window", "DETACH DELETE n"),
        ("Provision|Entity", "REMOVE n.embedding, n.embedded"),
    ):
        filled = f"MATCH (n:{label}) WHERE n.embedding IS NOT NULL"
        while database.read(space.placed(f"{filled} RETURN 1 LIMIT 1")):
            with database.transaction() as tx:
                tx.run(space.placed(f"{filled} WITH n LIMIT 10000 {action}")).consume()


def _drop_indexes(database: Database, space: Space) -> None:
    with database.transaction() as tx:
        for _, name, _ in _INDEXES:
            tx.run(space.placed(f"DROP INDEX {name} IF EXISTS")).consume()
