"""A user's corrections of triplets. They are kept beside the Markdown, and outlive the graph."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import neo4j
from pydantic import BaseModel, ValidationError

from kg.errors import UnavailableError
from kg.law.act import Act, Edition
from kg.law.provision import Provision
from kg.store.database import Database
from kg.store.kept import KeptMarkdown

_FILE = "corrections.json"
_PROVISIONS = """
MATCH (p:Provision) WHERE p.edition_key IN $editions AND p.article = $article AND p.text = $text
RETURN p.key
"""
_REMOVE = """
MATCH (s:Entity {name: $said[0]})-[r:RELATES {predicate: $said[1]}]->(o:Entity {name: $said[2]})
WHERE r.provision_key IN $keys
MATCH (p:Provision {key: r.provision_key}) DELETE r
WITH p, s, o MATCH (p)-[m:MENTIONS]->(e) WHERE e IN [s, o]
  AND NOT (p)-[:DEFINES|DELEGATES]->(e) AND NOT (e)-[:RELATES {provision_key: p.key}]-()
DELETE m
"""
_ADD = """
MATCH (p:Provision) WHERE p.key IN $keys
MATCH (s:Entity {name: $said[0]}) MATCH (o:Entity {name: $said[2]})
MERGE (p)-[:MENTIONS]->(s) MERGE (p)-[:MENTIONS]->(o)
MERGE (s)-[r:RELATES {predicate: $said[1], provision_key: p.key}]->(o)
SET r.provision = p.id, r.citation = p.citation, r.edition_key = p.edition_key,
    r.corrected = $corrected
"""
_STATED = """
MATCH (s)-[r:RELATES {provision_key: $key}]->(o)
RETURN s.name AS subject, r.predicate AS predicate, o.name AS object
ORDER BY subject, predicate, object
"""


class Said(NamedTuple):
    subject: str
    predicate: str
    object: str


class Correction(BaseModel):
    """It holds wherever that article of the act has these very words, in any edition."""

    act: str
    article: str
    text: str
    extracted: Said
    # None strikes it.
    corrected: Said | None

    def is_of(self, provision: Provision) -> bool:
        own = provision.edition.act.id, provision.article.number, provision.text
        return own == (self.act, self.article, self.text)


class _File(BaseModel):
    format: Literal[1] = 1
    corrections: list[Correction] = []


def stored(kept: KeptMarkdown, act: Act | None = None) -> list[Correction]:
    path = kept.folder / _FILE
    try:
        file = _File.model_validate_json(path.read_bytes()) if path.exists() else _File()
    except ValidationError as error:
        raise UnavailableError(
            f"Исправления связей в {path} не читаются: файл повреждён или записан более новой "
            "версией. Верните его из копии или обновите Pravograph."
        ) from error
    return [each for each in file.corrections if act is None or each.act == act.id]


def made_in(kept: KeptMarkdown, provision: Provision) -> list[Correction]:
    return [each for each in stored(kept) if each.is_of(provision)]


def save(kept: KeptMarkdown, corrections: Sequence[Correction]) -> None:
    content = _File(corrections=list(corrections)).model_dump_json(indent=1)
    kept.write(kept.folder / _FILE, content.encode())


def stated_in(database: Database, provision: Provision) -> list[Said]:
    return [Said(*row) for row in database.read(_STATED, key=provision.key)]


def apply(tx: neo4j.Transaction, correction: Correction, editions: Sequence[Edition]) -> None:
    _exchange(tx, correction, editions, correction.extracted, correction.corrected, True)


def undo(tx: neo4j.Transaction, correction: Correction, editions: Sequence[Edition]) -> None:
    _exchange(tx, correction, editions, correction.corrected, correction.extracted, None)


def _exchange(
    tx: neo4j.Transaction,
    correction: Correction,
    editions: Sequence[Edition],
    old: Said | None,
    new: Said | None,
    mark: bool | None,
) -> None:
    where = {"article": correction.article, "text": correction.text}
    keys = tx.run(_PROVISIONS, where, editions=[edition.key for edition in editions]).value()
    for cypher, said in ((_REMOVE, old), (_ADD, new)):
        if said:
            tx.run(cypher, keys=keys, said=list(said), corrected=mark).consume()
