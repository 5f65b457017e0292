"""Reading the register of duties."""

from dataclasses import dataclass

from kg.law.duty import Modality
from kg.store.library import StoredShelf

INCOMPLETE = (
    "Реестр извлечён из текста программой. Он неполон: в нём нет того, что сказано в страдательном "
    "залоге («порядок устанавливается Правительством»). Сверяйтесь с нормой."
)

_STATED = """
MATCH (p:Provision)-[:STATES]->(d:Duty) WHERE p.edition_key IN $editions AND d.party = $party
OPTIONAL MATCH (p)<-[:CONTAINS*0..]-(:Provision)<-[:REFERS_TO]-(o:Provision {act: 'КоАП РФ'})
WHERE o.edition_key IN $all AND o.act <> p.act
WITH p, d, collect(DISTINCT o.citation) AS offences ORDER BY p.act, p.order, d.order
RETURN p.key, d {.who, .modality, .action, .deadline, .condition}, offences
"""
_PARTIES = """
MATCH (p:Provision)-[:STATES]->(d:Duty) WHERE p.edition_key IN $editions AND d.party <> ''
RETURN d.party, count(*) AS duties ORDER BY duties DESC, d.party LIMIT $most
"""
_MOST_PARTIES = 300


@dataclass(frozen=True)
class Registered:
    key: str
    citation: str
    who: str
    modality: Modality
    action: str
    deadline: str
    condition: str
    # Provisions of КоАП РФ that cite it. Most offences cite nothing, so none proves nothing.
    offences: list[str]
    warnings: list[str]


def parties(shelf: StoredShelf) -> dict[str, int]:
    keys = [edition.key for edition in shelf.editions]
    return dict(shelf.database.read(_PARTIES, editions=keys, most=_MOST_PARTIES))


def register(shelf: StoredShelf, whole: StoredShelf, party: str) -> list[Registered]:
    """`whole` is where penalties are looked for."""
    editions, everything = ([e.key for e in each.editions] for each in (shelf, whole))
    rows = shelf.database.read(_STATED, editions=editions, all=everything, party=party)
    found = shelf.provisions(key for key, _, _ in rows)
    return [
        Registered(
            key=key,
            citation=found[key].citation,
            **duty | {"modality": Modality(duty["modality"])},
            offences=offences,
            warnings=found[key].warnings(shelf.as_of),
        )
        for key, duty, offences in rows
        if key in found
    ]
