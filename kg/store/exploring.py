"""Walking the graph one node at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from kg.errors import NotFoundError
from kg.law.triplet import EXTRACTED
from kg.russian.morphology import words
from kg.russian.spelling import stem
from kg.store.database import Database

PAGE = 20
# An edition's or a provision's node id is its key; an entity's is its name after this.
ENTITY = "entity:"


class Relation(StrEnum):
    PARENT = "parent"
    CHILDREN = "children"
    REFERS_TO = "refers_to"
    CITED_BY = "cited_by"
    DEFINES = "defines"
    MENTIONS = "mentions"
    STATES = "states"
    DELEGATES = "delegates"
    FULFILLED_BY = "fulfilled_by"
    FULFILS = "fulfils"
    DELEGATED_BY = "delegated_by"
    DEFINED_BY = "defined_by"
    SUBJECT_OF = "subject_of"
    OBJECT_OF = "object_of"
    MENTIONED_BY = "mentioned_by"


@dataclass(frozen=True)
class Node:
    id: str
    # Codex, Article, Paragraph, Subparagraph or Entity.
    label: str
    name: str
    title: str


@dataclass(frozen=True)
class Link:
    source: Node
    target: Node
    type: str
    # Of a triplet: what it says, and the provision that says it.
    predicate: str | None
    citation: str | None
    provision_key: str | None


@dataclass(frozen=True)
class Group:
    relation: Relation
    total: int
    links: list[Link]
    # Of triplets: that a program extracted them.
    notice: str = ""


@dataclass(frozen=True)
class Neighbourhood:
    node: Node
    groups: list[Group]


_SHOWN = "{.key, .name, .citation, .title, .descriptions, labels: labels(%s)}"
# Entities are shared by all editions, and an old edition's statements would pass for today's.
_CURRENT = "WHERE EXISTS { (:Codex {key: r.edition_key, latest: true}) }"
# A provision's references are those of all its parts, to each provision outside it once.
_PARTS = "(n)-[:CONTAINS*0..]->()"
_OUTSIDE = "b <> n AND NOT b.key STARTS WITH n.key + '/'"
_ONCE = "WITH b, head(collect(r)) AS r"
# Each finds the links r of the node n, and their other ends b.
_PATTERNS = {
    "Codex": {
        Relation.CHILDREN: "(n)-[r:CONTAINS]->(b)",
        Relation.FULFILS: "(n)<-[r:FULFILLED_BY]-(b {latest: true})",
    },
    "Provision": {
        Relation.PARENT: "(n)<-[r:CONTAINS]-(b)",
        Relation.CHILDREN: "(n)-[r:CONTAINS]->(b)",
        Relation.REFERS_TO: f"{_PARTS}-[r:REFERS_TO]->(b) WHERE {_OUTSIDE} {_ONCE}",
        Relation.CITED_BY: f"""{_PARTS}<-[r:REFERS_TO]-(b)
            WHERE {_OUTSIDE} AND (b.latest OR b.edition_key = n.edition_key) {_ONCE}""",
        Relation.DEFINES: "(n)-[r:DEFINES]->(b)",
        Relation.DELEGATES: "(n)-[r:DELEGATES]->(b)",
        Relation.FULFILLED_BY: "(n)<-[:CONTAINS*0..]-()-[r:FULFILLED_BY]->(b {latest: true})",
        Relation.MENTIONS: "(n)-[r:MENTIONS]->(b)",
        Relation.STATES: "(n)-[:MENTIONS]->()-[r:RELATES {provision_key: n.key}]->(b)",
    },
    "Entity": {
        Relation.DEFINED_BY: "(n)<-[r:DEFINES]-(b {latest: true})",
        Relation.DELEGATED_BY: "(n)<-[r:DELEGATES]-(b {latest: true})",
        Relation.SUBJECT_OF: f"(n)-[r:RELATES]->(b) {_CURRENT}",
        Relation.OBJECT_OF: f"(n)<-[r:RELATES]-(b) {_CURRENT}",
        Relation.MENTIONED_BY: "(n)<-[r:MENTIONS]-(b {latest: true})",
    },
}
_LINKS = f"""
WITH r, b ORDER BY b.edition_key, b.order, r.provision_key, b.name, r.predicate
WITH count(r) AS total, collect(r)[$offset..$offset + $page] AS page
UNWIND page AS r
WITH total, r, startNode(r) AS source, endNode(r) AS target
RETURN total, source {_SHOWN % "source"}, target {_SHOWN % "target"}, type(r) AS type,
       r.predicate AS predicate, r.citation AS citation, r.provision_key AS provision_key
"""


def neighbourhood(
    database: Database, node_id: str, only: Relation | None = None, offset: int = 0
) -> Neighbourhood:
    """A page of each kind of link that the node has."""
    if node_id.startswith(ENTITY):
        label, match = "Entity", "MATCH (n:Entity {name: $id})"
    else:
        label = "Provision" if "/" in node_id else "Codex"
        match = f"MATCH (n:{label} {{key: $id}})"
    identity = node_id.removeprefix(ENTITY)
    found = database.read(f"{match} RETURN n {_SHOWN % 'n'}", id=identity)
    if not found:
        raise NotFoundError("Такого узла в графе нет: возможно, акт удалён или заменён.")
    node, groups = _node(found[0]["n"]), []
    for relation, pattern in _PATTERNS[label].items():
        if only not in (None, relation):
            continue
        cypher = f"{match} MATCH {pattern} {_LINKS}"
        if records := database.read(cypher, id=identity, offset=offset, page=PAGE):
            links = [Link(_node(r["source"]), _node(r["target"]), *r[3:]) for r in records]
            if relation is Relation.REFERS_TO:
                links = [replace(link, source=node) for link in links]
            elif relation is Relation.CITED_BY:
                links = [replace(link, target=node) for link in links]
            notice = EXTRACTED if links[0].predicate else ""
            groups.append(Group(relation, records[0]["total"], links, notice))
    return Neighbourhood(node, groups)


def entities_like(database: Database, text: str) -> list[Node]:
    """Those whose names hold all the words, in any case; with no words, the most mentioned."""
    records = database.read(
        f"""MATCH (n:Entity {{latest: true}})
            WHERE any(name IN [n.name] + coalesce(n.descriptions, [])
                      WHERE all(stem IN $stems WHERE name CONTAINS stem))
            WITH n ORDER BY n.name = $name DESC, COUNT {{ (n)<-[:MENTIONS]-() }} DESC, n.name
            LIMIT $page RETURN n {_SHOWN % "n"}""",
        stems=[stem(word) for word in words(text)],
        name=" ".join(words(text)),
        page=PAGE,
    )
    return [_node(record["n"]) for record in records]


def definitions(database: Database, edition_key: str) -> list[tuple[str, str]]:
    """The terms that an edition defines, each with the key of its provision."""
    records = database.read(
        """MATCH (p:Provision {edition_key: $key})-[:DEFINES]->(e:Entity)
           RETURN e.name, p.key ORDER BY e.name, p.order""",
        key=edition_key,
    )
    return [(name, key) for name, key in records]


def _node(shown: Mapping[str, Any]) -> Node:
    label = next(label for label in shown["labels"] if label != "Provision")
    if label == "Entity":
        return Node(
            ENTITY + shown["name"], label, shown["name"], "; ".join(shown["descriptions"] or ())
        )
    return Node(shown["key"], label, shown["citation"] or shown["name"], shown["title"] or "")
