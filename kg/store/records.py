"""Editions and provisions as the properties of their nodes, and back."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields
from datetime import date, datetime
from typing import Any

from kg.citations.commencement import mark_terms
from kg.law.act import Act, ActKind, Edition
from kg.law.provision import Provision
from kg.law.tree import Caution, CautionKind, Divisions, UnitKind

Properties = dict[str, Any]

_DIVISIONS = tuple(field.name for field in fields(Divisions))

# What `edition_from` needs; the act's aliases are long, and every request lists the editions.
EDITION_PROPERTIES = (
    *("key", "kind", "adopted", "number", "title", "name", "code_part"),
    *("edition", "effective", "repealed", "ocr", "digest", "provisions"),
    *("repealed_from", "repealed_by", "issuer", "excerpt", "fetched_from", "fetched_at"),
)
# What `articles_from` needs; vectors and lemmas stay in the database.
READ_PROPERTIES = (
    *("id", "parent", "kind", "number", "text", "order", "citation", "positional", "repealed"),
    *("page", "title", "notes", "cautions", *_DIVISIONS),
)
_OPTIONAL = {
    *("adopted", "code_part", "effective", "repealed_from", "repealed_by", "issuer", "excerpt"),
    *("fetched_from", "fetched_at"),
    *("parent", "page", "title", "notes", "cautions", *_DIVISIONS),
}


def label_of(provision: Provision) -> str:
    return ("Article", "Paragraph", "Subparagraph")[min(len(provision.ancestors), 2)]


def edition_properties(edition: Edition) -> Properties:
    act = edition.act
    return {
        "key": edition.key,
        "act_id": act.id,
        "act": act.name,
        "name": act.name,
        "title": act.title,
        "kind": act.kind.value,
        "adopted": _printed(act.adopted),
        "number": act.number,
        "code_part": act.code_part,
        "issuer": act.issuer or None,
        "force": act.force.value,
        "excerpt": list(edition.excerpt) or None,
        "edition": _printed(edition.amended),
        "effective": _printed(edition.effective),
        "repealed": edition.repealed,
        "repealed_from": _printed(edition.repealed_from),
        "repealed_by": _printed(edition.repealed_by),
        "fetched_from": edition.fetched_from or None,
        "fetched_at": _printed(edition.fetched_at),
        "ocr": edition.ocr,
        "digest": edition.digest,
    }


def is_whole(node: Mapping[str, Any] | None) -> bool:
    """Neo4j's reads are not isolated: a node that is being deleted can lack its properties."""
    return node is not None and all(
        value is not None for name, value in node.items() if name not in _OPTIONAL
    )


def edition_from(node: Mapping[str, Any]) -> Edition:
    act = Act(
        ActKind(node["kind"]),
        _day(node.get("adopted")),
        node["number"],
        node["title"],
        node["name"],
        node.get("code_part"),
        node.get("issuer") or "",
    )
    amended, effective = date.fromisoformat(node["edition"]), _day(node.get("effective"))
    repeal = _day(node.get("repealed_from")), _day(node.get("repealed_by"))
    marks = node["repealed"], node["ocr"], node["digest"]
    excerpt = tuple(node.get("excerpt") or ())
    fetched: Properties = {
        "fetched_from": node.get("fetched_from") or "",
        "fetched_at": datetime.fromisoformat(at) if (at := node.get("fetched_at")) else None,
    }
    return Edition(act, amended, effective, *marks, *repeal, excerpt=excerpt, **fetched)


def provision_properties(provision: Provision) -> Properties:
    edition = provision.edition
    cautions = [
        json.dumps(asdict(caution), ensure_ascii=False, default=str)
        for caution in provision.cautions
    ]
    return {
        "key": provision.key,
        "id": provision.id,
        "parent": provision.parent.id if provision.parent else None,
        "edition_key": edition.key,
        "act": edition.act.name,
        "act_id": edition.act.id,
        "edition": _printed(edition.amended),
        "citation": provision.citation,
        "article": provision.article.number,
        "kind": provision.kind.value,
        "number": provision.number,
        "text": provision.text,
        "order": provision.order,
        "positional": provision.positional,
        "repealed": provision.repealed,
        "page": provision.page,
        "title": provision.title or None,
        "notes": list(provision.notes) or None,
        "cautions": cautions or None,
        **{name: heading or None for name, heading in asdict(provision.divisions).items()},
    }


def articles_from(edition: Edition, nodes: Iterable[Mapping[str, Any]]) -> list[Provision]:
    """Link an edition's provisions, given in reading order, and return the top-level ones."""
    by_id: dict[str, Provision] = {}
    articles: list[Provision] = []
    undivided = Divisions()
    for node in nodes:
        parent = by_id[node["parent"]] if node["parent"] else None
        provision = by_id[node["id"]] = Provision(
            edition,
            id=node["id"],
            kind=UnitKind(node["kind"]),
            number=node["number"],
            text=node["text"],
            order=node["order"],
            citation=node["citation"],
            positional=node["positional"],
            repealed=node["repealed"],
            page=node["page"],
            title=node["title"] or "",
            divisions=undivided if parent else Divisions(*(node[d] or "" for d in _DIVISIONS)),
            notes=tuple(node["notes"] or ()),
            cautions=tuple(map(_caution, node["cautions"] or ())),
            parent=parent,
        )
        (parent.children if parent else articles).append(provision)
    mark_terms(articles)
    return articles


def _caution(stored: str) -> Caution:
    caution = json.loads(stored)
    return Caution(CautionKind(caution["kind"]), caution["text"], _day(caution["starts"]))


def _printed(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _day(printed: str | None) -> date | None:
    return date.fromisoformat(printed) if printed else None
