"""Reading the register of duties."""

from dataclasses import dataclass
from typing import Any

from kg.citations.offences import listed_offences
from kg.law.duty import Modality
from kg.law.provision import Provision
from kg.store.library import StoredShelf

INCOMPLETE = (
    "Реестр извлечён из текста программой и неполон; состав правонарушения к обязанности подобран "
    "по таблице, которую составила модель. Сверяйтесь с нормой."
)

_STATED = """
MATCH (p:Provision)-[:STATES]->(d:Duty) WHERE p.edition_key IN $editions AND d.party = $party
OPTIONAL MATCH (p)<-[:CONTAINS*0..]-(:Provision)<-[:REFERS_TO]-(o:Provision {act: 'КоАП РФ'})
WHERE o.edition_key IN $all AND o.act <> p.act
WITH p, d, collect(DISTINCT o.key) AS offences ORDER BY p.act, p.order, d.order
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
    # Provisions of КоАП РФ that cite it or are listed for it. None proves nothing.
    offences: list[str]
    # Each of those with its sanction.
    penalties: list[str]
    warnings: list[str]


def parties(shelf: StoredShelf) -> dict[str, int]:
    keys = [edition.key for edition in shelf.editions]
    return dict(shelf.database.read(_PARTIES, editions=keys, most=_MOST_PARTIES))


def register(shelf: StoredShelf, whole: StoredShelf, party: str) -> list[Registered]:
    """`whole` is where penalties are looked for."""
    editions, everything = ([e.key for e in each.editions] for each in (shelf, whole))
    rows = shelf.database.read(_STATED, editions=editions, all=everything, party=party)
    found = shelf.provisions(key for key, _, _ in rows)
    listed = listed_offences(party, whole)

    def registered(key: str, duty: dict[str, Any], citing: list[str]) -> Registered:
        modality = Modality(duty["modality"])
        offences = dict.fromkeys((*listed.get(key, ()), *whole.provisions(citing).values()))
        if modality in (Modality.MAY, Modality.NEED_NOT):
            offences = {}
        return Registered(
            key=key,
            citation=found[key].citation,
            **duty | {"modality": modality},
            offences=[offence.citation for offence in offences],
            penalties=[_penalty(offence, whole) for offence in offences],
            warnings=found[key].warnings(shelf.as_of),
        )

    return [registered(*row) for row in rows if row[0] in found]


def _penalty(offence: Provision, shelf: StoredShelf) -> str:
    sanctions = (unit.text for unit in offence.children if unit.text.startswith(("влеч", "влек")))
    return " ".join((offence.citation, *sanctions, *offence.warnings(shelf.as_of)))
