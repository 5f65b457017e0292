"""The graph and an act in formats that other programs read."""

from collections.abc import Sequence

from lxml import etree
from lxml.builder import ElementMaker

from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import UnitKind
from kg.store.library import StoredShelf

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_AKN = "http://docs.oasis-open.org/legaldocml/ns/akn/3.0"
_NODES = """
MATCH (n:Codex) WHERE n.key IN $keys
RETURN n.key, 'Codex' AS kind, n.name AS label, n.title AS text
UNION ALL MATCH (n:Provision) WHERE n.edition_key IN $keys
RETURN n.key, n.kind AS kind, n.citation AS label, n.text AS text
"""
_EDGES = """
MATCH (a:Codex)-[r]->(b:Provision) WHERE a.key IN $keys RETURN a.key AS a, b.key AS b, type(r) AS r
UNION ALL MATCH (a:Provision)-[r:CONTAINS|REFERS_TO|CITES_ACT|FULFILLED_BY]->(b)
WHERE a.edition_key IN $keys AND coalesce(b.edition_key, b.key) IN $keys
RETURN a.key AS a, b.key AS b, type(r) AS r
"""
_TRIPLETS = """
MATCH (a:Entity)-[r:RELATES]->(b) WHERE r.edition_key IN $keys
RETURN a.name, b.name, r.predicate, r.citation
"""
_ELEMENTS = {
    UnitKind.ARTICLE: "article",
    UnitKind.PART: "paragraph",
    UnitKind.POINT: "point",
    UnitKind.SUBPOINT: "subparagraph",
    UnitKind.PARAGRAPH: "alinea",
}


def graphml(shelf: StoredShelf) -> bytes:
    """Acts, provisions and references; and beside them the entities with their triplets."""
    make, keys = ElementMaker(namespace=_GRAPHML, nsmap={None: _GRAPHML}), _keys(shelf)

    def described(tag: str, ends: dict[str, str], *values: str | None) -> etree._Element:
        given = zip(("kind", "label", "text"), values, strict=False)
        data = (make.data(_text(value), key=f"{tag}-{name}") for name, value in given if value)
        return make(tag, ends, *data)  # type: ignore[no-any-return]

    read = shelf.database.read
    triplets = read(_TRIPLETS, keys=keys)
    names = sorted({name for triplet in triplets for name in triplet[:2]})
    graph = make.graph(
        *(described("node", {"id": key}, *rest) for key, *rest in read(_NODES, keys=keys)),
        *(described("node", {"id": _text(name)}, "Entity", name) for name in names),
        *(described("edge", {"source": a, "target": b}, r) for a, b, r in read(_EDGES, keys=keys)),
        *(
            described("edge", {"source": _text(a), "target": _text(b)}, "RELATES", *rest)
            for a, b, *rest in triplets
        ),
        edgedefault="directed",
    )
    declared = (
        make.key({"id": f"{tag}-{name}", "for": tag, "attr.name": name, "attr.type": "string"})
        for tag in ("node", "edge")
        for name in ("kind", "label", "text")
    )
    return _file(make.graphml(*declared, graph))


def akoma_ntoso(edition: Edition, articles: Sequence[Provision]) -> bytes:
    """The articles and their units. Chapters and publishers' notes are left out."""
    make = ElementMaker(namespace=_AKN, nsmap={None: _AKN})

    def unit(provision: Provision) -> etree._Element:
        tag = _ELEMENTS.get(provision.kind, "hcontainer")
        attributes = {"eId": provision.id.partition("/")[2].replace("/", "__")}
        attributes |= {"name": provision.kind.name.lower()} if tag == "hcontainer" else {}
        attributes |= {"status": "removed"} if provision.repealed else {}
        words = make.p(_text(provision.text))
        inside = [make.content(words)]
        if provision.children:
            inside = [*[make.intro(words)] * bool(provision.text), *map(unit, provision.children)]
        number = [make.num(provision.number)] * bool(provision.number and not provision.positional)
        heading = [make.heading(_text(provision.title))] * bool(provision.title)
        return make(tag, attributes, *number, *heading, *inside)  # type: ignore[no-any-return]

    def level(tag: str, address: str, day: object, *more: etree._Element) -> etree._Element:
        names = make.FRBRthis(value=f"{address}/!main"), make.FRBRuri(value=address)
        origin = make.FRBRdate(date=str(day), name=tag), make.FRBRauthor(href="#pravograph")
        return make(tag, *names, *origin, *more)  # type: ignore[no-any-return]

    act = edition.act
    adopted = act.adopted or edition.amended
    work = f"/akn/ru/act/{adopted}/{act.id}"
    expression = f"{work}/rus@{edition.amended}"
    identification = make.identification(
        level("FRBRWork", work, adopted, make.FRBRcountry(value="ru")),
        level("FRBRExpression", expression, edition.amended, make.FRBRlanguage(language="rus")),
        level("FRBRManifestation", f"{expression}.xml", edition.amended),
        source="#pravograph",
    )
    preface = make.preface(make.p(make.docTitle(_text(act.title or act.name))))
    body = make.body(*map(unit, articles))
    return _file(make.akomaNtoso(make.act(make.meta(identification), preface, body, name="act")))


def _keys(shelf: StoredShelf) -> list[str]:
    return [edition.key for edition in shelf.editions]


def _text(text: str) -> str:
    """XML has no place for control characters."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def _file(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
