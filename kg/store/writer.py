"""Adding and removing editions. Each change is one transaction: all of it, or none."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from itertools import pairwise

import neo4j

from kg.citations.amendments import amendments
from kg.citations.commencement import governing
from kg.errors import ConflictError
from kg.law.act import Act, Edition
from kg.law.bodies import descriptions_of
from kg.law.duty import Duty
from kg.law.issuers import issuer_name
from kg.law.provision import Provision
from kg.law.triplet import Ontology
from kg.store import corrections, sources
from kg.store.catalogue import EDITIONS, histories, stamp
from kg.store.library import Library
from kg.store.links import relink
from kg.store.records import (
    articles_from,
    edition_from,
    edition_properties,
    label_of,
    provision_properties,
)
from kg.store.schema import edition_token
from kg.store.spaces import FIRST, Space
from kg.store.texts import PROVISIONS
from kg.store.vectors import (
    Embedded,
    Vector,
    delete_windows,
    run_batched,
    size_of,
    write_entity_vectors,
    write_provision_vectors,
)

# On disk, in the store, the log and the indexes together, with room to spare.
_BYTES_PER_PROVISION = 4000
_BYTES_PER_RELATION = 1500
_BYTES_PER_CHARACTER = 40
_SMALLEST_VECTOR = 384

_PROVISION_PAIRS = """
UNWIND $rows AS row
MATCH (a:Provision {{key: row[0]}}) MATCH (b:Provision {{key: row[1]}}) CREATE (a)-[:{}]->(b)
"""
_ENTITY_PAIRS = """
UNWIND $rows AS row
MATCH (p:Provision {{key: row[0]}}) MATCH (e:Entity {{name: row[1]}}) CREATE (p)-[:{}]->(e)
"""
_TRIPLETS = """
UNWIND $rows AS row
MATCH (p:Provision {key: row.provision_key})
MATCH (s:Entity {name: row.subject}) MATCH (o:Entity {name: row.object})
CREATE (s)-[:RELATES {predicate: row.predicate, provision: p.id, citation: p.citation,
                      provision_key: p.key, edition_key: p.edition_key}]->(o)
"""
_DELEGATIONS = """
UNWIND $rows AS row
MATCH (p:Provision {key: row[0]}) MATCH (e:Entity {name: row[1]})
CREATE (p)-[:DELEGATES {issuer: row[2]}]->(e)
"""
_DESCRIPTIONS = "UNWIND $rows AS row MATCH (e:Entity {name: row[0]}) SET e.descriptions = row[1]"
_DUTIES = """
UNWIND $rows AS row MATCH (p:Provision {key: row.provision_key})
CREATE (p)-[:STATES]->(d:Duty) SET d = row
"""
_AMENDMENTS = """
UNWIND $rows AS row MERGE (a:Amendment {adopted: row.adopted, number: row.number})
WITH a, row UNWIND row.keys AS key MATCH (p:Provision {key: key}) CREATE (a)-[:CHANGED]->(p)
"""
_MARK_LATEST = """
MATCH (c:Codex {act_id: $act}) WITH c, c.key IN $latest AS latest WHERE c.latest <> latest
SET c.latest = latest
WITH c, latest
CALL (c, latest) { MATCH (p:Provision {edition_key: c.key}) SET p.latest = latest }
CALL (c, latest) { MATCH (w:Window {edition_key: c.key}) SET w.latest = latest }
"""
_ENTITIES_OF_ACT = """
MATCH (c:Codex {act_id: $act}) MATCH (:Provision {edition_key: c.key})-[:MENTIONS]->(e:Entity)
RETURN DISTINCT e.name
"""
_INCOMPLETE = """
MATCH (c:Codex) WHERE c.provisions <> COUNT { (:Provision {edition_key: c.key}) } RETURN c.key
"""
_SETTLE_ENTITIES = """
UNWIND $rows AS name
MATCH (e:Entity {name: name})
SET e.latest = EXISTS { (e)<-[:MENTIONS]-(:Provision {latest: true}) }
WITH e WHERE NOT EXISTS { (e)<-[:MENTIONS]-() } DETACH DELETE e
"""


@dataclass(frozen=True)
class PreparedEdition:
    """Everything slow is computed before the transaction opens."""

    edition: Edition
    articles: Sequence[Provision]
    # What the full-text index reads.
    lemmas: Mapping[Provision, str]
    vectors: Mapping[Provision, Sequence[Embedded]]
    ontology: Ontology
    new_entities: Mapping[str, Vector]
    markdown: str
    source: sources.Source
    space: Space = FIRST
    duties: Sequence[Duty] = ()

    @property
    def entities(self) -> set[str]:
        return {*self.ontology.entities, *self.new_entities}

    @property
    def size(self) -> int:
        """The most bytes that writing it takes on disk."""
        own = (each.vector for embedded in self.vectors.values() for each in embedded)
        numbers = sum(map(len, (*own, *self.new_entities.values())))
        relations = len(self.ontology.triplets) + sum(map(len, self.ontology.mentions.values()))
        return (
            size_of(1, numbers)
            + len(self.lemmas) * _BYTES_PER_PROVISION
            + (relations + len(self.duties)) * _BYTES_PER_RELATION
            + len(self.markdown) * _BYTES_PER_CHARACTER
        )


def least_size(provisions: int) -> int:
    """Known before the slow work. It also bounds the log of their removal."""
    return provisions * _BYTES_PER_PROVISION + size_of(provisions, _SMALLEST_VECTOR)


def store(library: Library, prepared: PreparedEdition, replacing: Edition | None = None) -> None:
    edition, kept = prepared.edition, library.database.kept
    size = prepared.size + _removal_size(library, [replacing] if replacing else [])
    with _changing(library, edition.act, size, prepared) as tx:
        if any(stored.key == edition.key and stored != replacing for stored in _editions(tx)):
            raise _overtaken(edition.act)
        if replacing:
            _empty(tx, replacing)
        _write_codex(tx, prepared, replacing or edition)
        _write_hierarchy(tx, prepared)
        write_provision_vectors(tx, prepared.vectors, prepared.space)
        _write_ontology(tx, prepared)
        for correction in corrections.stored(kept, edition.act):
            corrections.apply(tx, correction, [edition])
        _write_duties_and_amendments(tx, prepared)
        sources.write(tx, edition, prepared.source, prepared.markdown)
    kept.keep(edition.key, prepared.markdown)
    if replacing and replacing.key != edition.key:
        kept.discard(replacing.key)


def restate(library: Library, edition: Edition, source: sources.Source, markdown: str) -> None:
    """Change what is known of an edition's source, and none of the edition."""
    with library.database.transaction(len(markdown) * _BYTES_PER_CHARACTER) as tx:
        _take_turn(tx)
        if edition not in _editions(tx):
            raise _overtaken(edition.act)
        sources.write(tx, edition, source, markdown)
    library.database.kept.keep(edition.key, markdown)


def correct(
    library: Library,
    act: Act,
    change: Callable[[neo4j.Transaction, Sequence[Edition]], None],
    new_entities: Mapping[str, Vector],
    space: Space,
) -> None:
    """`change` alters the triplets of the act's editions, and nothing else."""
    with library.database.transaction() as tx:
        _take_turn(tx)
        entities = {*tx.run(_ENTITIES_OF_ACT, act=act.id).value(), *new_entities}
        write_entity_vectors(tx, new_entities, space)
        change(tx, [edition for edition in _editions(tx) if edition.act.id == act.id])
        entities.update(tx.run(_ENTITIES_OF_ACT, act=act.id).value())
        run_batched(tx, _SETTLE_ENTITIES, entities)


def remove(library: Library, editions: Sequence[Edition]) -> None:
    for history in histories(editions).values():
        with _changing(library, history[0].act, _removal_size(library, history)) as tx:
            for edition in history:
                _delete(tx, edition)
        for edition in history:
            library.database.kept.discard(edition.key)


def drop_incomplete(library: Library) -> None:
    """Editions that have lost provisions go, to be loaded from their kept files.

    No other edition could be linked to them, and no reader can read them.
    """
    keys = {key for (key,) in library.database.read(_INCOMPLETE)}
    if editions := [edition for edition in library.editions() if edition.key in keys]:
        with library.database.transaction(_removal_size(library, editions)) as tx:
            _take_turn(tx)
            for edition in editions:
                _delete(tx, edition)
            tx.run("MATCH (e:Entity) WHERE NOT (e)<-[:MENTIONS]-() DETACH DELETE e").consume()
            sources.mark_unfilled(tx)
            stamp(tx)


def _delete(tx: neo4j.Transaction, edition: Edition) -> None:
    _empty(tx, edition)
    tx.run("MATCH (c:Codex {key: $key}) DETACH DELETE c", key=edition.key).consume()


def _removal_size(library: Library, editions: Sequence[Edition]) -> int:
    sizes = library.catalogue().sizes
    return least_size(sum(sizes.get(edition.key, 0) for edition in editions))


def _take_turn(tx: neo4j.Transaction) -> None:
    """The lock on this node makes writers, in any process, take turns."""
    tx.run("MATCH (s:Store) SET s.writing = true REMOVE s.writing").consume()
    # Another process may have been upgraded since this one connected.
    sources.stored(lambda cypher: list(tx.run(cypher)))


@contextmanager
def _changing(
    library: Library, act: Act, size: int, added: PreparedEdition | None = None
) -> Iterator[neo4j.Transaction]:
    """A transaction that ends by redoing all that depends on which editions of the act exist."""
    with library.database.transaction(size) as tx:
        _take_turn(tx)
        entities = set(tx.run(_ENTITIES_OF_ACT, act=act.id).value())
        yield tx
        editions = _editions(tx)
        own = histories(edition for edition in editions if edition.act.id == act.id).values()
        tx.run(_MARK_LATEST, act=act.id, latest=[history[-1].key for history in own]).consume()
        entities.update(tx.run(_ENTITIES_OF_ACT, act=act.id).value())
        run_batched(tx, _SETTLE_ENTITIES, {*entities, *(added.entities if added else ())})

        @cache
        def uncommitted(edition: Edition) -> Sequence[Provision]:
            if added and edition == added.edition:
                return added.articles
            return articles_from(edition, tx.run(PROVISIONS, key=edition.key).value())

        def articles(edition: Edition) -> Sequence[Provision]:
            return uncommitted(edition) if edition.act.id == act.id else library.articles(edition)

        relink(tx, act, editions, articles)
        stamp(tx)


def _editions(tx: neo4j.Transaction) -> list[Edition]:
    return [edition_from(codex) for codex in tx.run(EDITIONS).value()]


def _empty(tx: neo4j.Transaction, edition: Edition) -> None:
    if edition not in _editions(tx):
        raise _overtaken(edition.act)
    delete_windows(tx, edition.key)
    sources.delete(tx, edition.key)
    for cypher in (
        "MATCH ()-[r:RELATES {edition_key: $key}]->() DELETE r",
        "MATCH (:Provision {edition_key: $key})-[:STATES]->(d) DETACH DELETE d",
        "MATCH (p:Provision {edition_key: $key}) DETACH DELETE p",
        "MATCH (a:Amendment) WHERE NOT (a)-->() DELETE a",
    ):
        tx.run(cypher, key=edition.key).consume()


def _write_codex(tx: neo4j.Transaction, prepared: PreparedEdition, over: Edition) -> None:
    """A replaced edition keeps its node: made anew, it would be missing for a moment."""
    own = {
        "latest": True,
        "provisions": sum(1 for article in prepared.articles for _ in article.walk()),
        "governing": governing_paths(prepared.articles),
        "aliases": json.dumps(prepared.ontology.aliases, ensure_ascii=False, sort_keys=True),
    }
    codex = edition_properties(prepared.edition) | own
    tx.run("MERGE (c:Codex {key: $key}) SET c += $codex", key=over.key, codex=codex).consume()


def governing_paths(articles: Sequence[Provision]) -> list[str]:
    """What follows the edition's key in the keys of the articles that are read with any other."""
    return [article.key.removeprefix(article.edition.key) for article in governing(articles)]


def _write_hierarchy(tx: neo4j.Transaction, prepared: PreparedEdition) -> None:
    edition, articles = prepared.edition, prepared.articles
    provisions = [provision for article in articles for provision in article.walk()]
    shared = {"latest": True, "edition_token": edition_token(edition.key)}
    for label in ("Article", "Paragraph", "Subparagraph"):
        run_batched(
            tx,
            f"UNWIND $rows AS row CREATE (p:Provision:{label}) SET p = row",
            (
                provision_properties(p) | {"lemmas": prepared.lemmas[p]} | shared
                for p in provisions
                if label_of(p) == label
            ),
        )
    tx.run(
        """MATCH (c:Codex {key: $key}) MATCH (a:Provision {edition_key: $key}) WHERE a:Article
           CREATE (c)-[:CONTAINS]->(a)""",
        key=edition.key,
    ).consume()
    contains = ((p.parent.key, p.key) for p in provisions if p.parent)
    run_batched(tx, _PROVISION_PAIRS.format("CONTAINS"), contains)
    families = (articles, *(provision.children for provision in provisions))
    following = ((a.key, b.key) for family in families for a, b in pairwise(family))
    run_batched(tx, _PROVISION_PAIRS.format("NEXT"), following)


def _write_ontology(tx: neo4j.Transaction, prepared: PreparedEdition) -> None:
    ontology = prepared.ontology
    write_entity_vectors(tx, prepared.new_entities, prepared.space)
    present = tx.run(
        "UNWIND $names AS name MATCH (e:Entity {name: name}) RETURN count(e)",
        names=list(ontology.entities),
    ).value()[0]
    if present != len(ontology.entities):
        raise _overtaken(prepared.edition.act)
    defined = {(key, name) for key, names in ontology.definitions.items() for name in names}
    # Every entity is mentioned by something, so MENTIONS alone decides whether it is still needed.
    mentioned = {(key, name) for key, names in ontology.mentions.items() for name in names}
    mentioned |= {(t.provision_key, n) for t in ontology.triplets for n in (t.subject, t.object)}
    run_batched(tx, _ENTITY_PAIRS.format("DEFINES"), sorted(defined))
    run_batched(tx, _ENTITY_PAIRS.format("MENTIONS"), sorted(mentioned | defined))
    run_batched(tx, _TRIPLETS, map(asdict, dict.fromkeys(ontology.triplets)))
    delegated = ((key, name) for key, names in ontology.delegations.items() for name in names)
    run_batched(tx, _DELEGATIONS, ((*pair, issuer_name(pair[1])) for pair in sorted(delegated)))
    described = ((name, descriptions_of(name)) for name in ontology.entities)
    run_batched(tx, _DESCRIPTIONS, (pair for pair in described if pair[1]))


def _write_duties_and_amendments(tx: neo4j.Transaction, prepared: PreparedEdition) -> None:
    duties = (
        {**asdict(duty), "modality": duty.modality.value, "order": order}
        for order, duty in enumerate(prepared.duties)
    )
    run_batched(tx, _DUTIES, duties)
    amending = (
        {"adopted": str(a.adopted), "number": a.number, "keys": [p.key for p in a.provisions]}
        for a in amendments(prepared.articles)
    )
    run_batched(tx, _AMENDMENTS, amending)


def _overtaken(act: Act) -> ConflictError:
    return ConflictError(
        f"Пока шла работа с {act.name}, граф изменила другая команда; повторите свою."
    )
